package link_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/link/harness"
)

func TestCRuntime(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t).dir
	for name, args := range map[string][]string{
		"bus":                   {"bus_test.c", "src/bus.c"},
		"link":                  {"link_test.c", "src/bus.c", "src/frame.c", "src/link.c"},
		"link over another bus": {"link_test.c", "otherbus/bus.c", "src/frame.c", "src/link.c", "-iquote", "otherbus"},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, harness.Build(t, dir, "gcc", append(args, harness.Sanitize...)...))
		})
	}
}

func TestThreadsPublishThroughTheLockHooks(t *testing.T) {
	t.Parallel()
	program := harness.Build(t, newWorkspace(t).dir, "gcc", append([]string{"-fsanitize=thread", "-pthread", "threads_test.c"}, runtimeSources...)...)
	run(t, program)
	run(t, program, "one mutex for the bus and the link")
}

func TestRuntimeAndBusCodeCompileCleanly(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	dir, c := w.dir, append(w.generate("bus", "bus.rho"), runtimeSources...)
	testenv.WriteFiles(t, dir, map[string]string{
		"headers.cc": "#include \"bus/protocol_bus.h\"\n#include \"rho/bus.h\"\n#include \"rho/link.h\"\n",
	})
	for command, sources := range map[string][]string{
		"gcc -std=c99 -O2": c,
		"clang -std=c99":   c,
		"arm-none-eabi-gcc -std=c99 -Os -mcpu=cortex-m0 -ffreestanding": c,
		"avr-gcc -std=c99 -Os -mmcu=atmega328p":                         c,
		"g++ -std=c++11":                                                {"headers.cc"},
		"clang -std=c++11":                                              {"headers.cc"},
	} {
		t.Run(command, func(t *testing.T) {
			words := strings.Fields(command)
			testenv.Run(t, dir, words[0], slices.Concat(words[1:], testenv.StrictC(), []string{"-Iinclude", "-c"}, sources)...)
		})
	}
}
