// Package workspace knows the schemas around an editor's buffers: where they are, which include
// which, and which baselines guard them. It reads BUILD files as text, and never runs Bazel.
//
// Every path that it takes or returns is Real.
package workspace

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/load"
	"github.com/rules-rho/rules_rho/rho/internal/front/resolve"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
)

// Workspace is not safe for concurrent use.
type Workspace struct {
	// Folders holds what the editor has open, and IncludePath the folders of -I and RHOPATH. Call Forget after a change.
	Folders, IncludePath []string

	unsaved map[string][]byte
	// trees is by the path as it was reached. Reread moves it to oldTrees, so that what is no longer read is dropped.
	trees, oldTrees map[string]parsed
	baselines       map[string]*baseline

	// Each of these is nil until it is needed. Each follows from the one before.
	listing *listing
	disk    *survey
	graph   *graph
}

type parsed struct {
	data []byte
	tree *syntax.File
}

// New returns a workspace with no folders.
func New(includePath []string) *Workspace {
	w := &Workspace{unsaved: map[string][]byte{}}
	for _, folder := range includePath {
		w.IncludePath = append(w.IncludePath, Real(folder))
	}
	w.Forget()
	return w
}

// Real returns one path for all the spellings of a file's name, even if there is no such file.
func Real(path string) string { return load.Absolute(path) }

// Forget makes the workspace look at the disk again.
func (w *Workspace) Forget() {
	w.listing = nil
	w.Reread()
}

// Reread makes it read the files again, and keeps the list of them.
func (w *Workspace) Reread() {
	if len(w.trees) > 0 || w.trees == nil {
		w.trees, w.oldTrees = map[string]parsed{}, w.trees
	}
	w.disk, w.graph, w.baselines = nil, nil, map[string]*baseline{}
}

// Edit puts a buffer's text in place of a file.
func (w *Workspace) Edit(path string, text []byte) {
	w.unsaved[path] = text
	if w.listing != nil {
		if _, isListed := slices.BinarySearch(w.listing.schemas, path); !isListed || w.disk != nil && w.disk.files[path] == nil {
			w.Forget()
		}
	}
	if w.disk == nil {
		return
	}
	file, tree := w.disk.files[path], w.parse(path, text)
	if !slices.Equal(headersOf(file.Tree), headersOf(tree)) {
		delete(w.disk.files, path)
		w.read(w.newSet(), path)
		w.graph = nil
	}
	file.Tree = tree
}

func headersOf(tree *syntax.File) (lines [][2]string) {
	for _, decl := range tree.Decls {
		if header, ok := decl.(*syntax.Header); ok {
			lines = append(lines, [2]string{header.Keyword, header.Name.Text})
		}
	}
	return lines
}

// Close goes back to a file as it is saved.
func (w *Workspace) Close(path string) {
	delete(w.unsaved, path)
	w.Reread()
}

func (w *Workspace) parse(path string, data []byte) *syntax.File {
	known, ok := w.trees[path]
	if !ok {
		known, ok = w.oldTrees[path]
	}
	if !ok || !bytes.Equal(known.data, data) {
		known.data = data
		known.tree, _ = syntax.Parse(path, data)
	}
	w.trees[path] = known
	return known.tree
}

func (w *Workspace) newSet() *load.Set {
	set := load.NewSet(nil, w.SearchPath, &diag.Reporter{})
	set.Overlay(w.unsaved)
	set.Parse = w.parse
	return set
}

// Compile compiles a unit, with any texts in place of its files and buffers.
func (w *Workspace) Compile(unit *Unit, texts map[string][]byte) resolve.Result {
	unsaved := map[string][]byte{}
	maps.Copy(unsaved, w.unsaved)
	maps.Copy(unsaved, texts)
	return resolve.Compile(resolve.Input{Paths: unit.Paths, Unsaved: unsaved, SearchPath: w.SearchPath, Parse: w.parse})
}

// PathOf returns the path of a span's file.
func (w *Workspace) PathOf(at diag.Span) string {
	paths, path := w.survey().realPaths, at.Source.Path
	if paths[path] == "" {
		paths[path] = Real(path)
	}
	return paths[path]
}

// Files returns every schema that is known, by path.
func (w *Workspace) Files() []*File { return w.connect().ordered }

// IncludeName returns what a file should write to include another: the shortest path that finds it with no "..".
func (w *Workspace) IncludeName(from, target string) string {
	set, best := w.newSet(), ""
	for _, folder := range append([]string{filepath.Dir(from)}, w.SearchPath(from)...) {
		name, inside := within(Real(folder), target)
		if !inside || best != "" && len(name) >= len(best) {
			continue
		}
		if found := set.Find(from, syntax.Name{Text: name}); found != nil && Real(found.Source.Path) == target {
			best = name
		}
	}
	if best == "" {
		best, _ = within(filepath.Dir(from), target)
	}
	return best
}

// within returns the slash-separated way from a folder to a path, and whether it stays in the folder.
func within(folder, path string) (string, bool) {
	relative, err := filepath.Rel(folder, path)
	if err != nil {
		return filepath.ToSlash(path), false
	}
	return filepath.ToSlash(relative), filepath.IsLocal(relative)
}
