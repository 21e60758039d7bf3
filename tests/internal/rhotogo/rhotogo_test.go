package rhotogo_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/tests/internal/rhotogo"
)

const preamble = `module a.b
struct Pair {
    a: u32
    b: u32[2]
}
struct One { a: u32 }
struct lower { a: u32 }
const LIMIT: u32 = 3
`

func inFunction(statements string) string {
	return preamble + "fn f(n: u32, small: u8, s: string, p: Pair) void {\nvar v: u32 = 0\n" + statements + "\n}\n"
}

func TestRefusals(t *testing.T) {
	if _, err := rhotogo.Translate(map[string]string{"a.rho": inFunction("v = p.b[small as u32] + n")}, "a.rho"); err != nil {
		t.Fatalf("the frame of these cases is refused: %v", err)
	}
	for source, want := range map[string]string{
		"const A: u8 = 1":                           `a.rho:1: expected "module"`,
		"module match.v1":                           "expected a name",
		preamble + `include "b.rho"`:                "there is no file",
		preamble + "import a.c":                     "expected a declaration",
		preamble + "enum E { A = 1 }":               "expected a declaration",
		preamble + "var global: u8 = 1":             "expected a declaration",
		preamble + "const A: u8 = 256":              "overflows",
		preamble + "const A: u32 = -1":              "overflows",
		preamble + "const A: u8 = 0x10":             "cannot read",
		preamble + "const A: u8 = 010":              "cannot read",
		preamble + "const A: f32 = 1e3":             "cannot read",
		preamble + "const A: u8 = 'a'":              "cannot read",
		preamble + `const A: string = "\u00e9"`:     "cannot read",
		preamble + "const LIMIT: u32 = 3":           "redeclared",
		preamble + "const strlen: u32 = 3":          "redeclared",
		preamble + "struct S { a: u8  b: u8 }":      `expected "\n"`,
		preamble + "struct S { type: u8 }":          "expected a name",
		preamble + "struct S { a: u8[2][3] }":       `found "["`,
		preamble + "struct S { t: T }\nstruct T {}": "not declared before",
		preamble + "fn f() { }":                     "expected a name",
		preamble + "fn f() u8 { }":                  "missing return",
		preamble + "fn f(a: u8[2]) void { }":        `found "["`,
		preamble + "fn f(range: u8) void { }":       "a local cannot be named range",
		preamble + "fn f(a: int) void { }":          "undefined",

		inFunction("let long: u8 = 1"):               "a local cannot be named long",
		inFunction("let step: u8 = 1"):               "expected a name",
		inFunction("let x = 1"):                      `expected ":"`,
		inFunction("var x: u8"):                      `expected "="`,
		inFunction("let x: u8 = 1\nx = 2"):           "x is not a var",
		inFunction("p.a = 2"):                        "p is not a var",
		inFunction("for i in 0 { }"):                 "expected a name",
		inFunction("while true { break }"):           "expected a name",
		inFunction("if true { } else if false { }"):  `expected "{"`,
		inFunction("if n { }"):                       "non-boolean",
		inFunction("if !true { }"):                   "cannot read",
		inFunction("if n < LIMIT { }"):               "reads as a struct literal",
		inFunction("v |= 1"):                         "expected an assignment",
		inFunction("v %= 2"):                         "expected an assignment",
		inFunction("v++"):                            "expected an assignment",
		inFunction("v = -n"):                         "expected a value",
		inFunction("v = n\n+ 1"):                     "expected a name",
		inFunction("v = 1 v = 2"):                    "expected the end of the line",
		inFunction("v = small"):                      "a.rho:11: cannot use",
		inFunction("v = n + small"):                  "mismatched types",
		inFunction("v = small << 8"):                 "cannot use",
		inFunction("v = small as u32"):               `found "as"`,
		inFunction("v = p.b[small]"):                 "an index is a u32",
		inFunction("v = p.b[2]"):                     "out of bounds",
		inFunction("v = u32(s[0])"):                  "a string cannot be indexed",
		inFunction("v = len(s)"):                     "undefined",
		inFunction("v = u32(f32_from_bits(n))"):      "only integers convert",
		inFunction("let x: string = string(small)"):  "only integers convert",
		inFunction("if p == p { }"):                  "cannot be compared",
		inFunction("if s < s { }"):                   "strings have no order",
		inFunction("let x: One = One { a: 1 }"):      `expected ","`,
		inFunction("let x: One = One { }"):           "One has 1 fields",
		inFunction("let x: lower = lower { 1 }"):     "expected the end of the line",
		inFunction("let x: bool = n < 1 << 2"):       "must be integer",
		inFunction("let x: u32[2] = [1, 2]"):         "expected a value",
		inFunction("/* only line comments */ v = 1"): "expected a name",
	} {
		_, err := rhotogo.Translate(map[string]string{"a.rho": source}, "a.rho")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %s", strings.TrimPrefix(source, preamble), err, want)
		}
	}
}

func TestNamesThatRhosCompilerCannotTake(t *testing.T) {
	field := func(name string) string {
		return fmt.Sprintf("struct S {\nch1: u8\n%s: u8\n}\nfn f(s: S) u8 { return s.%[1]s }", name)
	}
	structure := func(name string) string {
		return fmt.Sprintf("struct %s {}\nfn f() void { var s: %[1]s }", name)
	}
	for _, c := range []struct {
		source    func(string) string
		good, bad string
	}{
		{field, "step_ type_field _type long_ ch_2 c_h1 Request", "type_ range map default long float uint8_t ch_1 _1 __ __x NULL puts read_file"},
		{structure, "step_ Request_struct Map request", "Request Response_ range type_ long string_ main_ len fmt"},
	} {
		for _, name := range strings.Fields(c.good + " " + c.bad) {
			_, err := rhotogo.Translate(map[string]string{"a.rho": "module a\n" + c.source(name)}, "a.rho")
			if refused := err != nil && strings.HasPrefix(err.Error(), "as Rho's compiler"); refused == slices.Contains(strings.Fields(c.good), name) {
				t.Errorf("%s\ngave %v", c.source(name), err)
			}
		}
	}
}

func TestMeaning(t *testing.T) {
	// Each is true in Rho. The first seven are false, or do not compile, with the precedence of C, of Go, or of both.
	claims := []string{
		"(1 << two + 1) == 8",
		"(1 | two << 2) == 12",
		"(two | 1 + 1) == 4",
		"(two ^ 6 - 1) == 3",
		"(1 + two & 2) == 3",
		"(3 & two * 2) == 0",
		"(two | 1 ^ 3) == 0",
		"two & 1 == 0",
		"true || false && false",
		"1 < two == true",
		"7 - two - 1 == 4",
		"two +\n 1 == 3",
		"u8(two + 257) == 3",
		"u8(two) - 3 == 255",
		"u32(i32(two) - 3) == 4294967295",
		"u8(two) << 7 == 0",
		`strlen("\xe9") == 2`,
		`"é" == "\xe9"`,
		`strlen(str_from_byte(233)) == 1`,
		`str_at("a", 1) == 0`,
		`str_slice("abc", 1, 4294967295) + str_slice("abc", 4, 1) == "bc"`,
		"f32_to_bits(1.5) == 1069547520",
		"f64_from_bits(4609434218613702656) == 1.5",
		"copy_is_separate(One { 5 })",
	}
	source := `module claims
include "types.rho"
include "types.rho"
fn copy_is_separate(one: One) bool {
    var other: One = one; other.a *= 2
    var pair: Pair
    while pair.a < 2 { pair.b[pair.a] = other.a; pair.a += 1 }
    if pair.b[1] == 10 { return one.a == 5 } else { return false }
}
`
	calls := ""
	for i, claim := range claims {
		source += fmt.Sprintf("fn claim%d(two: u32) bool { return %s }\n", i, claim)
		calls += fmt.Sprintf("fmt.Println(R_claim%d(2))\n", i)
	}
	output := rhotogo.Run(t, map[string]string{"types.rho": preamble, "claims.rho": source}, "claims.rho",
		"package main\nimport \"fmt\"\nfunc main() {\n"+calls+"}\n")
	results := strings.Fields(output)
	for i, claim := range claims {
		if results[i] != "true" {
			t.Errorf("%s is false", claim)
		}
	}
}
