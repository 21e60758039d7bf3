package link_test

import (
	"os"
	"path/filepath"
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
		"bus":                     {"bus_test.c", "src/bus.c"},
		"link":                    slices.Concat([]string{"link_test.c"}, runtimeSources),
		"many bytes at a time":    slices.Concat([]string{"stuffing_test.c"}, runtimeSources),
		"link over RoboHub's bus": slices.Concat([]string{"link_test.c"}, linkSources, otherBus),
		"link over a user's bus":  slices.Concat([]string{"link_test.c"}, linkSources, ownBus),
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

func TestLinkAndBusCodeCompileAgainstRoboHubsHeaders(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	channel, _ := filepath.Glob(filepath.Join(w.dir, "src/channel*.c"))
	sources := slices.Concat(w.generate("bus", "bus.rho"), linkSources, channel, []string{"src/frame2.c", "src/crc32.c"})
	if err := os.RemoveAll(filepath.Join(w.dir, "include/robohub")); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{"gcc -std=c99 -O2", "clang -std=c99", "g++ -std=c++11 -xc++", "clang -std=c++11 -xc++"} {
		words := strings.Fields(command)
		testenv.Run(t, w.dir, words[0], slices.Concat(words[1:], testenv.StrictC(), []string{"-Iinclude", "-Iotherbus", "-fsyntax-only"}, sources)...)
	}
}

// These processors have no atomic instructions, and their toolchains no libatomic.
func TestFirmwareLinksWithoutLibatomic(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	sources := slices.Concat([]string{"one_rpc.c", "memory.c"}, w.generate("one_rpc", "one_rpc.rho"), w.generate("bus", "bus.rho"), runtimeSources)
	for _, target := range []struct{ gcc, triple, flags string }{
		{"arm-none-eabi-gcc", "thumbv6m-none-eabi", "-mcpu=cortex-m0"},
		{"riscv64-unknown-elf-gcc", "riscv32-unknown-elf", "-march=rv32imc -mabi=ilp32"},
	} {
		t.Run(target.triple, func(t *testing.T) {
			testenv.Tool(t, "ld.lld")
			flags := strings.Fields(target.flags)
			helpers := strings.TrimSpace(testenv.Run(t, w.dir, target.gcc, append(flags, "-print-libgcc-file-name")...))
			args := slices.Concat(flags, strings.Fields("-std=c99 -Os -ffreestanding -nostdlib -Iinclude -Wl,-e,main"), testenv.StrictC(), sources, []string{helpers})
			testenv.Run(t, w.dir, target.gcc, args...)
			testenv.Run(t, w.dir, "clang", append(args, "--target="+target.triple, "-fuse-ld=lld", "-mno-relax", "-Qunused-arguments")...)
		})
	}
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
