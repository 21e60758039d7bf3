// Package model holds a resolved schema: its declarations, their types, and each offset, size and id.
//
// Package schema shows these types to users, so every exported field and method is public, and is
// documented there too. What only the compiler needs is a function of this package, and stays private.
package model

import "github.com/rules-rho/rules_rho/rho/internal/base/diag"

// Schema is everything that was read together.
type Schema struct {
	// Namespaces is ordered by name.
	Namespaces []*Namespace
	// Files is in an order that does not depend on how the files were reached.
	Files []*File
	// Warnings lists what is allowed but probably not meant.
	Warnings diag.List

	byName map[string][]Named
}

// Namespace is a set of files that share names and a version.
type Namespace struct {
	// Name is empty if no file declares a namespace.
	Name string
	// Version is the first byte of each of its messages.
	Version uint8
	Files   []*File
	Declarations
}

// File is one .rho file.
type File struct {
	// Path is the path by which the file was first reached.
	Path string
	// Module is the name on its module line, if it has one.
	Module    string
	Namespace *Namespace
	// NamespaceSpan is the name on its namespace line. It is zero in a file that joined the namespace of others.
	NamespaceSpan diag.Span
	Includes      []Include
	Declarations

	extended bool
	doc      string
	source   *diag.Source
}

// SetSource records the text that a file was read from.
func SetSource(f *File, source *diag.Source) { f.source = source }

// SourceOf returns what SetSource was given.
func SourceOf(f *File) *diag.Source { return f.source }

// SetDoc records the comment on a file's namespace line.
func SetDoc(f *File, doc string) { f.doc = doc }

// DocOf returns what SetDoc was given, or "".
func DocOf(f *File) string { return f.doc }

// SetExtended records that a file uses a construct that the first release did not have.
func SetExtended(f *File) { f.extended = true }

// IsExtended reports whether SetExtended was called. Such a schema's descriptor has a later format.
func IsExtended(f *File) bool { return f.extended }

// Include is an include line and the file that it names.
type Include struct {
	// Path is as written, and Span covers it with its quotes.
	Path string
	Span diag.Span
	File *File
}

// Declarations holds what a file or a namespace declares, each kind in the order written.
type Declarations struct {
	Constants []*Constant
	Enums     []*Enum
	// Messages includes those that rpcs and events declare.
	Messages []*Message
	Unions   []*Union
	// RPCs includes those within services, and those that attributes stand for.
	RPCs     []*RPC
	Services []*Service
}

// Named is a *Constant, *Enum, *Message, *Union, *RPC or *Service.
type Named interface {
	Declared() *Declaration
}

// Declaration is what every Named has.
type Declaration struct {
	Name string
	// Doc is the text of its comments, without their markers.
	Doc string
	// Span covers the name. For what an rpc or attribute implies, it covers the name of that.
	Span diag.Span
	File *File

	added *Annotations
}

// Declared returns d itself.
func (d *Declaration) Declared() *Declaration { return d }

// FullName returns the name with its namespace, as in "telemetry.v1.Sample".
func (d *Declaration) FullName() string {
	if d.File.Namespace.Name == "" {
		return d.Name
	}
	return d.File.Namespace.Name + "." + d.Name
}

// String returns the full name.
func (d *Declaration) String() string { return d.FullName() }

// Constant is a named number, bool or string.
type Constant struct {
	Declaration
	// Type is a Scalar or a Text.
	Type Type
	// Value is an int64 for a signed type and a uint64 for an unsigned one, or a float64, bool or string.
	Value any
}

// RPC is a call: a request, and either a response or a failure.
type RPC struct {
	Declaration
	Request, Response *Message
	// Error is nil if the rpc has no error block.
	Error *Message
	// Service is the service that declares it, or nil.
	Service *Service
}

// Service is a group of rpcs and events.
type Service struct {
	Declaration
	Parents []*Service
	// RPCs holds each inherited rpc once, and then the service's own.
	RPCs []*RPC
}
