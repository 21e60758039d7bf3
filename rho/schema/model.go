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
//	Messages  []*Message     with those that rpcs and events declare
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
//
//	Transfer() Transfer    whether it has an upload or a download
//	IsEdge() bool          whether its service has @edge, so that the node calls it
type RPC = model.RPC

// Transfer says whether an [RPC] carries a stream of bytes, and which way.
//
//	String() string    "upload", "download" or "no transfer"
type Transfer = model.Transfer

const (
	// NoTransfer is a request and a response alone.
	NoTransfer = model.NoTransfer
	// Upload sends bytes to the node after the request.
	Upload = model.Upload
	// Download receives bytes from the node before the response.
	Download = model.Download
)

// Service is a group of rpcs and events.
//
//	Declaration
//	Parents []*Service
//	RPCs    []*RPC    each inherited rpc once, and then the service's own
//
//	Events() []*Event    likewise; of several for one message, the first
//	IsEdge() bool        whether it has @edge: the edge serves its rpcs and publishes its events
type Service = model.Service

// Event is a message that a [Service] publishes.
//
//	Name    string      that of its message, without the namespace
//	Doc     string      the comments of the event, which are also those of a message that it declares
//	Span    Span        covers the name after "event"
//	Message *Message    has an ID that no other message of its version has
//	Service *Service    the service in which it is written
type Event = model.Event
