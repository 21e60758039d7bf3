// Package plan says what one run of a back end generates, and where the types
// that it does not generate come from.
package plan

import (
	"fmt"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// Library is a set of files of one namespace that are generated together, and the options for them.
type Library struct {
	// Files is not empty. Its order does not matter.
	Files []*model.File

	// Reference is the header or the import path by which other libraries refer to this one.
	Reference string
	// Root leads from the library's folder to where references begin, as "../../" does. It is empty under a build system.
	Root string
	// Settings is what the back end made of its options.
	Settings any
}

// Namespace returns the namespace of the library's files.
func (l *Library) Namespace() *model.Namespace { return l.Files[0].Namespace }

// Declarations returns what the library's files declare, in the schema's order of files.
func (l *Library) Declarations() model.Declarations {
	return Merge(l.orderedFiles())
}

func (l *Library) orderedFiles() []*model.File {
	own := make(map[*model.File]bool, len(l.Files))
	for _, file := range l.Files {
		own[file] = true
	}
	return slices.DeleteFunc(slices.Clone(l.Namespace().Files), func(file *model.File) bool { return !own[file] })
}

// Merge joins the declarations of files.
func Merge(files []*model.File) model.Declarations {
	var all model.Declarations
	for _, file := range files {
		all.Constants = append(all.Constants, file.Constants...)
		all.Enums = append(all.Enums, file.Enums...)
		all.Messages = append(all.Messages, file.Messages...)
		all.Unions = append(all.Unions, file.Unions...)
		all.RPCs = append(all.RPCs, file.RPCs...)
		all.Services = append(all.Services, file.Services...)
	}
	return all
}

// Plan is the work of one run of a back end.
type Plan struct {
	// Library is what to generate. Files and Declarations are its own, in order.
	Library *Library
	Files   []*model.File
	model.Declarations

	// Imports holds the other libraries that Files need directly.
	Imports []*Library

	// roots is where Reached begins.
	roots []*model.File
	set   *Set
}

// Output is one generated file.
type Output struct {
	// Path is relative and slash-separated.
	Path    string
	Content []byte
}

// UnownedError reports a file that the library reaches and that no library generates.
type UnownedError struct{ File *model.File }

func (e *UnownedError) Error() string {
	return fmt.Sprintf("no library generates %s", e.File.Path)
}

// New plans the generation of library. Every other file that it reaches must be in one of the others.
func New(library *Library, others []*Library) (*Plan, error) {
	return NewSet(append(slices.Clone(others), library)).Plan(library)
}

// Reached returns Files and all that they include or refer to, through any chain. A file comes after
// those that it needs, unless they need it too. Each call is a walk, and only one may run at a time.
func (p *Plan) Reached() []*model.File {
	nodes := p.set.reach(p.roots)
	files := make([]*model.File, len(nodes))
	for i, n := range nodes {
		files[i] = n.file
	}
	return files
}

// Dependencies returns the other libraries that hold what is Reached.
func (p *Plan) Dependencies() []*Library { return p.set.otherOwners(p.Library, p.set.reach(p.roots)) }

// Reaching returns the plan of the same library, as if it included these files.
func (p *Plan) Reaching(files []*model.File) *Plan {
	wider := *p
	wider.roots = files
	return &wider
}

// Owner returns the library that generates a declaration.
func (p *Plan) Owner(declaration model.Named) *Library {
	return p.set.owner(declaration.Declared().File)
}

// Owns reports whether this run generates a declaration.
func (p *Plan) Owns(declaration model.Named) bool { return p.Owner(declaration) == p.Library }

// OwnsFile is Owns for a file.
func (p *Plan) OwnsFile(file *model.File) bool { return p.set.owner(file) == p.Library }
