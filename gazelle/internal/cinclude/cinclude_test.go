package cinclude_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/gazelle/internal/cinclude"
)

var cases = []struct{ source, want string }{
	{"#include \"a.h\"\n#include <b/c.h>", "1:a.h 2:b/c.h"},
	{"\uFEFF#include \"a.h\"\r\n\r\n#include \"b.h\"\r#include \"c.h\"", "1:a.h 3:b.h 4:c.h"},
	{" \t# \tinclude\"a.h\" // why\n#include_next <b.h>\n#import \"c.h\"\n", "1:a.h 2:b.h 3:c.h"},
	{"// #include \"a.h\"\n/*\n#include \"b.h\"\n*/ # /* x */ include /* y\n */ \"c.h\"\n", "4:c.h"},
	{"int x; /*\n*/ #include \"a.h\"\n", ""},
	{"/*/\n#include \"a.h\"\n", ""},
	{"#inc\\\nlude \\ \r\n \"a\\\n.h\"\n\\\n#include \"b.h\"\n", "1:a.h 6:b.h"},
	{"// goes on \\\n#include \"a.h\"\n#define X \\\n#include \"b.h\"\n#include \"c.h\"", "5:c.h"},
	{"s = \"\\\"/*\"; c = '\"'; t = \"\\\\\"; // /*\n#include \"a.h\"\n", "2:a.h"},
	{"#error don't\n#include \"a.h\"\n", "2:a.h"},
	{"n = 1'000; /*\n#include \"a.h\"\n*/\n#include \"b.h\"\n", "4:b.h"},
	{"s = R\"x(\n)\"\n#include \"a.h\"\n)x\";\n#include \"b.h\"\n", "5:b.h"},
	{"#include <a//b.h>\n#include <c/*.h>\n#include \"d.h\"\n", "1:a//b.h 2:c/*.h 3:d.h"},
	{"#if 0 // off\n#ifdef X\n#else\n#include \"a.h\"\n#endif\n#include \"b.h\"\n#else\n#include \"c.h\"\n#endif\n", "8:c.h"},
	{"#if 0 || X\n#include \"a.h\"\n#else\n#include \"b.h\"\n#endif\n", "2:a.h 4:b.h"},
	{"#include HEADER\n", "1:"},
	{"#include \"open\n#include\n#include \"\"\n#included \"a.h\"\n#include", ""},
}

func TestScan(t *testing.T) {
	for _, c := range cases {
		var got []string
		for _, include := range cinclude.Scan([]byte(c.source)) {
			got = append(got, fmt.Sprintf("%d:%s", include.Line, include.Path))
		}
		if got := strings.Join(got, " "); got != c.want {
			t.Errorf("%q: got %q, want %q", c.source, got, c.want)
		}
	}
}

// FuzzScan wants each include on a line that has a "#", and the same ones however the file is saved.
func FuzzScan(f *testing.F) {
	for _, c := range cases {
		f.Add(c.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		got := cinclude.Scan([]byte(source))
		lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source), "\n")
		last := 0
		for _, include := range got {
			if include.Line <= last || include.Line > len(lines) || !strings.Contains(lines[include.Line-1], "#") || strings.Contains(include.Path, "\n") {
				t.Fatalf("%+v is not a line of the file", include)
			}
			last = include.Line
		}
		onWindows := "\uFEFF" + strings.TrimPrefix(strings.Join(lines, "\r\n"), "\uFEFF")
		if again := cinclude.Scan([]byte(onWindows)); !slices.Equal(got, again) {
			t.Errorf("got %v, but %v once saved on Windows", got, again)
		}
	})
}
