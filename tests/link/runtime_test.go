package link_test

import (
	"embed"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/link/harness"
)

//go:embed testdata
var testdata embed.FS

var runtimeSources = []string{"src/bus.c", "src/frame.c", "src/link.c"}

// workspace returns a new directory with the runtime and the files of testdata.
func workspace(t *testing.T) string {
	t.Helper()
	dir := harness.Runtime(t)
	files, err := fs.Sub(testdata, "testdata")
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func run(t *testing.T, program string, args ...string) {
	t.Helper()
	testenv.Output(t, exec.CommandContext(t.Context(), program, args...))
}

func TestCRuntime(t *testing.T) {
	t.Parallel()
	dir := workspace(t)
	for name, args := range map[string][]string{
		"bus":                   {"bus_test.c", "src/bus.c"},
		"link":                  {"link_test.c", "src/bus.c", "src/frame.c", "src/link.c"},
		"link over another bus": {"link_test.c", "otherbus/bus.c", "src/frame.c", "src/link.c", "-iquote", "otherbus"},
		"unframer fuzz seeds":   {"fuzz_unframer.c", "src/frame.c", "-DREPLAY_SEEDS"},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, harness.Build(t, dir, "gcc", append(args, harness.Sanitize...)...))
		})
	}
}

func TestThreadsPublishThroughTheLockHooks(t *testing.T) {
	t.Parallel()
	program := harness.Build(t, workspace(t), "gcc", append([]string{"-fsanitize=thread", "-pthread", "threads_test.c"}, runtimeSources...)...)
	run(t, program)
	run(t, program, "one mutex for the bus and the link")
}

func TestRuntimeCompilesCleanly(t *testing.T) {
	t.Parallel()
	dir := harness.Runtime(t)
	testenv.WriteFiles(t, dir, map[string]string{"headers.cc": "#include \"rho/bus.h\"\n#include \"rho/link.h\"\n"})
	for command, sources := range map[string][]string{
		"gcc -std=c99 -O2": runtimeSources,
		"clang -std=c99":   runtimeSources,
		"arm-none-eabi-gcc -std=c99 -Os -mcpu=cortex-m0 -ffreestanding": runtimeSources,
		"avr-gcc -std=c99 -Os -mmcu=atmega328p":                         runtimeSources,
		"g++ -std=c++11":                                                {"headers.cc"},
		"clang -std=c++11":                                              {"headers.cc"},
	} {
		t.Run(command, func(t *testing.T) {
			words := strings.Fields(command)
			testenv.Run(t, dir, words[0], slices.Concat(words[1:], testenv.StrictC(), []string{"-Iinclude", "-c"}, sources)...)
		})
	}
}
