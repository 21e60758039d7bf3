package gazelle

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"strconv"

	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/resolve"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

// moves pairs the libraries that this run removes with those that it adds.
type moves struct {
	// removed gives each library's traits, and added the libraries that have a trait.
	removed map[label.Label][]trait
	added   map[trait][]label.Label
	// formerImports gives the Go library that had an import path when the run began.
	formerImports map[string]formerImport
}

type formerImport struct {
	library label.Label
	// name is the package's, by which the code that imports it knows it.
	name string
}

func (m *moves) noteImport(library label.Label, old *rule.Rule) {
	importPath := old.AttrString("importpath")
	m.formerImports[importPath] = formerImport{library, cmp.Or(old.AttrString("package"), path.Base(importPath))}
}

// trait is something that may stay the same when a schema moves. One field beside kind is set.
type trait struct {
	kind            *kind
	name, file, pkg string
}

// traitsOf returns the most telling ones first.
func traitsOf(k *kind, library label.Label, files []string) []trait {
	traits := []trait{{kind: k, name: library.Name}}
	for _, file := range files {
		traits = append(traits, trait{kind: k, file: path.Base(file)})
	}
	return append(traits, trait{kind: k, pkg: "//" + library.Pkg})
}

// note must see a plan before its stale rules are deleted.
func (m *moves) note(p *plan) {
	for _, k := range libraryKinds {
		for _, r := range p.stale {
			if !k.matches(p.config, r) {
				continue
			}
			var files []string
			for _, name := range p.localNames(r, "schemas") {
				if schema := p.ruleNamed(name); schema != nil {
					files = append(files, p.localNames(schema, "srcs")...)
				}
			}
			library := label.New("", p.rel, r.Name())
			m.removed[library] = traitsOf(k, library, files)
			if k == goKind {
				m.noteImport(library, r)
			}
		}
	}
	for _, t := range p.libraries {
		library := label.New("", p.rel, t.rule.Name())
		if t.old == nil {
			var files []string
			for _, s := range t.sources {
				files = append(files, s.name)
			}
			for _, each := range traitsOf(t.kind, library, files) {
				m.added[each] = append(m.added[each], library)
			}
		} else if t.kind == goKind && t.old.AttrString("importpath") != t.rule.AttrString("importpath") {
			m.noteImport(library, t.old)
		}
	}
}

// successors returns the new libraries that may have taken the place of a removed one.
func (m *moves) successors(old label.Label) []label.Label {
	for _, each := range m.removed[old] {
		if found := m.added[each]; found != nil {
			return found
		}
	}
	return nil
}

// resolveMovedImport answers for an import path that this run has changed, and names the lines that have it.
func (l *rhoLanguage) resolveMovedImport(d *directory, ix *resolve.RuleIndex, old string) []resolve.FindResult {
	former, ok := l.moves.formerImports[old]
	library := former.library
	if found := l.moves.successors(library); len(found) == 1 {
		library = found[0]
	}
	current := l.importPaths[label.New(d.config.RepoName, library.Pkg, library.Name)]
	if !ok || current == "" {
		return nil
	}
	files := token.NewFileSet()
	for _, i := range d.importsOf(files, old) {
		replacement := strconv.Quote(current)
		if i.Name == nil && former.name != path.Base(current) && token.IsIdentifier(former.name) {
			// With its old name, the rest of the file need not change.
			replacement = former.name + " " + replacement
		}
		at := files.Position(i.Pos())
		l.reportOnce(d.config, "%s:%d: the schema has moved; change import %q to %s", at.Filename, at.Line, old, replacement)
	}
	spec := resolve.ImportSpec{Lang: goName, Imp: current}
	if embedders := findRules(ix, spec, goName); len(embedders) > 0 {
		return embedders
	}
	return findRules(ix, spec, rhoName)
}

// importsOf returns the lines of the directory's hand-written Go that import a path.
func (d *directory) importsOf(files *token.FileSet, importPath string) (imports []*ast.ImportSpec) {
	for _, name := range d.appendMatches(nil, "", []string{"*.go"}) {
		// The Go extension has reported a file that does not parse.
		file, err := parser.ParseFile(files, d.abs(name), nil, parser.ImportsOnly)
		if _, isOutput := d.readGoFile(name); err != nil || isOutput {
			continue
		}
		for _, i := range file.Imports {
			if written, _ := strconv.Unquote(i.Path.Value); written == importPath {
				imports = append(imports, i)
			}
		}
	}
	return imports
}
