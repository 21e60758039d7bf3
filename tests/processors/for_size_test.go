package processors_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// extremes returns a schema with the deepest nesting, the longest numbers that a table can hold, and
// constants that are spelt as the words of the walker and its tables are.
func extremes() string {
	schema := `namespace extremes.v255
		type Line = string[3]
		type Bytes = u8[<=3]
		type Lines = Line[<=2]
		type Page = u16[65535]
		message Level0 { on: bool }
		message Parts { lines: Line[2]  lists: Bytes[<=2]  some: Lines?  pages: Lines[2]  bools: bool[<=3]  extensions { more: Lines  last: Level0 } }
		message Longest { items: Level0[<=65535]  text: string[65535]  reserved 65535  pages: Page[9]  last: Bytes }
		message Choices { of: Choice[<=3] }
		union Choice { last: Line = 0xFFFFFFFF  far: Bytes = 0x10000  reserved 40`
	for i := 1; i <= 20; i++ {
		schema += fmt.Sprintf(" arm%[1]d: Level%[1]d = %[2]d", i, 21-i)
	}
	schema += "}\n"
	for i := 1; i < 64; i++ {
		schema += fmt.Sprintf("message Level%d { inner: Level%d }\n", i, i-1)
	}
	for i, word := range strings.Fields("n op table next code level levels step pass root type member before after width used slots source target") {
		schema += fmt.Sprintf("const WORD%d: u8 = 1 @c_name(%q)\n", i, word)
	}
	return schema
}

// TestC and the cross-language test look at values. This looks at every byte of the struct, and at structs that cannot be written.
func TestSizeAndSpeedAgreeOnDamage(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	testenv.WriteFiles(t, w.dir, map[string]string{"schema/extremes.rho": extremes()})
	for _, c := range []struct{ schema, layout, fill string }{
		{"known", "packed", "0xAA"}, {"pump", "packed", "0xAA"}, {"extremes", "packed", "0xAA"}, {"extremes", "aligned", "0"},
	} {
		name, schema := c.schema+"_"+c.layout, "schema/"+c.schema+".rho"
		t.Run(name, func(t *testing.T) {
			w.generate(t, "--out", name+"/speed", "--c-layout", c.layout, schema)
			w.generate(t, "--out", name+"/size", "--c-layout", c.layout, "--c-optimize=size", "--c-prefix=Small", schema)
			sources := w.writeMessagesHeader(t, name)
			sanitized := processor{c: "gcc -fsanitize=address,undefined -fno-sanitize-recover=all"}
			t.Log(sanitized.linkAndRun(t, w, append(sources, "-I"+name, "-DFILL="+c.fill, "-Wno-deprecated-declarations", "c/same.c")...))
		})
	}
}

// writeMessagesHeader writes what same.c includes, and returns the sources of the codecs.
func (w workspace) writeMessagesHeader(t *testing.T, folder string) []string {
	var sources []string
	for _, pattern := range []string{"*/protocol.c", "*/*/*/protocol.c"} {
		found, _ := filepath.Glob(filepath.Join(w.dir, folder, pattern))
		sources = append(sources, found...)
	}
	var includes, messages string
	for _, source := range sources {
		header := strings.TrimSuffix(source, "c") + "h"
		text, err := os.ReadFile(header)
		if err != nil {
			t.Fatal(err)
		}
		includes += fmt.Sprintf("#include %q\n", header)
		for _, constant := range regexp.MustCompile(`(?m)^#define ([a-z]+_?) `).FindAllStringSubmatch(string(text), -1) {
			includes += "#undef " + constant[1] + "\n"
		}
		for _, message := range regexp.MustCompile(`\} Small(\w+);\n\n#define (\w+_WIRE_SIZE)`).FindAllStringSubmatch(string(text), -1) {
			messages += fmt.Sprintf(" X(%s, %s)", message[1], message[2])
		}
	}
	testenv.WriteFiles(t, w.dir, map[string]string{folder + "/messages.h": includes + "#define MESSAGES(X)" + messages + "\n"})
	return sources
}

func TestTheWalkerRunsHoweverItIsBuilt(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	testenv.WriteFiles(t, w.dir, map[string]string{"c/answers.h": answersHeader(t)})
	w.run(t, w.rho, "protocol", "runtime", "--out=.")
	w.generate(t, "--c-optimize=size", "--out=size", "schema")
	for name, p := range map[string]processor{
		"with link-time optimisation": {c: m0.c + " -flto -ffreestanding", link: m0.link, run: m0.run},
		"with no weak symbols":        {c: "gcc -U__ELF__ -Wcast-qual -Wmissing-prototypes -Wundef", link: "c/hosted.c"},
	} {
		t.Run(name, func(t *testing.T) { testKnownAnswers(t, w, p, "size", "-O3", false) })
	}
	// Some builds give every source to the C++ compiler.
	w.run(t, processors["gcc"].compile(true, "-fsyntax-only", "size/pump/v4/protocol.c")...)
}

func TestTablesTakeNoRAMOnAVR(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.generate(t, "--c-optimize=size", "--out=size", "schema/known.rho")
	w.run(t, avr.compile(false, "-Os", "-ffunction-sections", "-fdata-sections", "-nostartfiles", "-o", "codec.elf",
		"-Wl,--gc-sections,-e,known_v2_Route_serialize", "size/known/v2/protocol.c")...)
	symbols := w.run(t, "avr-nm", "codec.elf")
	// Addresses of RAM begin at 0x800000.
	if !regexp.MustCompile(`(?m)^0000.* rho_table_for_known_v2_Command_`).MatchString(symbols) || regexp.MustCompile(`(?m)^008.* rho_|_Block_`).MatchString(symbols) {
		t.Errorf("the tables that Route needs, and no others, should be in flash:\n%s", symbols)
	}
}
