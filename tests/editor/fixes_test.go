package editor_test

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// mistakes holds a schema with one mistake, and what its first fix makes of it.
var mistakes = [][2]string{
	{"message M { a: uint8_t }", "message M { a: u8 }"},
	{"message Point {}\nmessage M { a: Piont[2] }", "message Point {}\nmessage M { a: Point[2] }"},
	{"message M {\n    uint16_t a[4];\n}", "message M {\n    a: u16[4];\n}"},
	{"message M { a: [4]u8 }", "message M { a: u8[4] }"},
	{"message M { a: u8? = 1 }", "message M { a: u8? }"},
	{"message M { a: u8[2] = 1 }", "message M { a: u8[2] }"},
	{"message M { a: u8?? }", "message M { a: u8? }"},
	{"type O = u8?\nmessage M { a: O? }", "type O = u8?\nmessage M { a: O }"},
	{"union U { a: u8 = 1 }\nmessage M { a: U? }", "union U { a: u8 = 1 }\nmessage M { a: U }"},
	{"message M { a: ?u8[2] }", "message M { a: u8[2]? }"},
	{"message M { a?: u8[2] }", "message M { a: u8[2]? }"},
	{"message M { a: u8?[2] }", "message M { a: u8[2]? }"},
	{"message M { optional uint32 a = 1; }", "message M { a: u32?; }"},
	{"message M { required a: u8 }", "message M { a: u8 }"},
	{"union U { a: u8? = 1 }", "union U { a: u8 = 1 }"},
	{"union U {\n    a: u8 = 1\n    reserved 2\n    reserved 4\n}", "union U {\n    a: u8 = 1\n    reserved 4\n}"},
	{"message M { extensions { a: u8; reserved 2; b: u8 } }", "message M { extensions { a: u8; b: u8 } }"},
	{"message M { extensions { a: u8 @range(1, 2) } }", "message M { extensions { a: u8? @range(1, 2) } }"},
	{"message Inner { a: u8 @range(1, 2) }\nmessage M { extensions { i: Inner } }", "message Inner { a: u8 @range(1, 2) }\nmessage M { extensions { i: Inner? } }"},
	{"flags F: i8 { A = 1 }", "flags F: u8 { A = 1 }"},
	{"flags F { A = 1 }", "flags F: u8 { A = 1 }"},
	{"enum E { A = 0x100000000 }", "enum E: i64 { A = 0x100000000 }"},
	{"enum E { A = -010 }", "enum E { A = -10 }"},
	{"enum E { RUN = 1 }\nmessage M { a: E = run }", "enum E { RUN = 1 }\nmessage M { a: E = RUN }"},
	{`message M { a: u8 @unti("s") }`, `message M { a: u8 @unit("s") }`},
	{"message M { a: u8 @unit(ms) }", `message M { a: u8 @unit("ms") }`},
	{`message M { a: u8 @unit("s") @unit("ms") }`, `message M { a: u8 @unit("s") }`},
	{`message M { a: bool @unit("s")}`, "message M { a: bool }"},
	{`message M @unit("s"){}`, "message M {}"},
	{`message M { a: u8 @unit("s") = 1 }`, `message M { a: u8 = 1 @unit("s") }`},
	{`message M { a: u8 @unit("s") @default(1) }`, `message M { a: u8 = 1 @unit("s") }`},
	{"message M { a: u8 @optional }", "message M { a: u8? }"},
	{"message M { a: u8 @range(9, 1) }", "message M { a: u8 @range(1, 9) }"},
	{`message M { a: u8 @renamed("b") }`, `message M { a: u8 @was("b") }`},
	{`message M { a: u8 @was("a") }`, "message M { a: u8 }"},
	{`message M { a: u8 @was("b", "b") }`, `message M { a: u8 @was("b") }`},
	{`message M { a: u8 @was("c")  b: u8 @was("c", "d") }`, `message M { a: u8 @was("c")  b: u8 @was("d") }`},
	{"message M { a: string[<=4] }", "message M { a: string[4] }"},
	{`message M { a: string[2] = "𝛒𝛒" }`, `message M { a: string[8] = "𝛒𝛒" }`},
	{"message M { a: string = 7 }", `message M { a: string = "7" }`},
	{"const Z: f32 = -0.0", "const Z: f32 = 0.0"},
	{"attribute a: u8 = 1", "attribute a: u8"},
	{"mesage M {}", "message M {}"},
	{"message\u00a0M {}", "message M {}"},
	{"package a.v1", "namespace a.v1"},
	{"namespace a.V2", "namespace a.v2"},
	{"namespace a\nnamespace b\nmessage M {}", "namespace a\nmessage M {}"},
	{"message M {}\nsyntax = \"proto3\";", "message M {}"},
	{"typedef uint8_t Byte;", "type Byte = u8;"},
	{"# One.\nmessage M {}", "// One.\nmessage M {}"},
	{`#include "units.rho"`, `include "units.rho"`},
	{`import "units.rho"`, `include "units.rho"`},
	{`include "untis.rho"`, `include "units.rho"`},
	{`include "sub\deep.rho"`, `include "sub/deep.rho"`},
	{"namespace a.v1 // ours\nmessage M { a: Speed }", "namespace a.v1 // ours\ninclude \"units.rho\"\nmessage M { a: Speed }"},
	{"namespace a\ninclude \"x.rho\"\ninclude \"y.rho\"\nmessage M { a: Both }", "namespace a\ninclude \"x.rho\"\ninclude \"y.rho\"\nmessage M { a: x.Both }"},
	{"namespace a\ninclude \"x.rho\"\nmessage M { a: z.Both }", "namespace a\ninclude \"x.rho\"\nmessage M { a: x.Both }"},
	{"message R {}\nrpc X { request: R }", "message R {}\nrpc X { request { value: R } }"},
	{"message M {\n    extensions {\n        a: u8\n    }\n    b: u8 // New.\n}", "message M {\n    extensions {\n        a: u8\n        b: u8 // New.\n    }\n}"},
	{"@id(2)\nmessage M {}", "message M @id(2) {}"},
	{"message M {\n    @unit(\"s\")\n    a: u8 @range(1, 2) // One.\n}", "message M {\n    a: u8 @range(1, 2) @unit(\"s\") // One.\n}"},
	{"message M {\n    @unit(\"s\") a: u8[2]  b: u8\n}", "message M {\n    a: u8[2] @unit(\"s\")  b: u8\n}"},
	{"rpc R {}\nenum MessageId {\n    R_REQUEST = 16 // One.\n}", "rpc R {}\nenum MessageId {\n    R_REQUEST = 16 // One.\n    R_RESPONSE = 0x0011\n}"},
	{"rpc R { uplaod }", "rpc R { upload }"},
	{"rpc R { upload download}", "rpc R { upload }"},
	{"service S @node {}", "service S {}"},
	{"service S { event a.E {} }", "service S { event E {} }"},
	{"service S { event Tick }", "service S { event Tick {} }"},
	{"message E @id(1) {}\nservice S { event E {} }", "message E @id(1) {}\nservice S { event E }"},
	{"message E @id(1) {}\nservice S {\n    event E\n    event E\n}", "message E @id(1) {}\nservice S {\n    event E\n}"},
	{"service S @edge { rpc R {download} }", "service S @edge { rpc R {} }"},
	{"service P @edge {}\nservice S : P {}", "service P @edge {}\nservice S @edge : P {}"},
	{"enum MessageId { M = 1 }\nmessage M @id(2) {}", "enum MessageId { M = 1 }\nmessage M {}"},
	{"enum MessageId { READNG = 1 }\nmessage Reading {}", "enum MessageId { READING = 1 }\nmessage Reading {}"},
}

// neighbours lie beside each of the mistakes.
var neighbours = map[string]string{
	"units.rho": "message Speed {}", "sub/deep.rho": "", "x.rho": "namespace x\ntype Both = u8", "y.rho": "namespace y\ntype Both = u8",
}

// breaks holds a released schema, a change that breaks it, and what the fix makes of that.
var breaks = [][3]string{
	{"message M { reserved 4  a: u8 }", "message M { b: u8  reserved 2  a: u8 }", "message M { b: u8  reserved 3  a: u8 }"},
	{"message M { a: u8  reserved 4 }", "message M { a: u8  b: u8 }", "message M { a: u8  b: u8  reserved 3 }"},
	{"message M { a: u8  reserved 1 }", "message M { a: u8  b: u8  reserved 1 }", "message M { a: u8  b: u8 }"},
	{"message M { a: u8 }", "message M { b: u8 = 5  a: u8 }", "message M {  a: u8 extensions { b: u8 = 5 } }"},
	{
		"message M {\n    a: u8\n}",
		"message M {\n    // Above 𝛒.\n    b: u8 @unit(\"s\"), // Beside.\n    a: u8\n}",
		"message M {\n    a: u8\n    extensions {\n        // Above 𝛒.\n        b: u8 @unit(\"s\"), // Beside.\n    }\n}",
	},
	{
		"rpc R {\n    request {\n        extensions {}\n    }\n}",
		"rpc R {\n    request {\n        b: u8 @range(1, 9)\n        extensions {}\n    }\n}",
		"rpc R {\n    request {\n        extensions {\n            b: u8? @range(1, 9)\n        }\n    }\n}",
	},
	{
		"message M {\n    extensions {\n        a: u8\n    }\n}",
		"message M {\n    extensions {\n        b: u16\n        a: u8\n    }\n}",
		"message M {\n    extensions {\n        a: u8\n        b: u16\n    }\n}",
	},
	{
		"message M {\n    reserved 4\n    a: u8\n}",
		"message M {\n    reserved 4\n    a: u8\n    b: u8 // New.\n}",
		"message M {\n    b: u8 // New.\n    reserved 3\n    a: u8\n}",
	},
}

type jsonFinding struct {
	Path  string
	Fixes []struct {
		Edits []struct {
			Offset    int
			EndOffset int `json:"end_offset"`
			Text      string
		}
	}
}

func findings(t *testing.T, dir string, args ...string) (found []jsonFinding) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), rho(t), slices.Concat([]string{"protocol", "--diagnostics", "json"}, args)...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	for line := range bytes.Lines(out) {
		found = append(found, jsonFinding{})
		if err := json.Unmarshal(line, &found[len(found)-1]); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	if err != nil && len(found) == 0 {
		t.Fatal(err)
	}
	return found
}

// expectMended runs a command on a.rho, applies the first fix of its one finding, and runs it again.
func expectMended(t *testing.T, dir, broken, want string, args ...string) {
	t.Helper()
	saves := []func(string) string{asOnWindows, plain}
	if testing.Short() {
		saves = saves[:1]
	}
	for _, save := range saves {
		text := save("/* 𝛒 */\n" + broken + "\n")
		testenv.WriteFiles(t, dir, map[string]string{"a.rho": text})
		found := findings(t, dir, args...)
		if len(found) != 1 || len(found[0].Fixes) == 0 || found[0].Path != "a.rho" {
			t.Errorf("%q has no one mistake with a fix: %+v", text, found)
			return
		}
		for _, edit := range slices.Backward(found[0].Fixes[0].Edits) {
			text = text[:edit.Offset] + edit.Text + text[edit.EndOffset:]
		}
		testenv.WriteFiles(t, dir, map[string]string{"a.rho": text})
		if left := findings(t, dir, args...); text != save("/* 𝛒 */\n"+want+"\n") || len(left) > 0 {
			t.Errorf("the fix of %q gives this, with %d findings:\n%s", broken, len(left), strings.ReplaceAll(text, "\r", "␍"))
			return
		}
	}
}

func TestTheEditsOfCheckMendEachMistake(t *testing.T) {
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, neighbours)
	for _, c := range mistakes {
		expectMended(t, dir, c[0], c[1], "check", "a.rho")
	}
}

func TestTheEditsOfBreakingMoveANewField(t *testing.T) {
	dir := t.TempDir()
	for _, c := range breaks {
		testenv.WriteFiles(t, dir, map[string]string{"old.rho": c[0]})
		expectMended(t, dir, c[1], c[2], "breaking", "--against", "old.rho", "a.rho")
	}
}
