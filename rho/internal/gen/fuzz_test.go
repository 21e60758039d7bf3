package gen_test

import (
	"errors"
	"go/format"
	"strings"
	"testing"
	"testing/fstest"
	"unicode"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/gen"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/schema"
)

const everyConstruct = `module m
namespace a.v1
include "b.rho"
const N: u16 = 0x10 // Most.
const S: string = "a\n"
type Name = string[N]
/* Modes. */
enum Mode { IDLE = 0, FAULT = -1 }
enum MessageId { PATH = 1 }
union Command { stop: b.v2.Stop = 1  rpm: f32 = 2 }
message Path { points: Stop[<=N]; names: Name[4]  next: Command  on: bool }
rpc Move { request { path: Path }  response {}  error { at: u64 } }
service Motor : Board { readonly attribute serial: string }
fn first[T](xs: Slice[T]) Option[T] { let s = "}" }
`

// FuzzCompile holds, for any text: a mistake is a printable diagnostic with a
// place; a schema that loads has fields end to end; and one that also passes
// Check generates for every target.
func FuzzCompile(f *testing.F) {
	f.Add(everyConstruct)
	f.Add("message M { u8 x; y: [4]u8 z: float\nenum E { A }\nrpc R(M) returns (M);\n/* ")
	f.Add("\uFEFFtype A = B[2]\r\ntype B = A\r\nconst C: A = 1\r\nservice S : S {}")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := schema.Loader{FS: fstest.MapFS{
			"a.rho": {Data: []byte(text)},
			"b.rho": {Data: []byte("namespace b.v2 message Stop {} service Board { rpc Reset {} }")},
		}}.Load("a.rho")
		if err == nil {
			checkLayout(t, s)
			err = gen.Check(s)
		}
		if err != nil {
			checkDiagnostics(t, err)
			return
		}
		for _, target := range gen.Targets() {
			outputs, err := gen.Tree(s, target, gen.Options{
				Flags:        gen.Flags{"c-prefix": {s.Namespaces[0].Name: "p_"}},
				ImportPrefix: func() (string, error) { return "example.com/p", nil },
			})
			if err != nil {
				checkDiagnostics(t, err)
			}
			checkOutputs(t, outputs)
		}
	})
}

func checkDiagnostics(t *testing.T, err error) {
	var list diag.List
	if !errors.As(err, &list) || len(list) == 0 || len(list) > 2*diag.Limit {
		t.Fatalf("not a list of diagnostics: %v", err)
	}
	for _, d := range list {
		if d.Span.Position().Line == 0 {
			t.Errorf("no place for %q", d.Message)
		}
	}
	if strings.ContainsFunc(err.Error(), func(c rune) bool { return unicode.IsControl(c) && c != '\n' && c != '\t' }) {
		t.Errorf("a control character in %q", err)
	}
}

func checkLayout(t *testing.T, s *schema.Schema) {
	for _, message := range plan.Merge(s.Files).Messages {
		end := schema.VersionSize
		for _, field := range message.Fields {
			if field.Offset != end {
				t.Errorf("%s.%s is at %d, want %d", message, field.Name, field.Offset, end)
			}
			end += field.Type.WireSize()
		}
		if message.WireSize() != end {
			t.Errorf("%s has %d bytes, want %d", message, message.WireSize(), end)
		}
	}
}

func checkOutputs(t *testing.T, outputs []plan.Output) {
	for _, output := range outputs {
		switch {
		case strings.HasSuffix(output.Path, ".go"):
			if formatted, err := format.Source(output.Content); err != nil || string(formatted) != string(output.Content) {
				t.Errorf("%s is not as gofmt has it: %v", output.Path, err)
			}
		case strings.HasSuffix(output.Path, ".rho"):
			if file, mistakes := syntax.Parse(output.Path, output.Content); len(mistakes) > 0 || !file.IsProgram() {
				t.Errorf("%s is not a clean program: %v", output.Path, mistakes)
			}
		}
	}
}
