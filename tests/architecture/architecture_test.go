//go:build e2e

// Package architecture_test holds the source to the shape that docs/architecture.md describes.
package architecture_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const rhoImport = "github.com/rules-rho/rules_rho/rho/"

// layers lists the folders under rho from the top. A package imports only from its own layer and those below.
var layers = [][]string{
	{"cmd", "internal/cmd"},
	{"internal/tool"},
	{"internal/gen"},
	{"internal/gen/*"},
	{"internal/gen/kit"},
	{"dynamic", "internal/evolve"},
	{"schema"},
	{"internal/wire"},
	{"internal/front"},
	{"internal/model"},
	{"internal/base"},
	{"link", "runtime", "goruntime"},
	{"internal/shape"},
}

func layerOf(t *testing.T, folder string) int {
	if strings.HasPrefix(folder, "internal/gen/") && !strings.HasPrefix(folder, "internal/gen/kit/") {
		folder = "internal/gen/*"
	}
	for ; folder != "."; folder = path.Dir(folder) {
		if i := slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, folder) }); i >= 0 {
			return i
		}
	}
	t.Fatalf("a package is in no layer")
	return 0
}

// sources returns the Go under rho, apart from tests, by path.
func sources(t *testing.T) (*token.FileSet, map[string]*ast.File) {
	positions, files := token.NewFileSet(), map[string]*ast.File{}
	err := fs.WalkDir(os.DirFS("../../rho"), ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") {
			files[name], err = parser.ParseFile(positions, "../../rho/"+name, nil, 0)
		}
		return err
	})
	if err != nil || len(files) < 100 {
		t.Fatalf("read %d files: %v", len(files), err)
	}
	return positions, files
}

func imports(file *ast.File) (paths []string) {
	for _, spec := range file.Imports {
		paths = append(paths, strings.Trim(spec.Path.Value, `"`))
	}
	return paths
}

func TestImportsPointDown(t *testing.T) {
	_, files := sources(t)
	for name, file := range files {
		from := layerOf(t, path.Dir(name))
		for _, imported := range imports(file) {
			folder, ours := strings.CutPrefix(imported, rhoImport)
			if !ours {
				continue
			}
			if to := layerOf(t, folder); to < from {
				t.Errorf("%s imports %s, which is above it", name, folder)
			} else if to == from && layers[to][0] == "internal/gen/*" {
				t.Errorf("%s imports another back end, %s", name, folder)
			}
		}
	}
}

// reach returns all that a package imports, through any chain of ours.
func reach(files map[string]*ast.File, folder string) (found []string) {
	for queue := []string{folder}; len(queue) > 0; queue = queue[1:] {
		for name, file := range files {
			for _, imported := range imports(file) {
				if path.Dir(name) == queue[0] && !slices.Contains(found, imported) {
					found, queue = append(found, imported), append(queue, strings.TrimPrefix(imported, rhoImport))
				}
			}
		}
	}
	return found
}

func TestTheLinkAndRuntimeImportNothingOfTheCompiler(t *testing.T) {
	_, files := sources(t)
	for _, folder := range []string{"link", "link/serial", "runtime"} {
		found := reach(files, folder)
		if len(found) == 0 {
			t.Errorf("%s imports nothing at all", folder)
		}
		for _, imported := range found {
			if strings.HasPrefix(imported, rhoImport) && !strings.HasPrefix(imported, rhoImport+"link") &&
				!strings.HasPrefix(imported, rhoImport+"internal/shape") {
				t.Errorf("%s reaches %s", folder, imported)
			}
		}
	}
}

func TestTheGeneratorNeedsOnlyTheStandardLibrary(t *testing.T) {
	_, files := sources(t)
	for _, imported := range reach(files, "internal/cmd/generator") {
		if host, _, _ := strings.Cut(imported, "/"); strings.Contains(host, ".") && !strings.HasPrefix(imported, rhoImport) {
			t.Errorf("the generator reaches %s", imported)
		}
	}
}

func TestInternalHasFewFolders(t *testing.T) {
	if folders, err := os.ReadDir("../../rho/internal"); err != nil || len(folders) > 10 {
		t.Errorf("there are %d: %v", len(folders), err)
	}
}

// eachTypeSwitch gives the types that a switch's cases name, and whether its default panics.
func eachTypeSwitch(t *testing.T, visit func(at token.Position, cases []string, panics bool)) {
	positions, files := sources(t)
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			typeSwitch, ok := node.(*ast.TypeSwitchStmt)
			if !ok {
				return true
			}
			var cases []string
			panics := false
			for _, statement := range typeSwitch.Body.List {
				clause := statement.(*ast.CaseClause)
				for _, kind := range clause.List {
					cases = append(cases, types.ExprString(kind))
				}
				if clause.List == nil && len(clause.Body) == 1 {
					call, ok := clause.Body[0].(*ast.ExprStmt)
					panics = ok && strings.HasPrefix(types.ExprString(call.X), "panic(")
				}
			}
			visit(positions.Position(node.Pos()), cases, panics)
			return true
		})
	}
}

// Each of these is a place that a new kind of type must touch.
func TestFewSwitchesNameTheUnion(t *testing.T) {
	var places []string
	eachTypeSwitch(t, func(at token.Position, cases []string, _ bool) {
		if slices.ContainsFunc(cases, func(kind string) bool { return strings.HasSuffix(kind, "Union") }) {
			places = append(places, at.String())
		}
	})
	if t.Logf("%d switches", len(places)); len(places) == 0 || len(places) > 16 {
		t.Errorf("work from the steps of wire/layout, and not from types:\n%s", strings.Join(places, "\n"))
	}
}

func TestNoSwitchOverStepsHasASilentDefault(t *testing.T) {
	seen := 0
	eachTypeSwitch(t, func(at token.Position, cases []string, panics bool) {
		if slices.ContainsFunc(cases, func(kind string) bool { return strings.HasPrefix(kind, "layout.") }) {
			if seen++; !panics {
				t.Errorf("%s: end it with default: panic(model.Unknown(step))", at)
			}
		}
	})
	if seen == 0 {
		t.Error("no switch is over steps")
	}
}
