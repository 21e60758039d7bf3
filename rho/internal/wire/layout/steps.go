// Package layout lowers a type, once, to the steps that read and write it.
//
// A reader runs all of a type's checks, and only then its moves, so that a failure changes nothing.
// A writer runs the same moves the other way. Back ends print the steps, and dynamic interprets
// them, so what a construct means on the wire is written here alone.
package layout

import "github.com/rules-rho/rules_rho/rho/internal/model"

// Layout is the steps of a message, a union, an array, a list or an option. Its offsets count from the start of the value.
type Layout struct {
	Type   model.Type
	Checks []Check
	Moves  []Move
	// Tests is empty unless the value holds a number with a range.
	Tests []Test
	// Extensions holds a message's last fields, which Checks and Moves have too. Only a message that is read alone may lack them.
	Extensions []Extension
	// HasDefaults is set if Defaults gives the type's own fields a default, or those of a message that it always holds.
	HasDefaults bool
	// Varies is set if it holds a count or a tag, at any depth. A program may set one wrongly, so a write can fail.
	Varies bool
	// Loose is set if a reader takes different bytes for the same value, as it does after the zero that ends text.
	Loose bool
}

// Extension is a field that the input may end before. Input that ends within it is short.
// If it is there, its Check, which may be nil, and its Move are done. Otherwise it takes its Fallback.
type Extension struct {
	Field *model.Field
	// End is the offset after it.
	End   int
	Check Check
	Move  Move
}

// A Check is what bytes must pass: an Equal, AtMost, Loop[Check], Switch[Check], If[Check] or Call.
type Check interface{ check() }

// A Move carries part of a value to or from the wire: a Version, Number, Text, Bytes, Zeros, ZeroTail,
// Loop[Move], Switch[Move], If[Move] or Call.
type Move interface{ move() }

// Place is a part of the value in hand, which is that of a Layout or one item of a Loop.
type Place struct {
	Offset int
	// Field is a message's field or a union's arm. Without one, Part says which part it is.
	Field *model.Field
	Part  Part
}

func (p Place) place() Place { return p }

// PlaceOf returns the place of a Number, Text or Call.
func PlaceOf(step any) Place { return step.(interface{ place() Place }).place() }

// Part is a part of a value that the schema does not name.
type Part uint8

// The parts of a value.
const (
	Whole Part = iota
	// Count is a list's number of items.
	Count
	// Tag says which arm a union holds.
	Tag
	// Present says whether an option has its Value.
	Present
	Value
)

// Equal checks that the first byte is a message's version.
type Equal struct{ Message *model.Message }

// Version writes a message's first byte. A reader has checked it, and passes over it.
type Version struct{ Message *model.Message }

// AtMost checks a list's count, or the first byte of an option.
type AtMost struct {
	Place
	Scalar model.Scalar
	Limit  int
}

// Holds reports whether every number of that width passes, so that there is nothing to test.
func (a AtMost) Holds() bool { return uint64(a.Limit) >= 1<<(8*a.Scalar.WireSize())-1 }

// Number moves a little-endian number. A bool is written as 0 or 1, and read as true unless it is 0.
type Number struct {
	Place
	Scalar model.Scalar
	// Enum is the type that the number has, if that is not Scalar.
	Enum *model.Enum
	// Bound, if set, is what a writer must check of the number first.
	Bound *AtMost
}

// Text moves up to Length bytes, as far as the first zero, and fills the rest with zeros.
type Text struct {
	Place
	Length int
}

// Bytes moves an open union's room for an arm as it is, for a tag that the schema does not know.
type Bytes struct{ Offset, Size int }

// Zeros writes bytes that a reader ignores.
type Zeros struct{ Offset, Size int }

// Slots is where the items of an array or a list lie.
type Slots struct {
	Offset int
	// Length is the number of slots, and Size the bytes of each.
	Length, Size int
	// Used is the count of a list, which has been moved or checked by then. It is nil if every slot is in use.
	Used *AtMost
}

// End returns the offset after the last slot.
func (s Slots) End() int { return s.Offset + s.Length*s.Size }

// ZeroTail clears the slots that are not in use, on the wire or in the value.
type ZeroTail struct{ Slots }

// Loop does Body with each item in use as the value in hand.
type Loop[S any] struct {
	Slots
	Body S
}

// Switch does the steps of the arm that Tag names, or None for the tag 0.
// Any other tag is a failure, unless the union is Open: then it does Other.
type Switch[S any] struct {
	Union *model.Union
	Tag   Number
	Arms  []Arm[S]
	None  []S
	Open  bool
	Other []S
}

// If does Then where an option's Flag is set. Otherwise a writer does Else, and a reader zeroes the value.
type If[S any] struct {
	Flag Number
	Then S
	Else []S
}

// Arm is one case of a Switch. Its offsets are those of the union.
type Arm[S any] struct {
	Field *model.Field
	Steps []S
}

// Call does the checks, or the moves, of a Layout at a place. A back end may print them there or in a function.
type Call struct {
	Place
	*Layout
}

func (Equal) check()     {}
func (AtMost) check()    {}
func (Loop[S]) check()   {}
func (Switch[S]) check() {}
func (If[S]) check()     {}
func (Call) check()      {}

func (Version) move()   {}
func (Number) move()    {}
func (Text) move()      {}
func (Zeros) move()     {}
func (ZeroTail) move()  {}
func (Loop[S]) move()   {}
func (Switch[S]) move() {}
func (Bytes) move()     {}
func (If[S]) move()     {}
func (Call) move()      {}
