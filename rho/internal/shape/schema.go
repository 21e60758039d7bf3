// Package shape holds layouts as plain data. It parses a description, compares a program's layout with a node's, and
// translates between them. docs/layouts.md gives the bytes and the rules.
//
// The link imports it, so it knows nothing of the compiler.
package shape

import (
	"fmt"
	"strings"
)

// Schema is a parsed description. It never changes, so goroutines may share it.
type Schema struct {
	// Types holds the declared types, each after those that it holds. Several parts may each have one declaration,
	// and then it is in these lists several times.
	Types    []*Type
	RPCs     []*RPC
	Services []*Service

	// byID has each message once, however many parts hold it.
	byID map[uint16][]*Type
	uses map[idInNamespace]int
	// declared has every type and rpc, and sides says of each event whether the edge publishes it.
	declared map[identity]bool
	sides    map[identity]bool
	// travellers holds each rpc, and each message with an id, that has its name.
	travellers map[qualified]traveller
}

// Namespace is a name, which may be empty, and the version byte of its messages.
type Namespace struct {
	Name    Name
	Version uint8
	// Hashed is set if it comes from a table, so that nothing in it has the text of a name.
	Hashed bool
}

// Declaration is what a declared type, an rpc and a service have.
type Declaration struct {
	Namespace *Namespace
	Name      Name
}

// FullName returns the name with its namespace. It is "" for a declaration in a table.
func (d *Declaration) FullName() string {
	if d.Namespace.Name.Text == "" {
		return d.Name.Text
	}
	return d.Namespace.Name.Text + "." + d.Name.Text
}

// Kind is a kind of type. Those below Enum are also their codes in a description.
type Kind uint8

// The kinds of type.
const (
	Bool Kind = iota
	U8
	I8
	U16
	I16
	U32
	I32
	U64
	I64
	F32
	F64
	Text
	Array
	List
	Optional
	Enum
	Flags
	Message
	Union
)

func (k Kind) String() string {
	return [...]string{"bool", "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f32", "f64",
		"string", "array", "list", "option", "enum", "flags", "message", "union"}[k]
}

// IsInteger reports whether k is one of U8 to I64.
func (k Kind) IsInteger() bool { return U8 <= k && k <= I64 }

// IsSigned reports whether k is I8, I16, I32 or I64.
func (k Kind) IsSigned() bool { return k.IsInteger() && k%2 == 0 }

// IsFloat reports whether k is F32 or F64.
func (k Kind) IsFloat() bool { return k == F32 || k == F64 }

func (k Kind) hasValues() bool { return k == Enum || k == Flags }

// Sizes on the wire, in bytes.
const (
	versionSize  = 1
	presenceSize = 1
	countSize    = 2
	tagSize      = 4
)

// Type is any type. Each field says to which kinds it applies.
type Type struct {
	Kind Kind
	Size int
	// Length is that of text or an array, or a list's bound. Elem is what an array, a list or an option holds.
	Length int
	Elem   *Type
	// Number is the kind of a bool or a number, or the integer that carries an enum or flags.
	Number Kind

	// Declaration is that of an enum, flags, a message or a union.
	Declaration
	// Traits holds the bits TypeWritten, or Extensible, DerivedID and OwnID.
	Traits uint8
	Values []Value
	// Members holds fields in the order of the wire, or arms.
	Members []Member
	// Reserved is the bytes after a message's last field, or the least room of a union, which is open if that is not 0.
	Reserved int
	// ID is a message's, or 0. RPC is the rpc of which it is a block, or nil.
	ID  uint16
	RPC *RPC

	depth int
}

// Value is a name in an enum or flags.
type Value struct {
	Name Name
	Was  []Name
	// Number is extended to 64 bits by the sign of its type.
	Number uint64
}

// Member is a field or an arm.
type Member struct {
	Name Name
	Was  []Name
	Type *Type
	// Offset counts the version byte or the tag. Gap is the reserved bytes before a field.
	Offset, Gap int
	Tag         uint32
	// Notes holds the bits from HasDefault to ExcludesZero.
	Notes uint8
	Unit  Name
	// Default, Low and High are bytes of the wire, without the zeros at their end.
	Default, Low, High string
}

// Has reports whether a bit of Notes is set.
func (m *Member) Has(note uint8) bool { return m.Notes&note != 0 }

// Transfer says whether a call carries a stream of bytes, and which way.
type Transfer uint8

// The kinds of Transfer.
const (
	NoTransfer Transfer = iota
	Uploads
	Downloads
)

func (t Transfer) String() string { return [...]string{"no transfer", "an upload", "a download"}[t] }

// RPC is a call. Error is nil if it has no such block.
type RPC struct {
	Declaration
	Request, Response, Error *Type
	Transfer                 Transfer
	// Edge is set if its service has @edge.
	Edge bool
}

// Service holds its own rpcs and events, and not those of its parents.
type Service struct {
	Declaration
	Edge    bool
	Parents []*Service
	RPCs    []*RPC
	Events  []*Type
}

// String returns the type much as a schema writes it. A type from a table has its kind for a name.
func (t *Type) String() string {
	switch {
	case t.Kind == Text:
		return fmt.Sprintf("string[%d]", t.Length)
	case t.Kind == Array:
		return fmt.Sprintf("%s[%d]", t.Elem, t.Length)
	case t.Kind == List:
		return fmt.Sprintf("%s[<=%d]", t.Elem, t.Length)
	case t.Kind == Optional:
		return t.Elem.String() + "?"
	case t.Kind.hasValues():
		return strings.TrimSpace(t.Kind.String()+" "+t.Name.Text) + ": " + t.Number.String()
	}
	return strings.TrimSpace(t.Kind.String() + " " + t.Name.Text)
}

// Element returns what is left of a type without its arrays, lists and options.
func (t *Type) Element() *Type {
	for t.Elem != nil {
		t = t.Elem
	}
	return t
}

// alwaysHeld returns what is left of a type without its arrays.
func (t *Type) alwaysHeld() *Type {
	for t.Kind == Array {
		t = t.Elem
	}
	return t
}

func (t *Type) version() uint8 { return t.Namespace.Version }

func (t *Type) isOpen() bool { return t.Kind == Union && t.Reserved > 0 }

func (t *Type) isExtensible() bool { return t.Kind == Message && t.Traits&Extensible != 0 }

// identity tells declarations apart by hashes alone, so that a table gives the verdicts that names do.
type identity struct {
	namespace, name uint32
	version         uint8
	// kind is Enum for flags too, and Bool for an rpc.
	kind Kind
}

func (d *Declaration) identityAs(kind Kind) identity {
	return identity{d.Namespace.Name.hash, d.Name.hash, d.Namespace.Version, kind}
}

func (t *Type) identity() identity {
	if t.Kind == Flags {
		return t.identityAs(Enum)
	}
	return t.identityAs(t.Kind)
}

func (r *RPC) identity() identity { return r.identityAs(Bool) }

type idInNamespace struct {
	namespace uint32
	id        uint16
}

type qualified struct{ namespace, name string }

// traveller is an rpc or else a message.
type traveller struct {
	rpc     *RPC
	message *Type
}

func (s *Schema) find(name string) traveller {
	dot := strings.LastIndexByte(name, '.')
	return s.travellers[qualified{name[:max(dot, 0)], name[dot+1:]}]
}

// index fills the maps, once every part has been read.
func (s *Schema) index() {
	s.byID, s.uses, s.travellers = map[uint16][]*Type{}, map[idInNamespace]int{}, map[qualified]traveller{}
	s.declared, s.sides = map[identity]bool{}, map[identity]bool{}
	enter := func(d *Declaration, t traveller) {
		if key := (qualified{d.Namespace.Name.Text, d.Name.Text}); !d.Namespace.Hashed && s.travellers[key] == (traveller{}) {
			s.travellers[key] = t
		}
	}
	type numbered struct {
		identity
		id uint16
	}
	places := map[numbered]int{}
	for _, t := range s.Types {
		if s.declared[t.identity()] = true; t.ID == 0 {
			continue
		}
		enter(&t.Declaration, traveller{message: t})
		key := numbered{t.identity(), t.ID}
		if i, seen := places[key]; !seen {
			places[key], s.byID[t.ID] = len(s.byID[t.ID]), append(s.byID[t.ID], t)
			s.uses[idInNamespace{t.Namespace.Name.hash, t.ID}]++
		} else if s.byID[t.ID][i].Namespace.Hashed {
			s.byID[t.ID][i] = t
		}
	}
	for _, rpc := range s.RPCs {
		s.declared[rpc.identity()] = true
		enter(&rpc.Declaration, traveller{rpc: rpc})
	}
	for _, service := range s.Services {
		for _, event := range service.Events {
			s.sides[event.identity()] = service.Edge
		}
	}
}

// HasNames reports whether no part is a table.
func (s *Schema) HasNames() bool {
	for _, t := range s.Types {
		if t.Namespace.Hashed {
			return false
		}
	}
	return true
}

// Event reports whether some service publishes a message, and whether that service has @edge.
func (s *Schema) Event(message *Type) (isEvent, edge bool) {
	edge, isEvent = s.sides[message.identity()]
	return isEvent, edge
}
