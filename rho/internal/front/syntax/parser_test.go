package syntax

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testtext"
)

func parseClean(t *testing.T, text string) *File {
	t.Helper()
	file, mistakes := Parse("t.rho", []byte(text))
	if len(mistakes) > 0 {
		t.Fatal(mistakes)
	}
	return file
}

// outline lists each declaration's kind and name.
func outline(file *File) []string {
	var lines []string
	for _, decl := range file.Decls {
		lines = append(lines, strings.TrimPrefix(fmt.Sprintf("%T %s", decl, decl.Base().Name.Text), "*syntax."))
	}
	return lines
}

func TestOrdinaryCodeIsSkipped(t *testing.T) {
	file := parseClean(t, `module 3axis; import std.io
feature "fast"
fn first[T](xs: Slice[T]) Option[T] {
    // } in a comment
    let s = "} message Hidden { \" }"
    match xs { Some(x) => { return x } }
}
fn braces_below() void
{
}
extern fn température(p: *u8,
    n: u32) *u8
enum Option[T] { Some(T), None }
enum Shape { Circle(f32) = 1 }
enum Colour { RED, GREEN }
struct Point { x: i32 } message SameLine {}
route GET "/status" { message: 1 }
let table: u8[3] = [1,
    2, 3]
var total: u32 = 1 +
    2
const SUM: u32 = 1 + 2
const UNTYPED = 3
const LIMIT: u16 = -0x1_0; type Name = string[16]
type Bytes = Slice[u8]
type Pointer = *Point
enum Mode { IDLE = 0 }
`)
	want := []string{
		"Header 3axis", "Header std.io", "Header fast", "Ordinary first", "Ordinary braces_below", "Ordinary température",
		"Ordinary Option", "Ordinary Shape", "Ordinary Colour", "Ordinary Point", "Message SameLine", "Ordinary ",
		"Ordinary table", "Ordinary total", "Ordinary SUM", "Ordinary UNTYPED", "Const LIMIT", "Alias Name",
		"Ordinary Bytes", "Ordinary Pointer", "Enum Mode",
	}
	if diff := testtext.Diff(want, outline(file)); diff != "" {
		t.Error(diff)
	}
}

func TestKeywordsAreContextual(t *testing.T) {
	var want []string
	text := "message message {\n"
	for keyword := range keywords {
		want = append(want, keyword)
		text += keyword + ": " + keyword + "\n"
	}
	want = append(want, "request", "optional")
	file := parseClean(t, text+"request\n:\nu8\n[2], optional: u8; }\nenum enum {\nmessage = 1\ntype = 2 }")
	var got []string
	for _, field := range file.Decls[0].(*Message).Fields {
		got = append(got, field.Name.Text)
	}
	if diff := testtext.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if values := file.Decls[1].(*Enum).Values; len(values) != 2 {
		t.Errorf("the enum has %d values, want 2", len(values))
	}
}

func TestDocumentation(t *testing.T) {
	file := parseClean(t, `// A licence, and no one's documentation.

/// Above.
//
//   Indented.
message M { // Opening.
    a: u8, // Trails a.
    // Above b.
    b: u8 /* Before c. */ c: u8
    // Adrift.

    d: u8  e: u8 // Trails e.
    /**
     * A block.
     */
    f: u8
} // Closing.
enum E { A = 1 /* Trails A. */ }
`)
	got := map[string]string{}
	for _, node := range append(file.Decls[0].(*Message).Fields, file.Decls[1].(*Enum).Values...) {
		got[node.Name.Text] = node.Doc
	}
	got["M"], got["E"] = file.Decls[0].Base().Doc, file.Decls[1].Base().Doc
	want := map[string]string{
		"M": "Above.\n\n  Indented.\nOpening.\nClosing.", "a": "Trails a.", "b": "Above b.", "c": "Before c.",
		"d": "", "e": "Trails e.", "f": "A block.", "E": "", "A": "Trails A.",
	}
	if diff := testtext.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPrograms(t *testing.T) {
	for text, want := range map[string]bool{
		"fn main() void {}":                           true,
		"const N: u32 = 1\nenum E { A = 1 }\nlet x=1": true,
		"fn main() void { // caf\xe9\n}":              true,
		"enum E { A = 1 }":                            false,
		"":                                            false,
		"namespace a\nfn main() void {}":              false,
		"fn main() void {}\nattribute a: u8":          false,
		"fn broken() void {\nmessage M {}":            false,
	} {
		if file, _ := Parse("t.rho", []byte(text)); file.IsProgram() != want {
			t.Errorf("%q: IsProgram is %v", text, !want)
		}
	}
}

func TestEncodingsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"\xff\xfem\x00e\x00":        "t.rho:1:1: the file is saved as UTF-16",
		"\xfe\xff\x00m\x00e":        "t.rho:1:1: the file is saved as UTF-16",
		"m\x00e\x00":                "t.rho:1:1: the file is saved as UTF-16",
		"\n// caf\xe9\nenum E{A=1}": "t.rho:2:7: the byte 0xE9 is not UTF-8",
		"message\u00a0M {}":         "t.rho:1:8: a non-breaking space",
	} {
		if _, mistakes := Parse("t.rho", []byte(text)); len(mistakes) != 1 || !strings.HasPrefix(mistakes.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, mistakes, want)
		}
	}
}

func TestDiagnosticsAreShortAndHoldNoControlCharacter(t *testing.T) {
	_, mistakes := Parse("t\x1b[2J.rho", []byte("message M { "+strings.Repeat("\x1b; ", 100_000)+"}"))
	text := mistakes.Error()
	if len(mistakes) != 50 || len(text) > 50<<10 || strings.Contains(text, "\x1b") {
		t.Errorf("%d mistakes in %d bytes: %.200q", len(mistakes), len(text), text)
	}
}
