package model

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// Type is a Scalar, Text, Array, List, Optional, *Enum, *Message or *Union. Aliases are
// unwound. Two Types from one Schema are the same type exactly when they are ==.
type Type interface {
	// WireSize returns the number of bytes that every value of the type takes.
	WireSize() int
	// String returns the type as a schema writes it, with declared types by their full names.
	String() string
	isType()
}

// Sizes on the wire, in bytes.
const (
	// VersionSize is the size of the version that begins a message.
	VersionSize = 1
	// CountSize is the size of the count that begins a list.
	CountSize = 2
	// TagSize is the size of the tag that begins a union.
	TagSize = 4
	// PresenceSize is the size of the 0 or 1 that begins an optional value.
	PresenceSize = 1
)

// Scalar is a number or a bool.
type Scalar uint8

// The scalar types.
const (
	Bool Scalar = iota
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
)

var scalarNames = [...]string{"bool", "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f32", "f64"}

func (s Scalar) String() string { return scalarNames[s] }

// WireSize returns the scalar's width.
func (s Scalar) WireSize() int { return [...]int{1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8}[s] }

// IsSigned reports whether s is I8, I16, I32 or I64.
func (s Scalar) IsSigned() bool { return s.String()[0] == 'i' }

// IsFloat reports whether s is F32 or F64.
func (s Scalar) IsFloat() bool { return s == F32 || s == F64 }

// Text is string[Length]: up to Length bytes, then zeros.
type Text struct{ Length int }

// WireSize returns Length.
func (t Text) WireSize() int  { return t.Length }
func (t Text) String() string { return fmt.Sprintf("string[%d]", t.Length) }

// Array is Elem[Length].
type Array struct {
	Elem   Type
	Length int
}

// WireSize returns the size of Length elements.
func (a Array) WireSize() int  { return a.Length * a.Elem.WireSize() }
func (a Array) String() string { return fmt.Sprintf("%s[%d]", elementString(a.Elem), a.Length) }

// List is Elem[<=Bound]: a count, then Bound slots.
type List struct {
	Elem  Type
	Bound int
}

// WireSize returns the size of the count and every slot.
func (l List) WireSize() int  { return CountSize + l.Bound*l.Elem.WireSize() }
func (l List) String() string { return fmt.Sprintf("%s[<=%d]", elementString(l.Elem), l.Bound) }

// Optional is Elem?: a byte that is 0 or 1, then Elem, or zeros if it is absent. It is only ever a field's whole type.
type Optional struct{ Elem Type }

// WireSize returns the size of the first byte and the value.
func (o Optional) WireSize() int  { return PresenceSize + o.Elem.WireSize() }
func (o Optional) String() string { return o.Elem.String() + "?" }

// elementString brackets an element that a schema could only write through an alias.
func elementString(element Type) string {
	switch element.(type) {
	case Text, Array, List:
		return "(" + element.String() + ")"
	}
	return element.String()
}

// Enum is an integer with names for some of its values, or for flags its bits.
type Enum struct {
	Declaration
	Values []*EnumValue
	// Unsigned is set if its type is, or with none written if a value is too large for an i32.
	Unsigned bool
	// Flags is set if the values are masks, which may be joined.
	Flags bool

	// written is its type, or Bool if the schema gives none.
	written Scalar
}

// EnumValue is one name in an Enum.
type EnumValue struct {
	Name, Doc string
	Span      diag.Span
	// Number holds the bit pattern of a u64 that is too large for it.
	Number int64

	added *Annotations
}

// SetScalar records the type written after an enum's name.
func SetScalar(e *Enum, s Scalar) { e.written, e.Unsigned = s, !s.IsSigned() }

// HasWrittenType reports whether the schema gives the enum a type, as it always does for flags.
func (e *Enum) HasWrittenType() bool { return e.written != Bool }

// Scalar returns the integer type that carries the enum: the one written, or else I32 or U32.
func (e *Enum) Scalar() Scalar {
	if e.HasWrittenType() {
		return e.written
	}
	if e.Unsigned {
		return U32
	}
	return I32
}

// WireSize returns the width of its Scalar.
func (e *Enum) WireSize() int { return e.Scalar().WireSize() }

// Distinct returns the values that are printed: of several names for one number, the first.
func (e *Enum) Distinct() []*EnumValue {
	var distinct []*EnumValue
	seen := map[int64]bool{}
	for _, value := range e.Values {
		if !seen[value.Number] {
			seen[value.Number] = true
			distinct = append(distinct, value)
		}
	}
	return distinct
}

// Message is a version byte and then fields.
type Message struct {
	Declaration
	// Fields is in the order of the wire, so any extensions come last.
	Fields []*Field
	// Reserved lists the bytes between fields that are kept for later ones.
	Reserved []Reserved
	// Extensible is set if the message has an extensions block, even an empty one.
	Extensible bool
	// ID is the message's id in a frame and on the bus, or 0 if it has none.
	ID uint16
	// DerivedID is set if ID comes from the name of its rpc or event, and not from @id or the enum MessageId.
	DerivedID bool
	// RPC is the rpc that declares the message, or nil.
	RPC *RPC

	placement placement
}

// Version returns the message's first byte.
func (m *Message) Version() uint8 { return m.File.Namespace.Version }

// WireSize returns the size of the version and the fields.
func (m *Message) WireSize() int { return m.placement.size }

// MinWireSize returns the size without the extensions, which is the least that a reader needs.
func (m *Message) MinWireSize() int {
	size := m.WireSize()
	for i := len(m.Fields) - 1; i >= 0 && m.Fields[i].IsExtension(); i-- {
		size = m.Fields[i].Offset
	}
	return size
}

// Reserved is bytes of a message that are written as zeros and never read.
type Reserved struct{ Offset, Size int }

// Union is a tag and then one arm, or none.
type Union struct {
	Declaration
	Arms []*Field
	// Reserved is the least room that it has for an arm. Above 0 the union is open: an unknown tag is kept, with its bytes.
	Reserved int

	placement placement
}

// WireSize returns the size of the tag and the widest arm, or the reserved bytes if they are more.
func (u *Union) WireSize() int { return u.placement.size }

// Field is a field of a Message, or an arm of a Union.
type Field struct {
	Name, Doc string
	// JSONName is Name in snake case.
	JSONName string
	Span     diag.Span
	Type     Type
	// Offset counts from the start of the message or union, its version or tag included.
	Offset int
	// Tag is an arm's tag. It is 0 for a field of a message.
	Tag uint32

	added *Annotations
}

func (Scalar) isType()   {}
func (Text) isType()     {}
func (Array) isType()    {}
func (List) isType()     {}
func (Optional) isType() {}
func (*Enum) isType()    {}
func (*Message) isType() {}
func (*Union) isType()   {}
