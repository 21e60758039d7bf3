package processors_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// A processor says how to build for it and run there. Each field is the words of a command, or part of one.
type processor struct {
	c, cpp string
	// link holds the start-up file and the linker's flags.
	link string
	// run takes the program's path after it.
	run string
}

const (
	cortexLink = "c/cortex_m.c -nostartfiles --specs=nano.specs -Tc/cortex_m.ld"
	qemuFlags  = " -display none -monitor none -serial none -nic none -semihosting-config enable=on,target=native -kernel"
)

func gnu(prefix, flags, link, run string) processor {
	return processor{prefix + "gcc " + flags, prefix + "g++ " + flags, link, run}
}

var (
	m0  = gnu("arm-none-eabi-", "-mcpu=cortex-m0 -mthumb", cortexLink, "qemu-system-arm -M microbit"+qemuFlags)
	m4  = gnu("arm-none-eabi-", "-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16", cortexLink, "qemu-system-arm -M mps2-an386"+qemuFlags)
	avr = gnu("avr-", "-mmcu=atmega1284p", "c/avr.c", "simavr --mcu atmega1284p --freq 16000000")

	processors = map[string]processor{
		"gcc":     gnu("", "", "c/hosted.c", ""),
		"clang":   {c: "clang -fshort-enums", cpp: "clang++ -fshort-enums", link: "c/hosted.c"},
		"m0":      m0,
		"m4":      m4,
		"avr":     avr,
		"powerpc": {c: "powerpc-linux-gnu-gcc", link: "c/hosted.c -static", run: "qemu-ppc"},
	}
)

// compile returns the command that compiles strictly, as C99 or C++11.
func (p processor) compile(cpp bool, args ...string) []string {
	command := p.c + " -std=c99"
	if cpp {
		command = p.cpp + " -std=c++11 -fno-exceptions -xc++"
	}
	return slices.Concat(strings.Fields(command), testenv.StrictC(), []string{"-Iinclude"}, args)
}

// linkAndRun returns what a program prints.
func (p processor) linkAndRun(t *testing.T, w workspace, args ...string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "program.elf")
	w.run(t, p.compile(false, slices.Concat(args, strings.Fields(p.link), []string{"-o", program})...)...)
	return w.run(t, append(strings.Fields(p.run), program)...)
}
