package format_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
)

func TestACommentInEachGapOfAService(t *testing.T) {
	tokens := strings.Fields(`namespace n . v1 enum E { A = 1 @ was ( "B" ) } union U { a : u8 = 1 @ was ( "b" ) }
		message F @ id ( 1 ) { } message G @ id ( 2 ) { } service P @ edge { }
		service S { event T @ id ( 3 ) { a : E @ was ( "b" , "c" ) extensions { } } event n . v1 . F ; event V { } ,
		rpc Up { request { } upload response { } } rpc Down { download ; } rpc Bare { upload } }
		service C @ edge : P { event G } service D : P @ edge { rpc Now { } }`)
	want := factsOf([]byte(strings.Join(tokens, " "))).Descriptor
	if want == "" {
		t.Fatal("the schema does not load")
	}
	for gap := range len(tokens) + 1 {
		// An annotation's "@", name and "(" stay on the line of what it describes.
		bound := gap < len(tokens) && (tokens[gap] == "@" || tokens[gap] == "(") || gap > 0 && tokens[gap-1] == "@"
		for _, comment := range []string{"/*a*/", "// a\n", "\n// a\n", "\n\n// a\n\n", "/* a\n b */", "// a\n/* b */ // c\n"} {
			text := []byte(strings.Join(slices.Insert(slices.Clone(tokens), gap, comment), " "))
			if _, mistakes := syntax.Parse("a.rho", text); len(mistakes) > 0 && bound && strings.Contains(comment, "\n") {
				continue
			}
			if factsOf(text).Descriptor != want || !checkPromises(t, text) {
				t.Fatalf("%q reads otherwise, or was left alone", text)
			}
		}
	}
}

func TestRandomServices(t *testing.T) {
	for seed := range uint64(30) {
		for path, text := range randschema.NewWith(seed, randschema.Options{Services: true, FormerNames: true}).Sources() {
			if _, mistakes := syntax.Parse(path, []byte(text)); len(mistakes) > 0 || !checkPromises(t, []byte(text)) {
				t.Fatalf("seed %d: %s was left alone: %v", seed, path, mistakes)
			}
		}
	}
}
