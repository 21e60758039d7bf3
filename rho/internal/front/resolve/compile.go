// Package resolve turns .rho files into the model. It decides what each name means,
// checks what the parser let pass, and works out every offset, size and id.
package resolve

import (
	"cmp"
	"io/fs"
	"maps"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/load"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// Input says what to compile.
type Input struct {
	// Paths holds files, and folders to walk.
	Paths []string
	// FS, if set, is read in place of the operating system's files.
	FS fs.FS
	// Unsaved holds texts to read in place of the files at their paths, which need not exist.
	Unsaved map[string][]byte
	// SearchPath, if set, gives the folders to try for a file's includes, after its own.
	SearchPath func(file string) []string
	// Parse, if set, stands in for syntax.Parse, so that a caller can keep the trees of files that have not changed.
	Parse func(path string, data []byte) *syntax.File
}

// Result is what could be made out of an Input, mistakes or not.
type Result struct {
	// Schema is never nil. After an error it is partial: a member that could not be read is left out, a Type that
	// is not known is nil, and whatever holds one, or itself, has the size 0. No back end may be given such a model.
	Schema *model.Schema
	// References is ordered by file and place.
	References []Reference
	Findings   []diag.Finding
	// Trees holds the text of each of the schema's files.
	Trees map[*model.File]*syntax.File
	// Aliases holds what the model leaves out.
	Aliases []*Alias
}

// Alias is another name for a Type, which is nil after a mistake.
type Alias struct {
	model.Declaration
	Type model.Type
	// Marks holds its unit, its range and why it is deprecated.
	Marks model.Annotations
}

// Failed reports whether there is an error, so that the model is partial.
func (r Result) Failed() bool {
	return slices.ContainsFunc(r.Findings, func(f diag.Finding) bool { return !f.Warning })
}

// Reference is a use of a name: a type, a constant, an enum's value, a service, an event's message, an included file, or the value of MessageId that names a message.
type Reference struct {
	// Span covers the use, and Target the name where it is declared, or the start of an included file.
	Span, Target diag.Span
	// Declaration is nil for an alias, an enum's value or a file.
	Declaration model.Named
}

// Compile serves tools that work on text while it is being typed.
func Compile(in Input) Result {
	r, files := start(in)
	r.references = map[diag.Span]Reference{}
	r.resolve(files)
	references := slices.SortedFunc(maps.Values(r.references), func(a, b Reference) int {
		return cmp.Or(cmp.Compare(a.Span.Source.Path, b.Span.Source.Path), a.Span.Start-b.Span.Start)
	})
	result := Result{Schema: r.schema, References: references, Findings: r.report.Findings(), Trees: map[*model.File]*syntax.File{}}
	for _, file := range r.files {
		result.Trees[file.File] = file.loaded.File
	}
	for _, s := range r.symbols {
		if s.site == OnAlias && !s.ordinary {
			alias := &Alias{Declaration: model.Declaration{Name: s.name.Text, Doc: s.syntax.Base().Doc, Span: s.name.Span, File: s.file.File}, Type: s.aliased}
			if s.aliasAnnotations != nil {
				alias.Marks = *s.aliasAnnotations
			}
			result.Aliases = append(result.Aliases, alias)
		}
	}
	return result
}

// Load is Compile for tools that need a whole model. Its error is a diag.List.
func Load(in Input) (*model.Schema, error) {
	r, files := start(in)
	r.resolve(files)
	if err := r.report.Err(); err != nil {
		return nil, err
	}
	r.schema.Warnings = r.report.List()
	return r.schema, nil
}

func start(in Input) (*resolver, []*load.File) {
	if in.SearchPath == nil {
		in.SearchPath = func(string) []string { return nil }
	}
	report := &diag.Reporter{}
	set := load.NewSet(in.FS, in.SearchPath, report)
	set.Overlay(in.Unsaved)
	if in.Parse != nil {
		set.Parse = in.Parse
	}
	return newResolver(set, report), set.Load(in.Paths)
}

func (r *resolver) refer(use, target diag.Span, declaration model.Named) {
	if r.references != nil {
		r.references[use] = Reference{Span: use, Target: target, Declaration: declaration}
	}
}
