package promises_test

import (
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"
	"testing"
)

// importedNames lists those that each generated Go file takes, apart from our own.
func (p project) importedNames(t *testing.T) (names []string) {
	for _, name := range filesUnder(t, p.path("generated"), "protocol.go") {
		file, err := parser.ParseFile(token.NewFileSet(), p.path("generated/"+name), nil, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range file.Imports {
			imported := path.Base(strings.Trim(spec.Path.Value, `"`))
			if spec.Name != nil {
				imported = spec.Name.Name
			}
			if !strings.HasPrefix(imported, "rho") {
				names = append(names, name+" "+imported)
			}
		}
	}
	return names
}

// A hand-written file in the same package may declare any name that the release's code did not import.
func checkImports(t *testing.T, released, today project) {
	before, now := released.importedNames(t), today.importedNames(t)
	if len(now) == 0 {
		t.Fatal("no import was found")
	}
	for _, name := range now {
		if !slices.Contains(before, name) {
			t.Errorf("%s is a new import", name)
		}
	}
}
