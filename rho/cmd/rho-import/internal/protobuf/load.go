package protobuf

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile"
	"github.com/bufbuild/protocompile/ast"
	"github.com/bufbuild/protocompile/linker"
	"github.com/bufbuild/protocompile/parser"
	"github.com/bufbuild/protocompile/reporter"

	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/draft"
	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/nanopb"
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// loader finds and compiles .proto files. A file's name is its path from one of the roots, as imports give it.
type loader struct {
	roots   []string
	report  *draft.Report
	sources map[string]*diag.Source
	trees   map[string]*ast.FileNode
}

func isWellKnown(name string) bool { return strings.HasPrefix(name, "google/protobuf/") }

func isNanopb(name string) bool { return path.Base(name) == "nanopb.proto" }

// load returns the files at the paths, or nil after reporting why it cannot.
func (l *loader) load(paths []string) linker.Files {
	given := make([]*diag.Source, len(paths))
	for i, path := range paths {
		if given[i] = draft.Read(path, l.report); given[i] != nil {
			l.inferRoots(given[i])
		}
	}
	if l.report.Failed() {
		return nil
	}
	var names []string
	for _, source := range given {
		name := l.nameOf(source.Path)
		if other := l.sources[name]; other == nil {
			l.sources[name] = source
			names = append(names, name)
		} else if absolute(other.Path) != absolute(source.Path) {
			l.report.Errorf(diag.WholeFile(source.Path), "this and %s both go by the name %s; give a folder that holds both with -I", other.Path, name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		l.parse(name)
	}
	if l.report.Failed() {
		return nil
	}
	compiler := protocompile.Compiler{
		Resolver:   protocompile.WithStandardImports(protocompile.ResolverFunc(l.resolve)),
		Reporter:   reporter.NewReporter(l.mistake, nil),
		RetainASTs: true, MaxParallelism: 1,
	}
	files, err := compiler.Compile(context.Background(), names...)
	if placed := reporter.ErrorWithPos(nil); errors.As(err, &placed) {
		_ = l.mistake(placed)
	} else if err != nil && !l.report.Failed() {
		l.report.Errorf(diag.Span{}, "%v", err)
	}
	if l.report.Failed() {
		return nil
	}
	return files
}

func (l *loader) resolve(name string) (protocompile.SearchResult, error) {
	if tree := l.trees[name]; tree != nil {
		return protocompile.SearchResult{AST: tree}, nil
	}
	if isNanopb(name) {
		return protocompile.SearchResult{Source: strings.NewReader(nanopb.Proto)}, nil
	}
	return protocompile.SearchResult{}, fs.ErrNotExist
}

func (l *loader) mistake(err reporter.ErrorWithPos) error {
	at := diag.WholeFile(err.GetPosition().Filename)
	if source := l.sources[err.GetPosition().Filename]; source != nil {
		at = draft.At(source, err.GetPosition().Offset)
	}
	l.report.Errorf(at, "%v", err.Unwrap())
	return nil
}

func importsOf(tree *ast.FileNode) (imports []*ast.ImportNode) {
	for _, declaration := range tree.Decls {
		if node, ok := declaration.(*ast.ImportNode); ok {
			imports = append(imports, node)
		}
	}
	return imports
}

// parse parses a source that has been read, and reads and parses all that it imports.
func (l *loader) parse(name string) {
	if _, seen := l.trees[name]; seen {
		return
	}
	source := l.sources[name]
	// One mistake in syntax brings others, so the first ends the file.
	tree, err := parser.Parse(name, strings.NewReader(source.Text), reporter.NewHandler(nil))
	if l.trees[name] = tree; err != nil {
		if placed := reporter.ErrorWithPos(nil); errors.As(err, &placed) {
			_ = l.mistake(placed)
		} else {
			l.report.Errorf(diag.WholeFile(source.Path), "%v", err)
		}
		return
	}
	for _, node := range importsOf(tree) {
		imported, at := node.Name.AsString(), draft.At(source, tree.NodeInfo(node).Start().Offset)
		switch found := l.find(imported); {
		case !fs.ValidPath(imported) || strings.Contains(imported, `\`):
			l.report.Errorf(at, `an import is a path down from a folder of -I, with "/" and no "." or ".."`)
		case l.sources[imported] != nil:
			l.parse(imported)
		case isWellKnown(imported) || found == "" && isNanopb(imported):
		case found == "":
			l.report.Errorf(at, "cannot find %s; give the folder that it is under with -I", imported)
		default:
			if l.sources[imported] = draft.Read(found, l.report); l.sources[imported] != nil {
				l.parse(imported)
			}
		}
	}
}

func (l *loader) find(name string) string {
	for _, root := range l.roots {
		if path := filepath.Join(root, filepath.FromSlash(name)); draft.IsFile(path) {
			return path
		}
	}
	return ""
}

// inferRoots adds the nearest folder above a file in which an import lies that no root has.
func (l *loader) inferRoots(source *diag.Source) {
	// A mistake is reported when the file is parsed under its name.
	tree, err := parser.Parse(source.Path, strings.NewReader(source.Text), reporter.NewHandler(nil))
	if err != nil {
		return
	}
	for _, node := range importsOf(tree) {
		name := node.Name.AsString()
		if isWellKnown(name) || isNanopb(name) || !fs.ValidPath(name) || l.find(name) != "" {
			continue
		}
		for folder, below := filepath.Dir(source.Path), ""; absolute(folder) != below; folder, below = filepath.Join(folder, ".."), absolute(folder) {
			if draft.IsFile(filepath.Join(folder, name)) {
				l.roots = append(l.roots, folder)
				break
			}
		}
	}
}

func (l *loader) nameOf(path string) string {
	for _, root := range l.roots {
		if name, err := filepath.Rel(absolute(root), absolute(path)); err == nil && filepath.IsLocal(name) {
			return filepath.ToSlash(name)
		}
	}
	return filepath.Base(path)
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}
