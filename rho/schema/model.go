package schema

import "github.com/rules-rho/rules_rho/rho/internal/model"

// Schema is everything that was read together.
//
//	Namespaces []*Namespace    ordered by name
//	Files      []*File         in an order that does not depend on how the files were reached
//	Warnings   Diagnostics     what is allowed but probably not meant
//
// These find a declaration by its full name, or by its bare name if only one namespace has it:
//
//	Lookup(name string) (Named, error)
//	Message(name string) (*Message, error)
//	RPC(name string) (*RPC, error)
type Schema = model.Schema

// Namespace is a set of files that share names and a version.
//
//	Name    string    empty if no file declares a namespace
//	Version uint8     the first byte of each of its messages
//	Files   []*File
//	Declarations
type Namespace = model.Namespace

// File is one .rho file.
//
//	Path          string        the path by which it was first reached
//	Module        string        the name on its module line, if it has one
//	Namespace     *Namespace
//	NamespaceSpan Span          the name on its namespace line; zero if it joined the namespace of others
//	Includes      []Include
//	Declarations
type File = model.File

// Include is an include line and the file that it names.
//
//	Path string    as written
//	Span Span      covers Path with its quotes
//	File *File
type Include = model.Include

// Declarations holds what a file or a namespace declares, each kind in the order written.
//
//	Constants []*Constant
//	Enums     []*Enum
//	Messages  []*Message     with those that rpcs declare
//	Unions    []*Union
//	RPCs      []*RPC         with those within services, and those that attributes stand for
//	Services  []*Service
type Declarations = model.Declarations

// Named is a *[Constant], *[Enum], *[Message], *[Union], *[RPC] or *[Service].
//
//	Declared() *Declaration
type Named = model.Named

// Declaration is what every [Named] embeds.
//
//	Name string
//	Doc  string          the text of its comments, without their markers
//	Span Span            covers the name; for what an rpc or attribute implies, the name of that
//	File *File
//
//	FullName() string    the name with its namespace, as in "telemetry.v1.Sample"
//	String() string      the same
//	Deprecated() string  the reason of its @deprecated, or ""
//	CName() string       its @c_name, or ""
//	Declared() *Declaration
type Declaration = model.Declaration

// Constant is a named number, bool or string.
//
//	Declaration
//	Type  Type    a Scalar or a Text
//	Value any     an int64 for a signed type and a uint64 for an unsigned one, or a float64, bool or string
//
//	Unit() string    its @unit, or ""
type Constant = model.Constant

// RPC is a call: a request, and either a response or a failure.
//
//	Declaration
//	Request  *Message
//	Response *Message
//	Error    *Message    nil if it has no error block
//	Service  *Service    the service that declares it, or nil
type RPC = model.RPC

// Service is a group of rpcs.
//
//	Declaration
//	Parents []*Service
//	RPCs    []*RPC    each inherited rpc once, and then the service's own
type Service = model.Service
