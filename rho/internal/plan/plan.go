// Package plan says what one run of a back end generates, and where the types
// that it does not generate come from.
package plan

import (
	"fmt"
	"slices"

	"github.com/rules-rho/rules_rho/rho/schema"
)

// Library is a set of files of one namespace that are generated together, and the options for them.
type Library struct {
	// Files is not empty. Its order does not matter.
	Files []*schema.File

	// A dependent's #include names its own CIncludeRoot, and then this library's CHeader.
	CHeader, CIncludeRoot string
	// CPrefix goes before each source-level C name.
	CPrefix string
	// CAligned drops the packed attribute.
	CAligned bool

	GoImportPath, GoPackage string
	// GoNativeStrings makes text fields Go strings.
	GoNativeStrings bool
}

// Namespace returns the namespace of the library's files.
func (l *Library) Namespace() *schema.Namespace { return l.Files[0].Namespace }

// Declarations returns what the library's files declare, in the schema's order of files.
func (l *Library) Declarations() schema.Declarations {
	return Merge(l.orderedFiles())
}

func (l *Library) orderedFiles() []*schema.File {
	own := make(map[*schema.File]bool, len(l.Files))
	for _, file := range l.Files {
		own[file] = true
	}
	return slices.DeleteFunc(slices.Clone(l.Namespace().Files), func(file *schema.File) bool { return !own[file] })
}

// Merge joins the declarations of files.
func Merge(files []*schema.File) schema.Declarations {
	var all schema.Declarations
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
	Files   []*schema.File
	schema.Declarations

	// Reached holds Files and all that they include or refer to, through any
	// chain. A file comes after those that it needs, unless they need it too.
	Reached []*schema.File
	// Imports holds the other libraries that Files need directly, and Dependencies all that they reach.
	Imports, Dependencies []*Library

	set *Set
}

// Output is one generated file.
type Output struct {
	// Path is relative and slash-separated.
	Path    string
	Content []byte
}

// UnownedError reports a file that the library reaches and that no library generates.
type UnownedError struct{ File *schema.File }

func (e *UnownedError) Error() string {
	return fmt.Sprintf("no library generates %s", e.File.Path)
}

// New plans the generation of library. Every other file that it reaches must be in one of the others.
func New(library *Library, others []*Library) (*Plan, error) {
	return NewSet(append(slices.Clone(others), library)).Plan(library)
}

// Owner returns the library that generates a declaration.
func (p *Plan) Owner(declaration schema.Named) *Library {
	return p.set.owner(declaration.Declared().File)
}

// Owns reports whether this run generates a declaration.
func (p *Plan) Owns(declaration schema.Named) bool { return p.Owner(declaration) == p.Library }

// OwnsFile is Owns for a file.
func (p *Plan) OwnsFile(file *schema.File) bool { return p.set.owner(file) == p.Library }
