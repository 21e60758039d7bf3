package golang_test

import (
	"fmt"
	"go/format"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
	_ "github.com/rules-rho/rules_rho/internal/testenv" // It sets -short under Bazel.
	"github.com/rules-rho/rules_rho/rho/internal/gen"
	"github.com/rules-rho/rules_rho/rho/schema"
)

func checkFormat(t *testing.T, about, code string) {
	t.Helper()
	formatted, err := format.Source([]byte(code))
	if err != nil {
		t.Fatalf("%s: %v", about, err)
	}
	got, want := strings.SplitAfter(code, "\n"), strings.SplitAfter(string(formatted), "\n")
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("%s: after %q, gofmt turns\n%q into\n%q", about, got[max(i-3, 0):i], got[i], want[i])
		}
	}
}

var sharedRuntime = gen.Flags{"go-runtime": {"": "shared"}}

func TestGofmtLeavesRandomSchemasAlone(t *testing.T) {
	seeds := uint64(200)
	if testing.Short() {
		seeds = 12
	}
	for seed := range seeds {
		random, files := rs.New(seed), fstest.MapFS{}
		for name, text := range random.Sources() {
			files[name] = &fstest.MapFile{Data: []byte(text)}
		}
		s, err := schema.Loader{FS: files}.Load(random.Root().Path)
		if err != nil {
			t.Fatal(err)
		}
		outputs, err := gen.Tree(s, "go", gen.Options{
			Flags:        gen.Flags{"go-runtime": {"": []string{"inline", "shared"}[seed%2]}, "go-strings": {"": []string{"inline", "native"}[seed/2%2]}},
			ImportPrefix: func() (string, error) { return []string{"example.com/p", "p", "zz.test/p"}[seed%3], nil },
		})
		if err != nil {
			t.Fatal(err)
		}
		for _, output := range outputs {
			checkFormat(t, fmt.Sprintf("seed %d, %s", seed, output.Path), string(output.Content))
		}
	}
}

func TestGofmtLeavesNamesOfAnyLengthAlone(t *testing.T) {
	for length := 1; length < 60; length += 2 {
		source := strings.ReplaceAll(`namespace a.v1
			flags F$: u8 { A$ = 1  B = 2 }
			union U$ { a$: M$ = 1  b: u8[<=2] = 2 @deprecated("no") }
			message M$ { a$: F$?  b: string[3]  c: u16[<=2] @range(1, 2) }
			service S$ { event E$ { u: U$[2] }  rpc R$ { request { m: M$[<=2] }  upload  error { a: u8 = 1 } } }`, "$", strings.Repeat("x", length))
		checkFormat(t, source, generated(t, source, sharedRuntime))
	}
}

// commented returns a schema with one comment in every place that can have one.
func commented(doc string) string {
	return strings.ReplaceAll(`namespace a.v1
		$const C: u8 = 1
		$enum E { A = 0
			$Bee = 1
			Cc = 2 }
		$union U {
			$a: u8 = 1 }
		$message M { a: u8
			$bee: U @deprecated("use a")
			cc: u16 }
		$service S {
			$rpc R {} }`, "$", "// "+strings.ReplaceAll(doc, "\n", "\n// ")+"\n")
}

var docLines = []string{
	"", "", "Plain words.", "A Heading", "# Heading", "#", " indented", "\tcode {", "    deep", "}", " - item", "* item", "1. one", "  2) two",
	"``quoted''", "```", "[link]: https://example.com/a", "see [link] and [fmt.Print]", "go:embed x", "+build x", "line x:1", "export X",
	"space\u00a0", "\u00a0", "\u2003wide", "é", "func f() { " + strings.Repeat("long ", 30) + " }", "rhoExtend \"rhoShape\" http.Handler", "/* */",
}

func TestGofmtLeavesCommentsAlone(t *testing.T) {
	random, rounds := rand.New(rand.NewPCG(1, 2)), 5000
	if testing.Short() {
		rounds = 100
	}
	for range rounds {
		var lines []string
		for range 1 + random.IntN(6) {
			lines = append(lines, docLines[random.IntN(len(docLines))])
		}
		doc := strings.Join(lines, "\n")
		checkFormat(t, fmt.Sprintf("%q", doc), generated(t, commented(doc), sharedRuntime))
	}
}
