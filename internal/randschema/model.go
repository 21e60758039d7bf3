// Package randschema makes random schemas and values for tests, and knows their
// bytes and JSON. It is written from the wire table and shares no code with the
// product, so that it can be the product's judge.
package randschema

// Kind is what sort of type a Type is.
type Kind uint8

// The kinds of type.
const (
	Bool Kind = iota
	Unsigned
	Signed
	Float
	Text
	Array
	List
	Enum
	Message
	Union
	Option
)

// Schema is a set of files. A test may edit it, and call Sources again.
type Schema struct {
	// Files holds each file after those that it includes. The last reaches all the others.
	Files []*File
	// Namespaces is in the order of Files.
	Namespaces []*Namespace
	// Options are those that it was made with.
	Options
}

// Namespace has an empty name if the schema declares none.
type Namespace struct {
	Name    string
	Version uint8
}

// File is one .rho file.
type File struct {
	Path      string
	Namespace *Namespace
	Includes  []*File
	Constants []*Constant
	// Types holds the enums, messages and unions, each after those that it holds. Those of RPCs are among them.
	Types []*Type
	RPCs  []*RPC
	// Services holds those that may have events, several rpcs or @edge. Any other is only a name in its one rpc.
	Services []*Service
	// Style seeds the order of declarations, separators, aliases and comments, none of which changes a byte.
	Style uint64
}

// Type is any type of the language, with aliases unwound.
type Type struct {
	Kind Kind
	// Length is the width of a number, the length of text or an array, or the bound of a list.
	Length int
	// Elem is what an array, a list or an option holds.
	Elem *Type

	// Name, File and Members are set for an enum, a message or a union.
	Name    string
	File    *File
	Members []Member
	// ID is the id of a message, or 0.
	ID uint16
	// OwnID says that @id gives the id: the message's own, or its rpc's.
	OwnID bool

	// Base is the integer type written after an enum's name, or nil. Flags are an enum, and always have one.
	Base  *Type
	Flags bool
	// Reserved is the least room of a union, which is then open. In a message, it is the bytes kept after the last field that is no extension.
	Reserved int
	// Extensible says that a message has an extensions block, which may be empty.
	Extensible bool
	Marks
}

// Marks are the annotations that change no value. An empty one is not written.
type Marks struct {
	Unit, Deprecated, CName string
}

// Range holds the inclusive ends of a number's values.
type Range struct {
	Low, High Value
}

// Member is a field, an arm or an enum value.
type Member struct {
	Name string
	// Type is nil for an enum value.
	Type *Type
	// Number is an arm's tag or an enum's value, which for a u64 is its bit pattern.
	Number int64

	// Reserved is the bytes kept before a field that is no extension.
	Reserved int
	// Extension is set for the last fields of an extensible message.
	Extension bool
	Default   *Value
	// Range holds for each number of an array, a list or an option.
	Range *Range
	// Was holds its former names.
	Was []string
	Marks
}

// Constant is a named bool, number or text.
type Constant struct {
	Name  string
	Type  *Type
	Value Value
	Marks
}

// RPC is a call. Error may be nil.
type RPC struct {
	Name                     string
	Request, Response, Error *Type
	// Service names the service that holds it, or is empty.
	Service string
	// Inherits names a service that Service inherits from, or is empty.
	Inherits string
	// Attribute names the attribute that implies it, or is empty. Such an rpc's name begins with Get or Set.
	Attribute  string
	Deprecated string
	// Transfer is "upload", "download" or empty.
	Transfer string
}

// Service holds its events, and the rpcs of its file that name it.
type Service struct {
	Name   string
	Edge   bool
	Events []Event
}

// Event is a message that a service publishes. The message is among its file's Types either way.
type Event struct {
	Message *Type
	// Declared says that the message is written within the service.
	Declared bool
}

// Root returns the file that reaches all the others.
func (s *Schema) Root() *File { return s.Files[len(s.Files)-1] }

// Types returns the declared types of the given kinds, each after those that it holds.
func (s *Schema) Types(kinds ...Kind) []*Type {
	var types []*Type
	for _, file := range s.Files {
		for _, t := range file.Types {
			for _, kind := range kinds {
				if t.Kind == kind {
					types = append(types, t)
				}
			}
		}
	}
	return types
}

// HasTwin reports whether another namespace declares a type of the same name.
func (s *Schema) HasTwin(t *Type) bool {
	for _, other := range s.Types(t.Kind) {
		if other != t && other.Name == t.Name {
			return true
		}
	}
	return false
}

// FullName returns a declared type's name with its namespace.
func (t *Type) FullName() string {
	if t.File.Namespace.Name == "" {
		return t.Name
	}
	return t.File.Namespace.Name + "." + t.Name
}

// Carrier returns the integer type of an enum, and any other type as it is.
func (t *Type) Carrier() *Type {
	if t.Kind != Enum {
		return t
	}
	if t.Base != nil {
		return t.Base
	}
	for _, value := range t.Members {
		if value.Number >= 1<<31 {
			return &Type{Kind: Unsigned, Length: 4}
		}
	}
	return &Type{Kind: Signed, Length: 4}
}

// Innermost returns what a type holds within all its arrays, lists and options.
func (t *Type) Innermost() *Type {
	for t.Elem != nil {
		t = t.Elem
	}
	return t
}

// IsNumber reports whether a type is an integer or a float.
func (t *Type) IsNumber() bool { return t.Kind == Unsigned || t.Kind == Signed || t.Kind == Float }

// IsOpen reports whether a type is a union that keeps a tag with no arm.
func (t *Type) IsOpen() bool { return t.Kind == Union && t.Reserved > 0 }

// IsError reports whether a type is an rpc's error block.
func (t *Type) IsError() bool {
	if t.Kind != Message {
		return false
	}
	rpc := t.File.rpcOf(t)
	return rpc != nil && rpc.Error == t
}
