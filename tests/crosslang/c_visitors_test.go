package crosslang_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
)

const (
	cMemberWords = `const register class namespace errno linux unix int default new this template operator bool true NULL EOF stdin
		signed union enum struct if for while return uint8_t asm and not inline restrict void`
	cGlobalWords = `FILE time main std strlen value out i in length fields BUFSIZ INT_MAX INT8_MAX INT8_MIN SEEK_SET EXIT_SUCCESS`
)

func (s *sample) cGlobal(file *rs.File, name string) string {
	return escape(s.cPrefixes[file.Namespace]+name, cMemberWords, cGlobalWords)
}

// cName spells a type, or with a suffix one of its functions.
func (s *sample) cName(t *rs.Type, suffix string) string {
	return s.cGlobal(t.File, cmp.Or(t.CName, t.Name)+suffix)
}

func (s *sample) cMacro(t *rs.Type, suffix string) string {
	return s.cGlobal(t.File, rs.UpperSnake(cmp.Or(t.CName, t.Name))+"_"+rs.UpperSnake(suffix))
}

func cMember(member rs.Member) string { return cmp.Or(member.CName, escape(member.Name, cMemberWords)) }

// cVisitors returns a file with a function for each message and union, which sets or gets its every field.
func (s *sample) cVisitors(firstIndex int) string {
	w := cWriter{sample: s, types: s.Types(rs.Message, rs.Union)}
	w.line("%s#include \"driver.h\"", s.cIncludes("protocol.h"))
	// Only what follows may use a deprecated name without a word.
	w.line(`#pragma GCC diagnostic ignored "-Wdeprecated-declarations"`)
	for i, t := range w.types {
		w.line("__attribute__((unused)) static void xl_visit%d(void *xl_any) {\n%s *xl = xl_any;\n(void)xl;", i, s.cName(t, ""))
		if t.Kind == rs.Union {
			w.line("XL_NUMBER(xl->tag, %s, uint32_t);", s.cName(t, "Tag"))
		}
		known, unknown := "xl->tag == 0", "unknown"
		for _, member := range t.Members {
			if name := cMember(member); t.Kind == rs.Message {
				w.visit(member.Type, "xl->"+name, 0)
			} else {
				held := "xl->tag == " + s.cMacro(t, "TAG_"+rs.UpperSnake(member.Name))
				known, unknown = known+" || "+held, escape(unknown, name)
				w.line("if (%s) {", held)
				w.visit(member.Type, "xl->as."+name, 0)
				w.line("}")
			}
		}
		if t.IsOpen() {
			w.line("if (!(%s)) {\nXL_BYTES(xl->as.%s, %d);\n}", known, unknown, t.Room())
		}
		w.line("}")
	}
	for i, t := range s.messages() {
		w.line("XL_MESSAGE(%d, %s, xl_visit%d, %s, %s, %s)", firstIndex+i, s.cName(t, ""), slices.Index(w.types, t),
			s.cName(t, "_serialize"), s.cName(t, "_deserialize"), s.cMacro(t, "WIRE_SIZE"))
		if t.HasDefaults() {
			w.line("XL_DEFAULTS(%d, %s)", firstIndex+i, s.cName(t, "_init"))
		}
		if t.HasRanges() {
			w.line("XL_RANGES(%d, %s, %s)", firstIndex+i, s.cName(t, "_validate"), s.cName(t, "_invalid_field"))
		}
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
		w.line("XL_STATIC(sizeof %s == %d);\nXL_NUMBER(%[1]s, %[3]s, %s);", place, t.Size(), w.cName(t, ""), bits)
	case rs.Option:
		w.line("XL_NUMBER(%s.present, bool, uint8_t);\nif (%[1]s.present) {", place)
		w.visit(t.Elem, place+".value", depth)
		w.line("}")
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
		w.line("XL_TYPE(%s, %s);\nxl_visit%d(&%[1]s);", place, w.cName(t, ""), slices.Index(w.types, t))
	}
}

// facts checks the constants.
func (w *cWriter) facts() {
	equal := func(name string, bits uint64) { w.line("XL_CHECK((uint64_t)%s == %#xu);", name, bits) }
	largest := map[*rs.Namespace]int{}
	for _, t := range w.messages() {
		largest[t.File.Namespace] = max(largest[t.File.Namespace], t.Size())
		equal(w.cMacro(t, "WIRE_SIZE"), uint64(t.Size()))
		if t.Extensible {
			equal(w.cMacro(t, "MIN_WIRE_SIZE"), uint64(t.MinSize()))
		}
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
			name := cmp.Or(value.CName, w.cMacro(t, value.Name))
			equal(name, uint64(value.Number))
			w.line("XL_CHECK(strcmp(%s(%s), %q) == 0);", w.cName(t, "_name"), name, t.Arm(uint64(value.Number)).Name)
		}
	}
	for _, file := range w.Files {
		for _, constant := range file.Constants {
			switch name := cmp.Or(constant.CName, w.cGlobal(file, rs.UpperSnake(constant.Name))); constant.Type.Kind {
			case rs.Text:
				escaped := strings.ReplaceAll(fmt.Sprintf("% #x", constant.Value.Text), " ", "")
				claim := fmt.Sprintf(`XL_CHECK(strcmp(%s, "%s") == 0);`, name, strings.ReplaceAll(escaped, "0x", `\x`))
				if constant.Deprecated != "" {
					// Under GCC's -Werror, nothing lets a program use it.
					claim = "#ifdef __clang__\n" + claim + "\n#endif"
				}
				w.line("%s", claim)
			case rs.Float:
				w.line("XL_CHECK(%s == %x);", name, constant.Value.Scalar(constant.Type))
			default:
				equal(name, constant.Value.Bits)
			}
		}
	}
}
