// Package generator_test measures the rho command beside flatc and protoc, as whole processes.
package generator_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// A dialect says the same things in one language. Message takes its own number.
type dialect struct{ file, opening, message string }

var dialects = []dialect{
	{
		"bench.rho",
		"namespace bench.v1\nenum Health { GOOD = 0  FAILED = 1 }\nmessage Point { x: f32  y: f32 }\n",
		"// A reading of one motor.\nmessage M%d {\n  at_ms: u32\n  amps: f32\n  health: Health\n  label: string[16]\n  counts: i32[8]\n  where: Point\n}\n",
	},
	{
		"bench.fbs",
		"namespace bench.v1;\nenum Health : int { GOOD = 0, FAILED = 1 }\ntable Point { x: float; y: float; }\n",
		"/// A reading of one motor.\ntable M%d {\n  at_ms: uint;\n  amps: float;\n  health: Health;\n  label: string;\n  counts: [int];\n  where: Point;\n}\n",
	},
	{
		"bench.proto",
		"syntax = \"proto3\";\npackage bench.v1;\noption go_package = \"./bench\";\nenum Health { GOOD = 0; FAILED = 1; }\nmessage Point { float x = 1; float y = 2; }\n",
		"// A reading of one motor.\nmessage M%d {\n  uint32 at_ms = 1;\n  float amps = 2;\n  Health health = 3;\n  string label = 4;\n  repeated int32 counts = 5;\n  Point where = 6;\n}\n",
	},
}

func writeSchemas(b *testing.B, messages int) (dir string) {
	dir = b.TempDir()
	for _, d := range dialects {
		text := []byte(d.opening)
		for n := range messages {
			text = fmt.Appendf(text, d.message, n)
		}
		testenv.WriteFiles(b, dir, map[string]string{d.file: string(text)})
	}
	return dir
}

// A contender is a command that writes into the folder "out".
type contender struct {
	name    string
	command []string
	// times is on the clock, and busy on a processor, which a loaded machine changes less.
	times, busy []time.Duration
	// peakKiB cannot fall below the size of this process, from which Linux starts the count.
	peakKiB float64
}

func (c *contender) run(b *testing.B, dir string) {
	out := filepath.Join(dir, "out")
	if err := os.Mkdir(out, 0o777); err != nil {
		b.Fatal(err)
	}
	cmd := exec.Command(testenv.Tool(b, c.command[0]), c.command[1:]...)
	cmd.Dir = dir
	start := time.Now()
	testenv.Output(b, cmd)
	c.times = append(c.times, time.Since(start))
	c.busy = append(c.busy, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	c.peakKiB = max(c.peakKiB, float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss))
	if written, _ := os.ReadDir(out); len(written) == 0 {
		b.Fatalf("%s wrote nothing", c.name)
	}
	if err := os.RemoveAll(out); err != nil {
		b.Fatal(err)
	}
}

func (c *contender) report(b *testing.B) {
	slices.Sort(c.times)
	b.ReportMetric(c.times[len(c.times)/2].Seconds()*1000, c.name+"-ms")
	slices.Sort(c.busy)
	b.ReportMetric(c.busy[len(c.busy)/2].Seconds()*1000, c.name+"-cpu-ms")
	b.ReportMetric(c.peakKiB/1024, c.name+"-MiB")
}

// asBazelRuns returns the command line of the generator's own binary for a rho_generate.
func asBazelRuns(generator, target string, files ...string) []string {
	command := []string{
		generator, "generate", "--label", "//:code", "--own", "//:bench",
		"--schema", `{"label": "//:bench", "srcs": [{"name": "bench.rho", "path": "bench.rho", "root": "."}]}`,
		"--library", fmt.Sprintf(`{"label": "//:code", "target": %q, "schemas": ["//:bench"], "bare": true}`, target),
	}
	for _, file := range files {
		command = append(command, "--out", "out/"+file)
	}
	return command
}

// BenchmarkGenerate lets the commands take turns, and reports their median times.
func BenchmarkGenerate(b *testing.B) {
	rho, generator := testenv.Program(b, "rho/cmd/rho"), testenv.Program(b, "rho/internal/cmd/generator")
	for _, race := range []struct {
		target string
		files  []string
	}{
		{"c", []string{"protocol.h", "protocol.c", "protocol_bus.h", "protocol_bus.c"}},
		{"go", []string{"protocol.go"}},
	} {
		for _, messages := range []int{1, 1000, 10000} {
			b.Run(fmt.Sprintf("target=%s/messages=%d", race.target, messages), func(b *testing.B) {
				dir := writeSchemas(b, messages)
				contenders := []*contender{
					{name: "rho", command: []string{rho, "protocol", "generate", "--target", race.target, "--out", "out", "bench.rho"}},
					{name: "generator", command: asBazelRuns(generator, race.target, race.files...)},
					{name: "flatc", command: []string{"flatc", "--cpp", "-o", "out", "bench.fbs"}},
				}
				// protoc-gen-go takes minutes over 10,000 messages.
				if race.target == "go" && messages < 10000 {
					contenders = append(contenders, &contender{name: "protoc", command: []string{"protoc", "--go_out=out", "bench.proto"}})
				}
				for b.Loop() {
					for _, c := range contenders {
						c.run(b, dir)
					}
				}
				b.ReportMetric(0, "ns/op")
				for _, c := range contenders {
					c.report(b)
				}
			})
		}
	}
}
