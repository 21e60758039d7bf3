package format_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/internal/testtext"
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
	"github.com/rules-rho/rules_rho/rho/internal/front/format"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/schema"
)

func layouts(t testing.TB) []testtext.File {
	archive, err := testtext.ReadArchive("testdata/layout.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func TestLayout(t *testing.T) {
	onWindows := func(text []byte) []byte {
		return append([]byte("\uFEFF"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...)
	}
	for pair := range slices.Chunk(layouts(t), 2) {
		in, out := pair[0].Data, pair[1].Data
		for i, text := range [][]byte{in, onWindows(in), out, onWindows(out)} {
			result, err := format.Source(pair[0].Name, text)
			if err != nil {
				t.Fatal(err)
			}
			if diff := testtext.Diff(string(out), string(result.Text)); diff != "" || result.Changed != (i < 2) {
				t.Errorf("%s, form %d: changed %v, %s", pair[0].Name, i, result.Changed, diff)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"message A { u8 x }":                    "a.rho:1:13: a name comes first",
		"message A { /* x }":                    "never closed",
		"// caf\xE9\nmessage A {}":              "not UTF-8",
		"module // A keyword.\ntype; type T=u8": "would read differently",
	} {
		if result, err := format.Source("a.rho", []byte(text)); err == nil || !strings.Contains(err.Error(), want) || result.Text != nil {
			t.Errorf("%q gave %q and %v, want %q", text, result.Text, err, want)
		}
	}
}

// facts is what formatting must not change.
type facts struct {
	Tokens, Comments, Ordinary []string
	// Docs pairs each name with its documentation.
	Docs       []string
	Descriptor string
}

func factsOf(text []byte) (f facts) {
	file, _ := syntax.Parse("a.rho", text)
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for token, isComment := range file.Tokens(0) {
		if text := token.Text(); isComment {
			f.Comments = append(f.Comments, words(text))
		} else if text != "," && text != ";" {
			f.Tokens = append(f.Tokens, text)
		}
	}
	slices.Sort(f.Comments)
	var visit func(node syntax.Decl)
	visitAll := func(members []*syntax.Member) {
		for _, member := range members {
			visit(member)
		}
	}
	visit = func(node syntax.Decl) {
		f.Docs = append(f.Docs, fmt.Sprintf("%T %s: %s", node, node.Base().Name.Text, words(node.Base().Doc)))
		switch node := node.(type) {
		case *syntax.Ordinary:
			f.Ordinary = append(f.Ordinary, node.Span.Text())
		case *syntax.Enum:
			visitAll(node.Values)
		case *syntax.Message:
			visitAll(node.Fields)
			if node.Extensions != nil {
				visit(node.Extensions)
			}
		case *syntax.Union:
			visitAll(node.Arms)
		case *syntax.RPC:
			for _, block := range node.Blocks {
				visit(block)
			}
			for _, transfer := range node.Transfers {
				visit(transfer)
			}
		case *syntax.Event:
			visit(&node.Message)
		case *syntax.Service:
			for _, member := range node.Members {
				visit(member)
			}
		}
	}
	for _, decl := range file.Decls {
		visit(decl)
	}
	if s, err := (schema.Loader{FS: fstest.MapFS{"a.rho": {Data: text}}}).Load("a.rho"); err == nil {
		f.Descriptor = string(descriptor.Of(s).JSON())
	}
	return f
}

// checkPromises returns false if the formatter declined a file that parses.
func checkPromises(t *testing.T, text []byte) bool {
	_, mistakes := syntax.Parse("a.rho", text)
	result, err := format.Source("a.rho", text)
	if err != nil {
		var list diag.List
		if !errors.As(err, &list) || result.Text != nil {
			t.Fatalf("a refusal gave %q and %v", result.Text, err)
		}
		return len(mistakes) > 0
	}
	if len(mistakes) > 0 {
		t.Fatalf("%q does not parse, and was formatted", text)
	}
	if diff := testtext.Diff(factsOf(text), factsOf(result.Text)); diff != "" {
		t.Fatalf("%q became %q: %s", text, result.Text, diff)
	}
	if again, err := format.Source("a.rho", result.Text); err != nil || again.Changed {
		t.Fatalf("%q became %q, and then %q, %v", text, result.Text, again.Text, err)
	}
	return true
}

func FuzzSource(f *testing.F) {
	for _, file := range layouts(f) {
		f.Add(file.Data)
	}
	f.Fuzz(func(t *testing.T, text []byte) { checkPromises(t, text) })
}

// FuzzGaps spends every input on a schema that nearly always parses: each byte chooses what fills one gap between its tokens.
func FuzzGaps(f *testing.F) {
	tokens := strings.Fields(`namespace n . v1 const N : u8 = 2 enum E { A = - 1 B = 2 , } fn f ( ) { } ;
		message M { a : E [ <= N ] ; type : u8 } union U { m : M = 1 } service P { }
		service S : P { rpc R { request { } error { u : U } } attribute x : f32 , } ; type T = u8 ;
		service V { event W { w : u8 extensions { } } event X { } ; rpc Up { upload request { } } rpc Down { download , } }
		service Y { event n . v1 . W event X , }`)
	fillers := []string{" ", " ", " ", "\n", "\n\n\t", " // a \n", "/*b*/", "\n// c\n", "\n  /* d\n\n   e */\n", " /* f\n*/ ", "\n\n//\n\n"}
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		choices := make([]byte, len(tokens)+1)
		for i := range choices {
			choices[i] = byte(random.IntN(2) * random.IntN(256))
		}
		f.Add(choices)
	}
	f.Fuzz(func(t *testing.T, choices []byte) {
		var text []byte
		for i, token := range append(tokens[:len(tokens):len(tokens)], "") {
			choice := 0
			if i < len(choices) {
				choice = int(choices[i])
			}
			text = append(text, fillers[choice%len(fillers)]+fillers[choice/len(fillers)%len(fillers)]+token...)
		}
		if !checkPromises(t, text) {
			t.Fatalf("%q was left alone", text)
		}
	})
}
