package resolve_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/internal/testtext"
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/resolve"
)

func compile(files map[string]string, paths ...string) resolve.Result {
	saved := fstest.MapFS{}
	for name, text := range files {
		saved[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return resolve.Compile(resolve.Input{FS: saved, Paths: paths})
}

func TestEachReferenceHasItsTarget(t *testing.T) {
	result := compile(map[string]string{
		"a.rho": `namespace a.v1
include "b.rho"
const N: u8 = 2
type Row = b.v1.Point[N]
enum MessageId { PATH = 1 }
message Path { rows: Row[<=N]  broken: Nope }
service S : Base { attribute at: Point  event Path }`,
		"b.rho": "namespace b.v1\nmessage Point {}\nservice Base {}",
	}, "a.rho")
	var got []string
	for _, reference := range result.References {
		got = append(got, fmt.Sprint(reference.Span.Position().Line, " ", reference.Span.Text(), " ", reference.Target.Position(), " ", reference.Declaration))
	}
	want := []string{
		`2 "b.rho" b.rho:1:1 <nil>`, "4 b.v1.Point b.rho:2:9 b.v1.Point", "4 N a.rho:3:7 a.v1.N", "5 PATH a.rho:6:9 a.v1.Path",
		"6 Row a.rho:4:6 <nil>", "6 N a.rho:3:7 a.v1.N", "7 Base b.rho:3:9 b.v1.Base", "7 Point b.rho:2:9 b.v1.Point",
		"7 Path a.rho:6:9 a.v1.Path",
	}
	if diff := testtext.Diff(want, got); diff != "" {
		t.Errorf("references differ (-want +got):\n%s", diff)
	}
}

func TestUnsavedTextIsReadInPlaceOfFiles(t *testing.T) {
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"lib/a.rho": `include "b.rho" message A { b: B }`, "lib/b.rho": "message B { x: u8 }"})
	if err := os.Symlink("lib", filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	// The editor and the compile know the files by different paths, and two of them have never been saved.
	result := resolve.Compile(resolve.Input{Paths: []string{"lib"}, Unsaved: map[string][]byte{
		filepath.Join(dir, "link", "b.rho"): []byte(`include "new/c.rho" message B { x: C }`),
		"link/new/c.rho":                    []byte("type C = u64"),
		"./lib/d.rho":                       []byte("message D {}"),
	}})
	if len(result.Findings) > 0 || len(result.Schema.Files) != 4 {
		t.Fatalf("got %d files, and:\n%v", len(result.Schema.Files), result.Findings)
	}
	if a, err := result.Schema.Message("A"); err != nil || a.WireSize() != 10 {
		t.Errorf("A does not hold the unsaved B: %v", err)
	}
}

func TestAFixMendsTheFileAsItWasSaved(t *testing.T) {
	others := map[string]string{
		"units.rho": "message Speed {}", "sub/deep.rho": "", "x.rho": "namespace x\nmessage Both {}", "y.rho": "namespace y\nmessage Both {}",
	}
	for _, c := range [][2]string{
		{"message M { a: uint8_t }", "message M { a: u8 }"},
		{"message M { a: flaot }", "message M { a: f32 }"},
		{"message Point {}\nmessage M { a: Piont[2] }", "message Point {}\nmessage M { a: Point[2] }"},
		{"message M {\n    uint16_t é[4];\n}", "message M {\n    é: u16[4];\n}"},
		{"message M { a: [4]u8 }", "message M { a: u8[4] }"},
		{"message M {\n    a: u8? = 1\n    b: u8\n}", "message M {\n    a: u8?\n    b: u8\n}"},
		{"message M { a: u8?? }", "message M { a: u8? }"},
		{"message M { a: ?u8[2] }", "message M { a: u8[2]? }"},
		{"flags F: i8 { A = 1 }", "flags F: u8 { A = 1 }"},
		{"enum E { RUN = 1 }\nmessage M { a: E = run }", "enum E { RUN = 1 }\nmessage M { a: E = RUN }"},
		{`message M { a: u8 @unti("s") }`, `message M { a: u8 @unit("s") }`},
		{"message M { a: u8 @unit(ms) }", `message M { a: u8 @unit("ms") }`},
		{"message M { a: u8 @range(9, 1) }", "message M { a: u8 @range(1, 9) }"},
		{"message M { a: string[<=4] }", "message M { a: string[4] }"},
		{"mesage M {}", "message M {}"},
		{"package a.v1", "namespace a.v1"},
		{`import "units.rho"`, `include "units.rho"`},
		{`include "untis.rho"`, `include "units.rho"`},
		{`include "sub\deep.rho"`, `include "sub/deep.rho"`},
		{"enum E { A = -010 }", "enum E { A = -10 }"},
		{"const N: u8 = 00", "const N: u8 = 0"},
		{"message\u00a0M {}", "message M {}"},
		{"message R {}\nrpc X { request: R }", "message R {}\nrpc X { request { value: R } }"},
		{"namespace a.v1 // ours\nmessage M { a: Speed }", "namespace a.v1 // ours\ninclude \"units.rho\"\nmessage M { a: Speed }"},
		{"// M moves.\nmessage M { a: Speed }", "include \"units.rho\"\n\n// M moves.\nmessage M { a: Speed }"},
		{"namespace a\ninclude \"x.rho\"\ninclude \"y.rho\"\nmessage M { a: Both }", "namespace a\ninclude \"x.rho\"\ninclude \"y.rho\"\nmessage M { a: x.Both }"},
		{"service S { evnet E {} }", "service S { event E {} }"},
		{"service S { event a.E {} }", "service S { event E {} }"},
		{"message Fault @id(1) {}\nservice S { event Fualt }", "message Fault @id(1) {}\nservice S { event Fault }"},
		{"rpc R { uplaod }", "rpc R { upload }"},
		{"rpc R { upload download}", "rpc R { upload }"},
		{"service S @edge { rpc R {download} }", "service S @edge { rpc R {} }"},
		{"service P @edge {}\nservice S : P {}", "service P @edge {}\nservice S @edge : P {}"},
		{"message M { a: u8 @was(b) }", `message M { a: u8 @was("b") }`},
		{"enum MessageId { READNG = 1 }\nmessage Reading {}", "enum MessageId { READING = 1 }\nmessage Reading {}"},
	} {
		for _, save := range []func(string) string{
			func(text string) string { return text + "\n" },
			func(text string) string { return "\uFEFF" + strings.ReplaceAll(text+"\n// 𝛒\n", "\n", "\r\n") },
			func(text string) string { return strings.ReplaceAll(text+"\n", "\n", "\r") },
		} {
			others["a.rho"] = save(c[0])
			found := compile(others, "a.rho").Findings
			if len(found) != 1 || len(found[0].Fixes) == 0 {
				t.Errorf("%q has no one mistake with a fix:\n%v", others["a.rho"], found)
				continue
			}
			if got := string(diag.Apply([]byte(others["a.rho"]), found[0].Fixes[0])); got != save(c[1]) {
				t.Errorf("%s made %q of %q", found[0].Fixes[0].Title, got, others["a.rho"])
			}
			others["a.rho"] = strings.ReplaceAll(save(c[1]), "é", "e")
			if left := compile(others, "a.rho").Findings; len(left) > 0 {
				t.Errorf("the fix leaves:\n%v", left)
			}
		}
	}
}

func TestASuggestionWithABlankIsNoFix(t *testing.T) {
	for _, text := range []string{"message M { a: bytes }", "message M { a: []u8 }", "message M { bytes a }"} {
		if found := compile(map[string]string{"a.rho": text}, "a.rho").Findings; len(found) != 1 || found[0].Fixes != nil {
			t.Errorf("%s gives %+v", text, found)
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add("\uFEFFnamespace a.v1\r\ninclude \"a.rho\"\r\nmessage M { u8 a; b: M[<=N] = 1 }\r\nrpc X { request: M }")
	f.Add("type A = B[2]\rtype B = A\nconst C: A = 01\nservice S : S { attribute a: flaot }\nunion U {}")
	f.Add("flags F: u8 { A = 1 @deprecated(\"x\") }\nmessage M @id(2) { f: F = A|2 reserved 2 extensions { a: i8? @range(-1, 1) } }")
	f.Add("message F @id(3) { a: u8 @was(\"b\", \"c\") }\nservice S { event F event T { f: F } rpc U { upload } }\nservice C : S @edge { rpc D { download } }")
	f.Add("service S : S {\n event\n event a.T {\n event U @id(\n rpc R { upload download { } uplaod }\n upload\nenum E { A = 1 @was(\"A\", B) }")
	f.Fuzz(func(t *testing.T, text string) {
		result := compile(map[string]string{"a.rho": text}, "a.rho")
		for _, reference := range result.References {
			start, end := diag.FileRange(reference.Span)
			if saved := strings.ReplaceAll(text[start:end], "\r", "\n"); !strings.Contains(saved, "\n") && saved != reference.Span.Text() {
				t.Errorf("the file has %q where the span has %q", saved, reference.Span.Text())
			}
		}
		for _, found := range result.Findings {
			for _, fix := range found.Fixes {
				compile(map[string]string{"a.rho": string(diag.Apply([]byte(text), fix))}, "a.rho")
			}
		}
	})
}
