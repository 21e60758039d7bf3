package compat_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/compat"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
)

const spare = `
enum Mode: u8 { IDLE = 0 RUN = 1 } flags Faults: u8 { DRY = 1 HOT = 2 }
message Point { x: u8 = 3 } union Either { a: u8 = 1 } message Duty { percent: u8 @range(1, 100) }
`

// bodies is a table of edits to the body of one message, each as "before => after".
type bodies map[string]string

// run makes each edit in every kind of place that a message can have, of those given.
func (edits bodies) run(t *testing.T, places ...string) {
	cases := verdicts{}
	for edit, want := range edits {
		before, after, _ := strings.Cut(edit, "=>")
		for i, place := range places {
			cases[fmt.Sprint(edit, " ", i)] = struct{ before, after, want string }{fmt.Sprintf(place, before) + spare, fmt.Sprintf(place, after) + spare, want}
		}
	}
	cases.run(t)
}

var (
	alone  = []string{"message M { %s }", "message M @id(5) { %s }", "rpc Go { request { %s } }", "service S { rpc Go { error { %s } } }"}
	nested = []string{
		"message M { %s } message Outer { m: M  last: u8 }",
		"message M { %s } message Outer { m: M?  last: u8 }",
		"message M { %s } message Outer { extensions { m: M[<=2] } }",
		"message M { %s } union U { m: M = 1  reserved 64 } message Outer { u: U[2] }",
		"message M { %s } service S { attribute m: M }",
	}
	anywhere = append(nested[:len(nested):len(nested)], alone...)
)

func TestFieldsInReservedBytes(t *testing.T) {
	edits := bodies{
		"a: u8 reserved 4 z: u8 => a: u8 n: u32 z: u8":                        passes,
		"reserved 4 z: u8 => reserved 1 n: u8 m: u8 reserved 1 z: u8":         passes,
		"reserved 1 reserved 1 => n: u16":                                     passes,
		"reserved 2 => reserved 1 reserved 1":                                 passes,
		"reserved 1 z: u8 => n: u8 last: u8":                                  breaksSource,
		"a: u8 reserved 4 z: u8 => a: u8 n: u16 reserved 4 z: u8":             "write `reserved 2` in place of `reserved 4`",
		"a: u8 reserved 4 z: u8 => a: u8 n: u16 z: u8":                        "moved from offset 6 to offset 4, as the reserved bytes",
		"a: u8 reserved 2 => reserved 1 a: u8 reserved 1":                     "moved from offset 1 to offset 2",
		"a: u8 reserved 1 => n: u8 a: u8":                                     "was added at offset 1",
		"reserved 4 => n: u16 reserved 4":                                     "reserved bytes at the end",
		"reserved 4 => n: u32 reserved 4":                                     "remove `reserved 4`",
		"reserved 4 => n: u8":                                                 "with `reserved 3`",
		"reserved 4 => n: u16":                                                "reserved bytes at the end",
		"a: u8 => a: u8 reserved 1":                                           "reserved bytes at the end",
		"a: u8 reserved 1 => a: u8":                                           "reserved bytes at the end",
		"reserved 4 => n: u64":                                                "was added",
		"a: u8 => reserved 1":                                                 "was removed",
		"a: u8 reserved 1 => a: u16":                                          "changed from u8",
		"reserved 1 a: u8 => a: u8?":                                          "changed from u8",
		"reserved 1 a: u8 reserved 1 => n: u16 reserved 1":                    "was removed",
		"reserved 1 => n: u8 = 1":                                             `the default of "n" is 1`,
		"reserved 1 => n: bool = true":                                        "default",
		"reserved 1 => n: Mode = RUN":                                         "default",
		"reserved 1 => n: Faults = DRY|HOT":                                   "is 3",
		`reserved 2 => n: string[2] = "0"`:                                    "default",
		"reserved 4 => n: f32 = 1e-40":                                        "default",
		"reserved 1 => n: u8 @range(1, 9)":                                    "0 is outside the @range(1, 9)",
		"reserved 8 => n: f32[2] @range(-2, -0.5)":                            "0 is outside",
		"reserved 8 => n: u64 @range(0x8000000000000000, 0xFFFFFFFFFFFFFFFF)": "0 is outside",
		"reserved 2 => n: Duty":                                               "begins with the version byte 1",
		"reserved 4 => n: Point[2]":                                           "version byte",
	}
	for field, size := range map[string]int{
		"u8 = 0": 1, "bool = false": 1, "Mode = IDLE": 1, "Faults": 1, `string[2] = ""`: 2, "f32 = -0.0": 4, "i8 @range(-1, 0)": 1,
		"u8? @range(1, 9)": 2, "u8[<=1] @range(1, 9)": 3, "Point?": 3, "Point[<=2]": 6, "Either": 5, "Either[2]": 10,
	} {
		edits[fmt.Sprintf("reserved %d => n: %s", size, field)] = passes
	}
	edits.run(t, anywhere...)
	bodies{"reserved 2 => n: Point": `the default of "x" is 3`, "reserved 2 => n: Duty": "0 is outside", "reserved 1 => n: Empty": passes}.
		run(t, "namespace zero.v0\nmessage Empty {} message M { %s }")
}

func TestAnEnumWithNoZeroInReservedBytesWarns(t *testing.T) {
	for values, want := range map[string]int{"ON = 1": 1, "OFF = 0": 0} {
		var warnings diag.List
		err := compat.Check("old.json", descriptor.Of(load(t, "message M { reserved 1 }")), load(t, "enum E: u8 { "+values+" } message M { e: E }"),
			compat.Options{Warn: func(list diag.List) { warnings = list }})
		if err != nil || len(warnings) != want {
			t.Errorf("with %s, got %v and the warnings %v", values, err, warnings)
		}
	}
}

func TestExtensions(t *testing.T) {
	growth := []string{
		"a: u8 => a: u8 extensions { e: u8 = 7 @range(1, 9) }",
		"extensions { e: u8 } => extensions { e: u8 f: Point g: u8? }",
		"reserved 2 extensions {} => n: u8 reserved 1 extensions { e: u8 }",
		"reserved 1 => extensions { n: u8 e: u8 = 1 }",
	}
	for _, edit := range growth {
		bodies{edit: passes}.run(t, alone...)
		bodies{edit: `breaks; a nested message grows only into "reserved" bytes`}.run(t, nested...)
	}
	bodies{
		"a: u8 => a: u8 extensions {}":                             passes,
		"a: u8 extensions {} => a: u8":                             breaksSource,
		"extensions { e: u8 } => extensions { renamed: u8 }":       breaksSource,
		"extensions { e: u8 } => extensions { n: u8 e: u8 }":       "before an older field",
		"extensions { e: u8 } => n: u8 extensions { e: u8 }":       "was added",
		"extensions { e: u8 f: u8 } => extensions { e: u8 }":       "was removed",
		"extensions { e: u8 } => ":                                 "was removed",
		"extensions { e: u8 f: u8 } => extensions { f: u8 e: u8 }": "moved from offset",
		"extensions { e: u8 } => e: u8 extensions {}":              "moved out of the extensions block",
		"a: u8 => extensions { a: u8 }":                            "moved into the extensions block",
		"extensions { e: u8 } => extensions { e: u8? }":            "changed from u8 at",
		"extensions { e: u8 } => extensions { e: u16 }":            "changed from u8 at",
		"extensions { e: u8 } => reserved 1 extensions { e: u8 }":  "moved from offset 1 to offset 2",
		"reserved 4 => extensions { n: u16 m: u32 }":               "reserved bytes at the end",
		"reserved 1 => extensions { n: u8 = 1 }":                   "older writers fill them with zeros",
		"reserved 2 => extensions { n: u8 }":                       "reserved bytes at the end",
	}.run(t, anywhere...)
	const grown = "message M { a: u8 extensions { e: u8 } } "
	verdicts{
		"a new holder":               {"message M { a: u8 }", grown + "message Outer { m: M }", passes},
		"the holder is named":        {"message M { a: u8 } message Outer { m: M }", grown + "message Outer { m: M }", `field "m" of Outer holds M, which gained the extension "e" (size 2, now 3)`},
		"the holder keeps a copy":    {"message M { a: u8 } message Outer { m: M }", grown + "message Old { a: u8 } message Outer { m: Old }", breaksSource},
		"the holder takes a copy":    {"message Old { a: u8 } message Outer { m: Old }", grown + "message Old { a: u8 } message Outer { m: M }", "changed from Old"},
		"renamed as it grows":        {"message Old { a: u8 }", grown, breaksSource},
		"renamed under its id":       {"message Old @id(1) { a: u8 }", "message M @id(1) { a: u8 extensions { e: u8 } }", breaksSource},
		"a request that one holds":   {"rpc Go {} message Log { r: GoRequest }", "rpc Go { request { extensions { e: u8 } } } message Log { r: GoRequest }", "so Log breaks"},
		"reserved bytes make amends": {"message M { a: u8 } message Outer { m: M reserved 1 }", grown + "message Outer { m: M }", "so Outer breaks"},
	}.run(t)
}

func TestDefaults(t *testing.T) {
	const meaning = "the bytes are the same and their meaning is not"
	bodies{
		"a: u8 => a: u8 = 1":                                                                           passes,
		"a: f32 = 1 => a: f32 = 1.0":                                                                   passes,
		"a: Faults = DRY|HOT => a: Faults = 3":                                                         passes,
		"a: u8 = 1 => a: u8 = 2":                                                                       breaksSource,
		"a: u8 = 0 => a: u8":                                                                           breaksSource,
		`a: string[2] = "a" => a: string[2] = "b"`:                                                     breaksSource,
		"extensions { e: u8 } => extensions { e: u8 = 0 }":                                             passes,
		"extensions { e: u8 = 0 } => extensions { e: u8 }":                                             breaksSource,
		"extensions { e: u8 = 1 } => extensions { e: Mode = 1 }":                                       breaksSource,
		"extensions { e: u8 } => extensions { e: u8 = 1 }":                                             meaning,
		"extensions { e: bool = true } => extensions { e: bool }":                                      meaning,
		"extensions { e: u8 = 1 } => extensions { f: u8 = 2 }":                                         meaning,
		"extensions { e: u64 = 18446744073709551615 } => extensions { e: u64 = 18446744073709551614 }": meaning,
	}.run(t, anywhere...)
	edits := func(want string) bodies { return bodies{"a: u8 = 1 => a: u8 = 2": want, "a: u8 = 1 => a: u8": want} }
	inherited := []string{
		"message M { %s } message Outer { extensions { m: M } }",
		"message M { %s } message Mid { m: M[2] } rpc Go { response { extensions { mid: Mid[2] } } }",
	}
	edits(`field "a" of M changed its default from 1`).run(t, inherited...)
	bodies{"a: u8 => a: u8 = 1": meaning, "a: u8 => a: u8 = 0": passes}.run(t, inherited...)
	edits(breaksSource).run(t, "message M { %s } union U { m: M = 1 } message Outer { m: M extensions { o: M? l: M[<=1] u: U } }")
	bodies{"1 => 2": meaning}.run(t,
		"const N: u8 = %s\nmessage M { extensions { e: u8 = N } }",
		"const N: u8 = %s\nmessage M { a: Mode = N } message Outer { extensions { m: M } }")
	bodies{"A => B": meaning}.run(t, "message A { x: u8 = 1 } message B { x: u8 = 2 } message M { extensions { e: %s } }")
	if breaks := check(t, fmt.Sprintf(inherited[0], "a: u8 = 1"), fmt.Sprintf(inherited[0], "a: u8 = 2"), false); len(breaks) != 1 {
		t.Errorf("one change gave %v", breaks)
	}
}

func TestAnnotations(t *testing.T) {
	edits := bodies{
		` => @unit("m")`:                  passes,
		`@unit("m") => @unit("mm")`:       `changed its unit from "m" to "mm"`,
		`@unit("m") => `:                  breaksSource,
		" => @range(0, 9)":                breaksSource,
		"@range(1, 9) => @range(0, 10)":   passes,
		"@range(1, 9) => ":                passes,
		"@range(1, 9) => @range(2, 10)":   breaksSource,
		"@range(1, 9) => @range(0, 8)":    breaksSource,
		"@range(9, 99) => @range(9, 100)": passes,
		` => @deprecated("old")`:          passes,
		`@deprecated("old") => `:          passes,
	}
	edits.run(t, "message M { a: u8 %s }", "message M { a: f32[<=2]? %s }", "union U { a: i64[2] = 1 %s }",
		"type A = u64 %s\nmessage M { a: A }", "service S { attribute a: f64 %s }")
	bodies{
		"0, 0xFFFFFFFFFFFFFFFF => 0, 0xFFFFFFFFFFFFFFFE": breaksSource,
		"0, 0x7FFFFFFFFFFFFFFF => 0, 0x8000000000000000": passes,
		"0, 0x8000000000000000 => 0, 0x7FFFFFFFFFFFFFFF": breaksSource,
	}.run(t, "message M { a: u64 @range(%s) }")
	bodies{`a: u8 @unit("m") => b: u8 @unit("s")`: "changed its unit", `a: u8 @unit("m") @range(0, 1) => a: Mode`: breaksSource}.run(t, anywhere...)
	bodies{`@unit("s") => @unit("ms")`: breaksSource, ` => @unit("s")`: passes}.run(t, "const N: u8 = 1 %s\nmessage M {}")
	bodies{` => @c_name("x")`: breaksSource, `@c_name("x") => @c_name("y")`: breaksSource, `@c_name("x") => `: breaksSource, ` => @deprecated("old")`: passes}.run(t,
		"message M { a: u8 %s }", "message M %s {}", "union U %s { a: u8 = 1 }", "union U { a: u8 = 1 %s }",
		"enum E: u8 %s { A = 1 }", "enum E { A = 1 %s }", "const N: u8 = 1 %s\nmessage M {}")
}

func TestOpenUnions(t *testing.T) {
	bodies{
		"a: u8 = 1 reserved 4 => a: u8 = 1 b: u32 = 2 p: Point = 3 reserved 4": passes,
		"a: u64 = 1 reserved 1 => a: u64 = 1 b: f64 = 2 reserved 8":            passes,
		"a: u8 = 1 reserved 4 => a: u8 = 1 b: u32 = 2 reserved 1":              passes,
		"a: u8 = 1 reserved 4 => a: u8 = 1 b: u64 = 2 reserved 4":              "it has 8 bytes, and the union has room for 4",
		"a: u8 = 1 reserved 4 => a: u8 = 1 b: u8 = 2 reserved 3":               `it stays "reserved 4"`,
		"a: u8 = 1 reserved 4 => a: u8 = 1 reserved 5":                         "the room of union U changed",
		"a: u8 = 1 reserved 4 => a: u8 = 1 b: u32 = 2":                         "was closed",
		"a: u32 = 1 => a: u32 = 1 reserved 4":                                  "was opened",
		"a: u32 = 1 => a: u32 = 1 b: u8 = 2 reserved 4":                        "older readers refuse its tag",
		"a: u8 = 1 b: u8 = 2 reserved 4 => a: u8 = 1 reserved 4":               "was removed",
		"a: u8 = 1 reserved 4 => a: u16 = 1 reserved 4":                        "changed from u8",
		"a: u8 = 1 reserved 4 => a: u8 = 2 b: u8 = 1 reserved 4":               "moved from tag 1",
	}.run(t, "union U { %s }", "union U { %s } message M { u: U[<=2] z: u8 }")
}

func TestEnumTypes(t *testing.T) {
	bodies{
		"flags E: u8 { A = 1 } => flags E: u8 { A = 1 B = 0x80 }":                            passes,
		"enum E: u64 { A = 1 } => enum E: u64 { A = 1 B = 0xFFFFFFFFFFFFFFFF }":              passes,
		"enum E: u32 { A = 1 } => enum E: u32 { A = 1 B = 0xFFFFFFFF }":                      passes,
		"enum E { A = 1 } => enum E: i32 { A = 1 }":                                          breaksSource,
		"enum E: i32 { A = 1 } => enum E { A = 1 }":                                          breaksSource,
		"enum E { A = 0xFFFFFFFF } => enum E: u32 { A = 0xFFFFFFFF }":                        breaksSource,
		"enum E: u8 { A = 1 } => flags E: u8 { A = 1 }":                                      breaksSource,
		"flags E: u8 { A = 1 } => enum E: u8 { A = 1 }":                                      breaksSource,
		"type E = u16\n => flags E: u16 { A = 1 }":                                           breaksSource,
		"type E = i8\n => enum E: i8 { A = 1 }":                                              breaksSource,
		"enum E: u64 { A = 1 } => type E = u64\n":                                            breaksSource,
		"type E = i8\n => enum E: u8 { A = 1 }":                                              "changed from i8",
		"type E = i32\n => enum E: i16 { A = 1 }":                                            "changed from i32",
		"enum E { A = 1 } => enum E: u8 { A = 1 }":                                           "the type of E changed from i32 to u8",
		"enum E { A = 1 } => enum E: u32 { A = 1 }":                                          "changed from i32 to u32",
		"enum E: i32 { A = 1 } => enum E { A = 1 B = 0xFFFFFFFF }":                           "changed from i32 to u32",
		"flags E: u8 { A = 1 } => flags E: u16 { A = 1 }":                                    "changed from u8 to u16",
		"flags E: u8 { A = 1 B = 2 } => flags E: u8 { A = 1 }":                               "was removed",
		"flags E: u64 { A = 0x8000000000000000 } => flags E: u64 { A = 0x8000000000000001 }": "from 9223372036854775808 to 9223372036854775809",
	}.run(t, "%s message M { e: E }", "%s message M { e: E[<=2]? reserved 1 }", "%s union U { e: E = 1 reserved 8 }")
}

func TestIDsAndGrowth(t *testing.T) {
	const why = "no one size to be told apart by"
	verdicts{
		"an id moves to @id":      {"message A {} message B {} enum MessageId { A = 1 B = 2 }", "message A @id(1) {} message B {} enum MessageId { B = 2 }", breaksSource},
		"all ids move to @id":     {rpcs("a.v1", map[string]uint32{"Go": 7}), "namespace a.v1\nrpc Go @id(7) {}", breaksSource},
		"a retired id is dropped": {"message A {} enum MessageId { A = 1 GONE = 2 }", "message A @id(1) {}", "enum MessageId was removed"},
		"ids that travel":         {"message A { id: MessageId } enum MessageId { A = 1 B = 2 }", "message A @id(1) { id: MessageId } enum MessageId { B = 2 }", "was removed"},
		"an id moves and changes": {"message A {} enum MessageId { A = 1 }", "message A @id(2) {}", "changed from 1"},
		"a derived id is pinned":  {"namespace a.v1\nrpc Go {}", fmt.Sprintf("namespace a.v1\nrpc Go @id(%d) {}", derivedID("a.Go")), passes},
		"a first @id":             {"message A {}", "message A @id(1) {}", passes},
		"shared with one that may grow": {
			"message A { x: u16 extensions {} } enum MessageId { A = 1 }", "message A { x: u16 } message B {} enum MessageId { A = 1 B = 1 }", why},
		"one that grows takes an id": {
			"message A {} message Z { z: u8 } enum MessageId { A = 1 Z = 1 }", "message B @id(1) { x: u32 extensions { y: u8 } }", why},
		"one that shared its id grows": {
			"message A {} message Z { z: u8 } enum MessageId { A = 1 Z = 1 }",
			"message A { extensions { y: u8 } } message Z { z: u8 } enum MessageId { A = 1 Z = 2 }", "by their exact sizes"},
	}.run(t)
}

// TestAdviceForANewField follows the advice, and requires that the result pass.
func TestAdviceForANewField(t *testing.T) {
	const held = "\nmessage Outer { m: M }"
	for _, c := range []struct{ before, field, rest, want, after string }{
		{"a: u8", "hot: bool", "", "end the message with `extensions { hot: bool }`", "a: u8 extensions { %s }"},
		{"a: u8", `n: Name[<=N] @deprecated("%d")`, "", "`extensions { n: Name[<=N] @deprecated(\"%d\") }`", "a: u8 extensions { %s }"},
		{"a: u8", "f: Faults = DRY | HOT", "", "`extensions { f: Faults = DRY|HOT }`", "a: u8 extensions { %s }"},
		{"a: u8", "n: u8 @range(1, N)", "", "`extensions { n: u8? @range(1, N) }`", "a: u8 extensions { %s }"},
		{"a: u8", "d: Duty", "", "`extensions { d: Duty? }`", "a: u8 extensions { %s }"},
		{"a: u8 extensions { e: u8 }", "n: u8 = 1", "", "write `n: u8 = 1` at the end of the extensions block", "a: u8 extensions { e: u8 %s }"},
		{"a: u8 reserved 4", "n: u8", held, "write `n: u8  reserved 3` in place of the `reserved 4` at offset 2", "a: u8 %s"},
		{"a: u8 reserved 4", "n: u32", held, "write `n: u32` in place of", "a: u8 %s"},
		{"a: u8 reserved 4", "p: Point", held, "write `p: Point?  reserved 1` in place of", "a: u8 %s"},
		{"a: u8 reserved 4", "n: u8 = 1", "", "`extensions { n: u8 = 1 }`", "a: u8 reserved 4 extensions { %s }"},
		{"a: u8 reserved 4", "n: u64", held, "would break Outer, which holds the message, but Outer can end with `extensions { n: u64 }`", ""},
		{"a: u8", "n: u8", "\nattribute m: M", "which holds the message; or else", ""},
		{"a: u8", "n: u8", "\nmessage Z {} enum MessageId { M = 1 Z = 1 }", "shares its id, as this does with Z", ""},
	} {
		text := func(body string) string {
			return "const N: u8 = 2\ntype Name = string[4]\nmessage M { " + body + " }" + c.rest + spare
		}
		breaks := check(t, text(c.before), text(c.field+" "+c.before), true)
		if len(breaks) != 1 || !strings.Contains(breaks[0].Message, c.want) {
			t.Errorf("adding %s: got %v\nwant %s", c.field, breaks, c.want)
		} else if c.after != "" {
			line := regexp.MustCompile("`(?:extensions { )?(.*?)(?: })?`").FindStringSubmatch(breaks[0].Message)[1]
			if breaks := check(t, text(c.before), text(fmt.Sprintf(c.after, line)), false); len(breaks) > 0 {
				t.Errorf("following the advice on %s gave %v", c.field, breaks)
			}
		}
	}
}

func TestAdviceSharesOutReservedBytes(t *testing.T) {
	breaks := check(t, "message M { a: u8 reserved 3 }", "message M { x: u8 y: u16 z: u8 a: u8 reserved 3 }", true)
	for _, want := range []string{"`x: u8  reserved 2` in place of the `reserved 3`", "`y: u16` in place of the `reserved 2`", "`extensions { z: u8 }`"} {
		if !strings.Contains(breaks.Error(), want) {
			t.Errorf("got %v\nwant %s", breaks, want)
		}
	}
}
