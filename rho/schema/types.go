package schema

import "github.com/rules-rho/rules_rho/rho/internal/model"

// Type is a [Scalar], [Text], [Array], [List], [Optional], *[Enum], *[Message] or *[Union]. Aliases are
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
	// PresenceSize is the size of the 0 or 1 that begins an optional value.
	PresenceSize = model.PresenceSize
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

// Optional is the [Type] T?: a byte that is 0 or 1, then T, or zeros if it is absent. It is only ever a field's whole type.
//
//	Elem Type
type Optional = model.Optional

// Enum is a [Type]: an integer with names for some of its values, or for flags its bits.
//
//	Declaration
//	Values   []*EnumValue
//	Unsigned bool              set if its type is, or with none written if a value is too large for an i32
//	Flags    bool              set if the values are masks, which may be joined
//
//	Scalar() Scalar            the integer type that carries it: the one written, or else I32 or U32
//	HasWrittenType() bool      whether the schema gives it a type, as it always does for flags
//	Distinct() []*EnumValue    the values that are printed: of several names for one number, the first
type Enum = model.Enum

// EnumValue is one name in an [Enum].
//
//	Name   string
//	Doc    string
//	Span   Span
//	Number int64           the bit pattern, for a u64 that is too large for it
//
//	Deprecated() string    the reason of its @deprecated, or ""
//	CName() string         its @c_name, or ""
//	Was() []string         the names in its @was, as written
type EnumValue = model.EnumValue

// Message is a [Type]: a version byte and then fields.
//
//	Declaration
//	Fields     []*Field      in the order of the wire, so any extensions come last
//	Reserved   []Reserved    the bytes between them that are kept for later ones
//	Extensible bool          set if it has an extensions block, even an empty one
//	ID         uint16        its id in a frame and on the bus, or 0 if it has none
//	DerivedID  bool          set if ID comes from the name of its rpc or event, and not from @id or the enum MessageId
//	RPC        *RPC          the rpc that declares it, or nil
//
//	Version() uint8          its first byte
//	MinWireSize() int        its size without the extensions, which is the least that a reader needs
type Message = model.Message

// Reserved is bytes of a [Message] that are written as zeros and never read.
//
//	Offset int
//	Size   int
type Reserved = model.Reserved

// Union is a [Type]: a tag and then one arm, or none. It has room for its widest arm.
//
//	Declaration
//	Arms     []*Field
//	Reserved int    the least room that it has; above 0 it is open, and keeps an unknown tag with its bytes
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
//
//	Default() any          the value after "=", or nil: as a Constant's Value, and for an enum or flags an int64
//	IsExtension() bool     whether it is in its message's extensions block
//	Unit() string          its @unit or else its alias's, or ""
//	Range() *Range         likewise, or nil; it holds for each number in an array, list or option
//	Deprecated() string    the reason of its @deprecated, or ""
//	CName() string         its @c_name, or ""
//	Was() []string         the names in its @was, as written
type Field = model.Field

// Range is the values that a number may have. Both ends are inclusive.
//
//	Low  any    an int64 for a signed type, a uint64 for an unsigned one, or a float64
//	High any
//
//	Contains(number any) bool    for a number of that same Go type; NaN is outside
type Range = model.Range
