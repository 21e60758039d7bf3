package crosslang_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/internal/testenv"
)

const (
	cMemberWords = `const register class namespace errno linux unix int default new this template operator bool true NULL EOF stdin
		signed union enum struct if for while return uint8_t asm and not inline restrict void`
	cGlobalWords = `FILE time main std strlen value out i in length fields BUFSIZ INT_MAX INT8_MAX INT8_MIN SEEK_SET EXIT_SUCCESS`
)

var cross = flag.Bool("cross", false, "also run the C, optimised, on big-endian PowerPC and on ARM, which has copy routines of its own")

// testC gives every other sample to GCC, and the rest to Clang.
func (b *batch) testC(t *testing.T) {
	const sanitize = " -fsanitize=address,undefined -fno-sanitize-recover=all"
	b.copyDriver(t, "c", "c/driver.c", "c/driver.h")
	t.Run("gcc", func(t *testing.T) { b.runC(t, "gcc"+sanitize, "", func(s *sample) bool { return s.seed%2 == 0 }) })
	t.Run("clang", func(t *testing.T) { b.runC(t, "clang"+sanitize, "", func(s *sample) bool { return s.seed%2 == 1 }) })
	if *cross {
		all := func(*sample) bool { return true }
		t.Run("powerpc", func(t *testing.T) { b.runC(t, "powerpc-linux-gnu-gcc -O2 -static", "qemu-ppc", all) })
		t.Run("arm", func(t *testing.T) {
			b.runC(t, "arm-none-eabi-gcc -Os -march=armv7-a -mthumb --specs=rdimon.specs", "qemu-arm", all)
		})
	}
}

// runC builds the chosen samples into one program. The emulator may be empty.
func (b *batch) runC(t *testing.T, compiler, emulator string, chosen func(*sample) bool) {
	files, buses, index := []string{"c/driver.c"}, []string{"c/driver.c"}, 0
	for _, s := range b.samples {
		if chosen(s) {
			visitors := s.folder("c") + "/visit.c"
			testenv.WriteFiles(t, b.dir, map[string]string{visitors: s.cVisitors(index)})
			files, buses = slices.Concat(files, []string{visitors}, s.cFiles("protocol.c")), append(buses, s.cFiles("protocol_bus.c")...)
		}
		index += len(s.messages())
	}
	command := slices.Concat(strings.Fields(compiler), testenv.StrictC(), []string{"-Ic", "-Iruntime/include"})
	// GNU C has more to avoid, such as the macro linux.
	testenv.Run(t, b.dir, command[0], slices.Concat(command[1:], []string{"-std=gnu99", "-o", "c/driver"}, files)...)
	testenv.Run(t, b.dir, command[0], slices.Concat(command[1:], []string{"-std=c99", "-fsyntax-only"}, buses)...)
	trials := slices.DeleteFunc(b.wireTrials(), func(t trial) bool { return !chosen(t.sample) })
	check(t, trials, b.ask(t, emulator, "c/driver", trials))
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

func (s *sample) cGlobal(file *rs.File, name string) string {
	return escape(s.cPrefixes[file.Namespace]+name, cMemberWords, cGlobalWords)
}

func (s *sample) cMacro(t *rs.Type, suffix string) string {
	return s.cGlobal(t.File, rs.UpperSnake(t.Name)+"_"+rs.UpperSnake(suffix))
}

// cVisitors returns a file with a function for each message and union, which sets or gets its every field.
func (s *sample) cVisitors(firstIndex int) string {
	w := cWriter{sample: s, types: s.Types(rs.Message, rs.Union)}
	w.line("%s#include \"driver.h\"", s.cIncludes("protocol.h"))
	for i, t := range w.types {
		w.line("__attribute__((unused)) static void xl_visit%d(void *xl_any) {\n%s *xl = xl_any;\n(void)xl;", i, s.cGlobal(t.File, t.Name))
		if t.Kind == rs.Union {
			w.line("XL_NUMBER(xl->tag, %s, uint32_t);", s.cGlobal(t.File, t.Name+"Tag"))
		}
		for _, member := range t.Members {
			if name := escape(member.Name, cMemberWords); t.Kind == rs.Message {
				w.visit(member.Type, "xl->"+name, 0)
			} else {
				w.line("if (xl->tag == %s) {", s.cMacro(t, "TAG_"+rs.UpperSnake(member.Name)))
				w.visit(member.Type, "xl->as."+name, 0)
				w.line("}")
			}
		}
		w.line("}")
	}
	for i, t := range s.messages() {
		w.line("XL_MESSAGE(%d, %s, xl_visit%d, %s, %s)", firstIndex+i, s.cGlobal(t.File, t.Name), slices.Index(w.types, t),
			s.cGlobal(t.File, t.Name+"_serialize"), s.cGlobal(t.File, t.Name+"_deserialize")+", "+s.cMacro(t, "WIRE_SIZE"))
	}
	w.line("__attribute__((constructor)) static void xl_facts(void) {")
	w.facts()
	w.line("}")
	return w.String()
}

type cWriter struct {
	strings.Builder
	*sample
	types []*rs.Type
}

func (w *cWriter) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

func (w *cWriter) visit(t *rs.Type, place string, depth int) {
	bits := fmt.Sprintf("uint%d_t", 8*t.Size())
	switch t.Kind {
	case rs.Bool:
		w.line("XL_NUMBER(%s, bool, uint8_t);", place)
	case rs.Unsigned:
		w.line("XL_NUMBER(%s, %s, %[2]s);", place, bits)
	case rs.Signed:
		w.line("XL_NUMBER(%s, %s, %s);", place, bits[1:], bits)
	case rs.Float:
		w.line("XL_FLOAT(%s, %s, %s);", place, map[int]string{4: "float", 8: "double"}[t.Length], bits)
	case rs.Enum:
		w.line("XL_NUMBER(%s, %s, uint32_t);", place, w.cGlobal(t.File, t.Name))
	case rs.Text:
		w.line("XL_TEXT(%s, %d);", place, t.Length)
	case rs.Array, rs.List:
		count := fmt.Sprint(t.Length)
		if t.Kind == rs.List {
			count, place = place+".count", place+".items"
			w.line("XL_NUMBER(%s, uint16_t, uint16_t);", count)
		}
		w.line("XL_STATIC(sizeof %s == %d * sizeof %[1]s[0]);", place, t.Length)
		w.line("for (size_t xl%d = 0; xl%[1]d < %s; xl%[1]d++) {", depth, count)
		w.visit(t.Elem, fmt.Sprintf("%s[xl%d]", place, depth), depth+1)
		w.line("}")
	default:
		w.line("XL_TYPE(%s, %s);\nxl_visit%d(&%[1]s);", place, w.cGlobal(t.File, t.Name), slices.Index(w.types, t))
	}
}

// facts checks the constants.
func (w *cWriter) facts() {
	equal := func(name string, bits uint64) { w.line("XL_CHECK((uint64_t)%s == %#xu);", name, bits) }
	largest := map[*rs.Namespace]int{}
	for _, t := range w.messages() {
		largest[t.File.Namespace] = max(largest[t.File.Namespace], t.Size())
		equal(w.cMacro(t, "WIRE_SIZE"), uint64(t.Size()))
		if t.ID != 0 {
			equal(w.cMacro(t, "EVENT_ID"), uint64(t.ID))
		}
	}
	for _, namespace := range w.Namespaces {
		equal(strings.ToUpper(prefix(namespace))+"_SCHEMA_VERSION", uint64(namespace.Version))
		if size := largest[namespace]; size > 0 {
			equal(strings.ToUpper(prefix(namespace))+"_MAX_WIRE_SIZE", uint64(size))
		}
	}
	for _, t := range w.Types(rs.Enum) {
		for _, value := range t.Members {
			name := w.cMacro(t, value.Name)
			equal(name, uint64(value.Number))
			w.line("XL_CHECK(strcmp(%s(%s), %q) == 0);", w.cGlobal(t.File, t.Name+"_name"), name, t.Arm(uint64(value.Number)).Name)
		}
	}
	for _, file := range w.Files {
		for _, constant := range file.Constants {
			switch name := w.cGlobal(file, rs.UpperSnake(constant.Name)); constant.Type.Kind {
			case rs.Text:
				escaped := strings.ReplaceAll(fmt.Sprintf("% #x", constant.Value.Text), " ", "")
				w.line(`XL_CHECK(strcmp(%s, "%s") == 0);`, name, strings.ReplaceAll(escaped, "0x", `\x`))
			case rs.Float:
				w.line("XL_CHECK(%s == %x);", name, constant.Value.Scalar(constant.Type))
			default:
				equal(name, constant.Value.Bits)
			}
		}
	}
}
