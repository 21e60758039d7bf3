package crosslang_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

var cross = flag.Bool("cross", false, "also run the C, optimised, on big-endian PowerPC, on ARM, which has copy routines of its own, and if it fits on AVR")

const powerPC = "powerpc-linux-gnu-gcc -static"

// testC gives every other sample to GCC, and the rest to Clang.
func (b *batch) testC(t *testing.T) {
	const sanitize = " -fsanitize=address,undefined -fno-sanitize-recover=all"
	b.copyDriver(t, "c", "c/driver.c", "c/driver.h", "c/avr.c")
	t.Run("gcc", func(t *testing.T) { b.runC(t, "gcc"+sanitize, "", func(s *sample) bool { return s.seed%2 == 0 }) })
	t.Run("clang", func(t *testing.T) { b.runC(t, "clang"+sanitize, "", func(s *sample) bool { return s.seed%2 == 1 }) })
	if *cross {
		all := func(*sample) bool { return true }
		t.Run("powerpc", func(t *testing.T) { b.runC(t, powerPC+" -O2", "qemu-ppc", all) })
		t.Run("arm", func(t *testing.T) {
			b.runC(t, "arm-none-eabi-gcc -Os -march=armv7-a -mthumb --specs=rdimon.specs", "qemu-arm", all)
		})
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

// runC builds the chosen samples into one program. The emulator may be empty.
func (b *batch) runC(t *testing.T, compiler, emulator string, chosen func(*sample) bool) {
	files, buses := []string{"c/driver.c"}, []string{"c/driver.c"}
	var trials []trial
	for _, s := range b.samples {
		if chosen(s) {
			files, buses = append(files, b.cSources(t, s)...), append(buses, s.cFiles("protocol_bus.c")...)
			trials = append(trials, b.cTrials(s)...)
		}
	}
	command := slices.Concat(strings.Fields(compiler), testenv.StrictC(), []string{"-Ic", "-Iruntime/include"})
	// GNU C has more to avoid, such as the macro linux.
	testenv.Run(t, b.dir, command[0], slices.Concat(command[1:], []string{"-std=gnu99", "-o", "c/driver"}, files)...)
	testenv.Run(t, b.dir, command[0], slices.Concat(command[1:], []string{"-std=c99", "-fsyntax-only"}, buses)...)
	check(t, trials, b.ask(t, emulator, "c/driver", trials), namesTheField)
}

// cSources writes a sample's visitors, and returns that file and those of its codec.
func (b *batch) cSources(t *testing.T, s *sample) []string {
	visitors := s.folder("c") + "/visit.c"
	testenv.WriteFiles(t, b.dir, map[string]string{visitors: s.cVisitors(b.cTrials(s)[0].index)})
	return append(s.cFiles("protocol.c"), visitors)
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
