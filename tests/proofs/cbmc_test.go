// Package proofs_test runs CBMC and cppcheck on the C runtime and on generated C. docs/assurance.md says what they show.
package proofs_test

import (
	"cmp"
	"embed"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/cnode"
	"github.com/rules-rho/rules_rho/internal/testenv"
)

const mostKiB = 4 << 20

var mostCPUSeconds = flag.Int("seconds", 120, "the most CPU time for one run of CBMC")

//go:embed testdata
var testdata embed.FS

// A proof is one run of CBMC, on C as the compiler sees it for a Cortex-M0.
type proof struct {
	name    string
	quick   bool     // whether it runs under -short
	entry   string   // the harness's function
	sources []string // relative to the project
	flags   []string // the preprocessor's
	unwind  int      // one more than the turns of any loop, which CBMC checks
	loops   string   // other bounds, as --unwindset takes them
	bug     bug
}

// A bug is a change to the product's code, which a proof must find.
type bug struct{ file, right, wrong string }

// installed returns a program that its script in tools/setup installs, or without that script's installer the one on PATH.
func installed(t *testing.T, name, installer string) string {
	t.Helper()
	if _, err := exec.LookPath(installer); err != nil {
		return testenv.Tool(t, name)
	}
	// Under Bazel the script is out of reach, and must have been run.
	if os.Getenv("TEST_SRCDIR") == "" {
		testenv.Run(t, "", "../../tools/setup/"+name)
	}
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	return testenv.Tool(t, filepath.Join(cache, "rules_rho", name, "bin", name))
}

func read(t *testing.T, files fs.FS, name string) string {
	t.Helper()
	text, err := fs.ReadFile(files, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// newProject returns a folder with the harnesses, the runtime in rho/, and the code of constructs.rho in protocol/.
func newProject(t *testing.T, generateFlags ...string) string {
	t.Helper()
	entries, err := testdata.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, entry := range entries {
		files[entry.Name()] = read(t, testdata, "testdata/"+entry.Name())
	}
	return cnode.New(t, files, generateFlags...).Dir
}

// plant returns a copy of a project that has the bug.
func (b bug) plant(t *testing.T, project string) string {
	t.Helper()
	text, dir := read(t, os.DirFS(project), b.file), t.TempDir()
	if !strings.Contains(text, b.right) {
		t.Fatalf("%s no longer has %q, so give this test another bug to plant", b.file, b.right)
	}
	if err := os.CopyFS(dir, os.DirFS(project)); err != nil {
		t.Fatal(err)
	}
	testenv.WriteFiles(t, dir, map[string]string{b.file: strings.ReplaceAll(text, b.right, b.wrong)})
	return dir
}

// run returns what CBMC printed, and its exit status.
func (p proof) run(t *testing.T, cbmc, project string, flags ...string) (string, int) {
	t.Helper()
	args := slices.Concat([]string{
		"--arch", "arm", "--ILP32", "--no-library", "--function", p.entry, "--drop-unused-functions", "--object-bits", "11",
		"--slice-formula", "--pointer-overflow-check", "--unwind", fmt.Sprint(p.unwind),
	}, flags)
	if p.loops != "" {
		args = append(args, "--unwindset", p.loops)
	}
	dir := t.TempDir()
	for i, source := range append([]string{"libc.c"}, p.sources...) {
		out := filepath.Join(dir, fmt.Sprintf("unit%d.i", i))
		testenv.Run(t, project, "arm-none-eabi-gcc", slices.Concat([]string{
			"-E", "-std=c99", "-ffreestanding", "-mcpu=cortex-m0", "-Os", "-include", "libc.h",
			"-Iprotocol", "-Irho/include", "-Irho/src", "-o", out, source,
		}, p.flags)...)
		args = append(args, out)
	}
	limited := fmt.Sprintf(`ulimit -t %d -v %d && exec "$@"`, *mostCPUSeconds, mostKiB)
	cmd := exec.CommandContext(t.Context(), "bash", append([]string{"-c", limited, "bash", cbmc}, args...)...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	t.Logf("%.1f s of CPU", (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds())
	return string(out), cmd.ProcessState.ExitCode()
}

var unremarkable = regexp.MustCompile(`(?m)^(.*: SUCCESS|\S+ function \S+|Unwinding .*|)\n`)

// prove runs each proof on the project, and then on a copy with its bug.
func prove(t *testing.T, project string, proofs []proof) {
	const violated = 10 // CBMC's exit status
	cbmc := installed(t, "cbmc", "apt-get")
	for _, p := range proofs {
		if testing.Short() && !p.quick {
			continue
		}
		t.Run(p.name+"/holds", func(t *testing.T) {
			t.Parallel()
			out, status := p.run(t, cbmc, project, "--unwinding-assertions")
			if status != 0 || !strings.Contains(out, "VERIFICATION SUCCESSFUL") {
				t.Errorf("exit status %d\n%s", status, unremarkable.ReplaceAllString(out, ""))
			}
		})
		t.Run(p.name+"/finds its bug", func(t *testing.T) {
			t.Parallel()
			// A loop that only runs longer does not count as found.
			out, status := p.run(t, cbmc, p.bug.plant(t, project), "--no-unwinding-assertions", "--stop-on-fail")
			_, property, found := strings.Cut(out, "Violated property:")
			if status != violated || !found {
				t.Fatalf("exit status %d\n%s", status, unremarkable.ReplaceAllString(out, ""))
			}
			t.Log(strings.Join(strings.Fields(fmt.Sprintf("%.200s", property)), " "))
		})
	}
}
