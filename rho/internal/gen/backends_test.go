package gen_test

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/rho/internal/gen"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// rows returns the text of each match of a pattern in a file, by the first group, up to the next match.
func rows(t *testing.T, path, pattern string) map[string]string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	text, found := string(data), map[string]string{}
	for _, at := range slices.Backward(regexp.MustCompile(pattern).FindAllStringSubmatchIndex(text, -1)) {
		found[text[at[2]:at[3]]], text = text[at[1]:], text[:at[0]]
	}
	return found
}

func quoted(words []string) string { return `"` + strings.Join(words, `", "`) + `"` }

func TestStarlarkAndGazelleHaveARowForEachBackEnd(t *testing.T) {
	starlark := rows(t, "../../private/back_ends.bzl", `"(\w+)": _back_end\(`)
	gazelle := rows(t, "../../../gazelle/kinds.go", `language: "(\w+)"`)
	if len(starlark) != len(gen.BackEnds) || len(gazelle) != len(gen.BackEnds) {
		t.Errorf("for %v, Starlark has %d rows and Gazelle %d", gen.Targets(), len(starlark), len(gazelle))
	}
	for _, b := range gen.BackEnds {
		row := starlark[b.Name]
		if !strings.Contains(row, "files = ["+quoted(b.Files)+"]") || !strings.Contains(gazelle[b.Name], "files: []string{"+quoted(b.Files)+"}") {
			t.Errorf("a row of %s lacks its files, %v", b.Name, b.Files)
		}
		if strings.Count(row, "attr.string(") != len(b.Options) {
			t.Errorf("Starlark's row of %s does not have %d attributes", b.Name, len(b.Options))
		}
		for _, option := range b.Options {
			want := `"` + option.Attribute + `": attr.string\(`
			if option.Choices != nil {
				want += fmt.Sprintf(`.*default = %q, values = \[%s\]`, option.Default, quoted(option.Choices))
			}
			if !regexp.MustCompile(want).MatchString(row) {
				t.Errorf("Starlark's row of %s lacks %s", b.Name, want)
			}
		}
	}
}

// A schema that builds today must not be refused for the sake of a language that came later.
func TestOnlyTheFirstThreeBackEndsAreChecked(t *testing.T) {
	for _, b := range gen.BackEnds {
		if b.Checked != slices.Contains([]string{"c", "go", "rho"}, b.Name) {
			t.Errorf("%s has Checked: %t", b.Name, b.Checked)
		}
	}
}

func TestNoReservedWordIsRefused(t *testing.T) {
	for _, b := range gen.BackEnds {
		var text strings.Builder
		for i, word := range slices.Sorted(maps.Keys(b.Reserved)) {
			fmt.Fprintf(&text, "message Holder%d { %s: u8 }\n", i, word)
		}
		s, err := schema.Loader{FS: fstest.MapFS{"a.rho": {Data: []byte(text.String())}}}.Load("a.rho")
		if err == nil {
			_, err = gen.Tree(s, b.Name, gen.Options{})
		}
		if err != nil {
			t.Errorf("%s: %v", b.Name, err)
		}
	}
}
