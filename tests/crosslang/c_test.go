package crosslang_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

var cross = flag.Bool("cross", false, "also run the C, optimised, on big-endian PowerPC, on Cortex-M0 and M4, which have copy routines of their own, and if it fits on AVR")

const (
	powerPC = "powerpc-linux-gnu-gcc -static"
	// On a Cortex-M the driver lies in RAM, and has its input and output through semihosting.
	cortexM    = "arm-none-eabi-gcc -Os -mthumb --specs=rdimon.specs -Wl,-Ttext-segment=0x20000000,--section-start=.vectors=0"
	cortexQEMU = "qemu-system-arm -display none -monitor none -serial none -nic none -semihosting-config enable=on,target=native -M "
)

var cortexMachines = map[string]string{"cortex-m0": "microbit -global nrf51-soc.sram-size=0x4000000", "cortex-m4": "mps2-an386"}

// testC gives every other sample to GCC, and the rest to Clang.
func (b *batch) testC(t *testing.T) {
	const sanitize = " -fsanitize=address,undefined -fno-sanitize-recover=all"
	b.copyDriver(t, "c", "c/driver.c", "c/driver.h", "c/avr.c", "c/cortex_m.c")
	for _, s := range b.samples {
		b.prepareC(t, s)
	}
	t.Run("gcc", func(t *testing.T) { b.runC(t, "gcc"+sanitize, "", func(s *sample) bool { return s.seed%2 == 0 }) })
	t.Run("clang", func(t *testing.T) { b.runC(t, "clang"+sanitize, "", func(s *sample) bool { return s.seed%2 == 1 }) })
	if *cross {
		all := func(*sample) bool { return true }
		t.Run("powerpc", func(t *testing.T) { b.runC(t, powerPC+" -O2", "qemu-ppc", all) })
		for cpu, machine := range cortexMachines {
			t.Run(cpu, func(t *testing.T) {
				b.runC(t, cortexM+" -mcpu="+cpu, cortexQEMU+machine+" -kernel", all, "c/cortex_m.c")
			})
		}
		for _, s := range b.samples {
			if s.fitsAVR() {
				t.Run(fmt.Sprint("avr/", s.seed), func(t *testing.T) { b.runOnAVR(t, s, splitForAVR(b.cTrials(s))) })
			}
		}
	} else if i := slices.IndexFunc(b.samples, func(s *sample) bool { return s.Small }); i >= 0 {
		small := b.samples[i]
		t.Run("powerpc", func(t *testing.T) { b.runC(t, powerPC, "qemu-ppc", func(s *sample) bool { return s == small }) })
		t.Run("avr", func(t *testing.T) { b.runOnAVR(t, small, splitForAVR(b.cTrials(small))[:1]) })
	}
}

// A blend says which of a sample's libraries are made for size.
type blend struct {
	name    string
	forSize func(library int) bool
}

var blends = []blend{
	{"speed", func(int) bool { return false }},
	{"size", func(int) bool { return true }},
	{"size and speed", func(library int) bool { return library%2 == 0 }},
	{"speed and size", func(library int) bool { return library%2 == 1 }},
}

// eachBlend calls run with the object files of a driver for the samples, for each blend that gives a different one.
func (b *batch) eachBlend(t *testing.T, command []string, samples []*sample, run func(t *testing.T, objects []string)) {
	compiled, tried := map[string]bool{}, map[string]bool{}
	for _, blend := range blends {
		sources := []string{"c/driver.c"}
		for _, s := range samples {
			sources = append(sources, s.folder("c")+"/visit.c")
			for i, namespace := range s.Namespaces {
				part := map[bool]string{false: "c", true: cForSize}[blend.forSize(i)]
				sources = append(sources, s.namespaceFolder(part, namespace)+"/protocol.c")
			}
		}
		if tried[fmt.Sprint(sources)] {
			continue
		}
		tried[fmt.Sprint(sources)] = true
		t.Run(blend.name, func(t *testing.T) {
			var objects []string
			for _, source := range sources {
				if !compiled[source] {
					testenv.Run(t, b.dir, command[0], slices.Concat(command[1:], []string{"-c", "-o", source + ".o", source})...)
				}
				compiled[source], objects = true, append(objects, source+".o")
			}
			run(t, objects)
		})
	}
}

// runC builds the chosen samples into one program. The emulator may be empty.
func (b *batch) runC(t *testing.T, compiler, emulator string, chosen func(*sample) bool, startUp ...string) {
	buses := []string{"c/driver.c"}
	var samples []*sample
	var trials []trial
	for _, s := range b.samples {
		if chosen(s) {
			samples, buses, trials = append(samples, s), append(buses, s.cFiles("protocol_bus.c")...), append(trials, b.cTrials(s)...)
		}
	}
	// GNU C has more to avoid, such as the macro linux.
	command := slices.Concat(strings.Fields(compiler), testenv.StrictC(), []string{"-Ic", "-Iruntime/include", "-std=gnu99"})
	testenv.Run(t, b.dir, command[0], slices.Concat(command[1:], []string{"-std=c99", "-fsyntax-only"}, buses)...)
	b.eachBlend(t, command, samples, func(t *testing.T, objects []string) {
		testenv.Run(t, b.dir, command[0], slices.Concat(command[1:], []string{"-o", "c/driver"}, startUp, objects)...)
		check(t, trials, b.ask(t, emulator, "c/driver", trials), namesTheField)
	})
}

// cForSize is the folder of the C that is made for size.
const cForSize = "c_size"

// prepareC writes a sample's visitors, and its C for size, of which only protocol.c may differ.
func (b *batch) prepareC(t *testing.T, s *sample) {
	testenv.WriteFiles(t, b.dir, map[string]string{s.folder("c") + "/visit.c": s.cVisitors(b.cTrials(s)[0].index)})
	testenv.Run(t, b.dir, b.rho, append([]string{"protocol", "generate", "--c-optimize=size", "--out", s.folder(cForSize), s.input()}, s.options()...)...)
	for _, namespace := range s.Namespaces {
		for _, name := range []string{"protocol.h", "protocol_bus.h", "protocol_bus.c"} {
			forSpeed, speedErr := os.ReadFile(filepath.Join(b.dir, s.namespaceFolder("c", namespace), name))
			forSize, sizeErr := os.ReadFile(filepath.Join(b.dir, s.namespaceFolder(cForSize, namespace), name))
			if err := errors.Join(speedErr, sizeErr); err != nil || !bytes.Equal(forSpeed, forSize) {
				t.Errorf("-seed %d: %s is not the same for speed and for size: %v", s.seed, name, err)
			}
		}
	}
}

func (b *batch) cTrials(s *sample) []trial {
	return slices.DeleteFunc(b.wireTrials(), func(t trial) bool { return t.sample != s })
}

// namesTheField is how C names a field.
func namesTheField(complaint, path string) bool {
	name, _, _ := strings.Cut(path[strings.LastIndex(path, ".")+1:], "[")
	return complaint == name
}

func (b *batch) testHeaders(t *testing.T) {
	var files []string
	for _, s := range b.samples {
		files = append(files, s.folder("c")+"/headers.cc")
		testenv.WriteFiles(t, b.dir, map[string]string{files[len(files)-1]: s.cIncludes("protocol_bus.h")})
	}
	for _, compiler := range []string{"g++", "clang++"} {
		t.Run(compiler, func(t *testing.T) {
			testenv.Run(t, b.dir, compiler, slices.Concat(testenv.StrictC(), []string{"-std=c++11", "-fsyntax-only", "-I.", "-Iruntime/include"}, files)...)
		})
	}
}

func (s *sample) cFiles(name string) (files []string) {
	for _, namespace := range s.Namespaces {
		files = append(files, s.namespaceFolder("c", namespace)+"/"+name)
	}
	return files
}

// cIncludes puts the usual headers first, whose names the schema's must avoid.
func (s *sample) cIncludes(header string) (text string) {
	for _, usual := range strings.Fields("assert errno limits stdio stdlib string time") {
		text += "#include <" + usual + ".h>\n"
	}
	for _, file := range s.cFiles(header) {
		text += fmt.Sprintf("#include %q\n", strings.TrimPrefix(file, s.folder("c")+"/"))
	}
	return text
}
