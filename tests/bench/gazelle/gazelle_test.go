// Package gazelle_test measures Gazelle over a tree of .rho packages beside the same tree in .proto.
package gazelle_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/internal/gazelletest"
	"github.com/rules-rho/rules_rho/internal/testenv"
)

const filesPerPackage, messagesPerFile = 2, 10

// dialect says the same things in one of the two languages.
type dialect struct{ extension, opening, include, message string }

var (
	rho = dialect{"rho", "namespace p%d.v1\n", "include %q\n",
		"\n// A reading of one motor.\nmessage M%d {\n  at_ms: u32\n  motor_id: u32\n  rpm: f32\n  current_amps: f32\n  label: string\n}\n"}
	proto = dialect{"proto", "syntax = \"proto3\";\npackage p%d.v1;\n", "import %q;\n",
		"\n// A reading of one motor.\nmessage M%d {\n  uint32 at_ms = 1;\n  uint32 motor_id = 2;\n  float rpm = 3;\n  float current_amps = 4;\n  string label = 5;\n}\n"}
)

func packageDir(n int) string { return fmt.Sprintf("team%d/p%d", n%20, n) }

type tree struct {
	dir      string
	packages int
	times    []time.Duration
}

// newTree writes packages whose files each include a file of an earlier package.
func newTree(b *testing.B, d dialect, packages int, directives string) *tree {
	files := map[string]string{
		"MODULE.bazel": "module(name = \"bench\")\n",
		"go.mod":       "module example.com/bench\n",
		"BUILD.bazel":  directives,
	}
	name := func(n, file int) string { return fmt.Sprintf("%s/f%d.%s", packageDir(n), file, d.extension) }
	for n := range packages {
		for file := range filesPerPackage {
			text := fmt.Appendf(nil, d.opening, n)
			if n > 0 {
				text = fmt.Appendf(text, d.include, name(n/(file+2), file))
			}
			for m := range messagesPerFile {
				text = fmt.Appendf(text, d.message, file*messagesPerFile+m)
			}
			files[name(n, file)] = string(text)
		}
	}
	t := &tree{dir: b.TempDir(), packages: packages}
	testenv.WriteFiles(b, t.dir, files)
	return t
}

func (t *tree) buildFile(n int) string { return filepath.Join(t.dir, packageDir(n), "BUILD.bazel") }

// run returns the time on the processors, which other work on the machine changes least.
func (t *tree) run(b *testing.B, program, extensions string) time.Duration {
	cmd := exec.Command(program, "-strict")
	cmd.Dir, cmd.Env = t.dir, append(os.Environ(), gazelletest.Extensions+"="+extensions)
	testenv.Output(b, cmd)
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

// check makes sure that the run did the work: the last package has its rules, with deps.
func (t *tree) check(b *testing.B, rules int) {
	text, err := os.ReadFile(t.buildFile(t.packages - 1))
	if err != nil || strings.Count(string(text), " name = ") != rules || !strings.Contains(string(text), packageDir((t.packages-1)/2)) {
		b.Fatalf("want %d rules with deps, got the error %v and:\n%s", rules, err, text)
	}
}

func (t *tree) removeBuildFiles(b *testing.B) {
	for n := range t.packages {
		if err := os.Remove(t.buildFile(n)); err != nil {
			b.Fatal(err)
		}
	}
}

func (t *tree) medianMilliseconds() float64 {
	slices.Sort(t.times)
	return t.times[len(t.times)/2].Seconds() * 1000
}

// BenchmarkGazelle takes turns between the trees, and reports each one's median CPU time for the whole process.
func BenchmarkGazelle(b *testing.B) {
	program := gazelletest.Build(b)
	for _, c := range []struct {
		rules                          int
		rhoExtensions, protoExtensions string
		rhoDirectives                  string
	}{
		// Against proto_library, go_proto_library and go_library.
		{3, "visibility,proto,go,rho", "visibility,proto,go", ""},
		// rho_schema against proto_library.
		{1, "rho", "proto", "# gazelle:rho_languages\n"},
	} {
		for _, state := range []string{"missing", "fresh"} {
			b.Run(fmt.Sprintf("rules=%d/files=%s", c.rules, state), func(b *testing.B) {
				ours, theirs := newTree(b, rho, 1000, c.rhoDirectives), newTree(b, proto, 1000, "")
				ours.run(b, program, c.rhoExtensions)
				theirs.run(b, program, c.protoExtensions)
				measure := func(t *tree, extensions string) {
					if state == "missing" {
						t.removeBuildFiles(b)
					}
					t.times = append(t.times, t.run(b, program, extensions))
					t.check(b, c.rules)
				}
				for b.Loop() {
					measure(ours, c.rhoExtensions)
					measure(theirs, c.protoExtensions)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(ours.medianMilliseconds(), "rho-ms")
				b.ReportMetric(theirs.medianMilliseconds(), "proto-ms")
				b.ReportMetric(ours.medianMilliseconds()/theirs.medianMilliseconds(), "rho/proto")
			})
		}
	}
}
