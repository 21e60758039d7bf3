package schema

import "github.com/rules-rho/rules_rho/rho/internal/model"

// Type is a [Scalar], [Text], [Array], [List], *[Enum], *[Message] or *[Union]. Aliases are
// unwound. Two Types from one Schema are the same type exactly when they are ==. Each has:
//
//	WireSize() int     the number of bytes that every value of the type takes
//	String() string    the type as a schema writes it, with declared types by their full names
type Type = model.Type

// Sizes on the wire, in bytes.
const (
	// VersionSize is the size of the version that begins a message.
	VersionSize = model.VersionSize
	// CountSize is the size of the count that begins a list.
	CountSize = model.CountSize
	// TagSize is the size of the tag that begins a union.
	TagSize = model.TagSize
)

// Scalar is the [Type] of a number or a bool.
//
//	IsSigned() bool    whether it is I8, I16, I32 or I64
//	IsFloat() bool     whether it is F32 or F64
type Scalar = model.Scalar

// The scalar types.
const (
	Bool = model.Bool
	U8   = model.U8
	I8   = model.I8
	U16  = model.U16
	I16  = model.I16
	U32  = model.U32
	I32  = model.I32
	U64  = model.U64
	I64  = model.I64
	F32  = model.F32
	F64  = model.F64
)

// Text is the [Type] string[N]: up to N bytes, then zeros.
//
//	Length int
type Text = model.Text

// Array is the [Type] T[N].
//
//	Elem   Type
//	Length int
type Array = model.Array

// List is the [Type] T[<=N]: a count, then N slots.
//
//	Elem  Type
//	Bound int
type List = model.List

// Enum is a [Type]: a 32-bit integer with names for some of its values.
//
//	Declaration
//	Values   []*EnumValue
//	Unsigned bool              set if a value is too large for an i32
//
//	Scalar() Scalar            the integer type that carries it: I32 or U32
//	Distinct() []*EnumValue    the values that are printed: of several names for one number, the first
type Enum = model.Enum

// EnumValue is one name in an [Enum].
//
//	Name   string
//	Doc    string
//	Span   Span
//	Number int64
type EnumValue = model.EnumValue

// Message is a [Type]: a version byte and then fields.
//
//	Declaration
//	Fields    []*Field
//	ID        uint16    its id in a frame and on the bus, or 0 if it has none
//	DerivedID bool      set if ID comes from the rpc's name, and not from the enum MessageId
//	RPC       *RPC      the rpc that declares it, or nil
//
//	Version() uint8     its first byte
type Message = model.Message

// Union is a [Type]: a tag and then one arm, or none. Its size is that of the tag and the widest arm.
//
//	Declaration
//	Arms []*Field
type Union = model.Union

// Field is a field of a [Message], or an arm of a [Union].
//
//	Name     string
//	Doc      string
//	JSONName string    Name in snake case
//	Span     Span
//	Type     Type
//	Offset   int       from the start of the message or union, its version or tag included
//	Tag      uint32    an arm's tag, and 0 for a field of a message
type Field = model.Field
