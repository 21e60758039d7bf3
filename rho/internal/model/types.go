package model

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// Type is a Scalar, Text, Array, List, *Enum, *Message or *Union. Aliases are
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

// elementString brackets an element that a schema could only write through an alias.
func elementString(element Type) string {
	switch element.(type) {
	case Text, Array, List:
		return "(" + element.String() + ")"
	}
	return element.String()
}

// Enum is a 32-bit integer with names for some of its values.
type Enum struct {
	Declaration
	Values []*EnumValue
	// Unsigned is set if a value is too large for an i32.
	Unsigned bool
}

// EnumValue is one name in an Enum.
type EnumValue struct {
	Name, Doc string
	Span      diag.Span
	Number    int64
}

// Scalar returns the integer type that carries the enum: I32 or U32.
func (e *Enum) Scalar() Scalar {
	if e.Unsigned {
		return U32
	}
	return I32
}

// WireSize returns 4.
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
	Fields []*Field
	// ID is the message's id in a frame and on the bus, or 0 if it has none.
	ID uint16
	// DerivedID is set if ID comes from the rpc's name, and not from the enum MessageId.
	DerivedID bool
	// RPC is the rpc that declares the message, or nil.
	RPC *RPC

	placement placement
}

// Version returns the message's first byte.
func (m *Message) Version() uint8 { return m.File.Namespace.Version }

// WireSize returns the size of the version and the fields.
func (m *Message) WireSize() int { return m.placement.size }

// Union is a tag and then one arm, or none.
type Union struct {
	Declaration
	Arms []*Field

	placement placement
}

// WireSize returns the size of the tag and the widest arm.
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
}

func (Scalar) isType()   {}
func (Text) isType()     {}
func (Array) isType()    {}
func (List) isType()     {}
func (*Enum) isType()    {}
func (*Message) isType() {}
func (*Union) isType()   {}
