package randschema

import (
	"math"
	"math/rand/v2"
	"strings"
)

// Value is a value of some Type.
type Value struct {
	// Bits holds a bool, an integer or enum (sign-extended), a float's bits, or a union's tag.
	Bits uint64
	Text string
	// Items holds the fields of a message, the elements in use, or what a union or an option holds, if anything.
	Items []Value
	// Unknown holds all the room of an open union whose tag has no arm.
	Unknown []byte
}

// Arm returns the arm of a union that has the given tag, or nil.
func (t *Type) Arm(tag uint64) *Member {
	for i, arm := range t.Members {
		if uint64(arm.Number) == tag {
			return &t.Members[i]
		}
	}
	return nil
}

// ItemType returns the type of v.Items[i].
func (t *Type) ItemType(v Value, i int) *Type {
	switch t.Kind {
	case Message:
		return t.Members[i].Type
	case Union:
		return t.Arm(v.Bits).Type
	}
	return t.Elem
}

// Scalar returns a bool, a number or an enum as a bool, uint64, int64, float32 or float64.
func (v Value) Scalar(t *Type) any {
	switch t = t.Carrier(); {
	case t.Kind == Bool:
		return v.Bits != 0
	case t.Kind == Unsigned:
		return v.Bits
	case t.Kind == Signed:
		return int64(v.Bits)
	case t.Length == 4:
		return math.Float32frombits(uint32(v.Bits))
	}
	return math.Float64frombits(v.Bits)
}

// narrow keeps the bits that a number or enum has room for.
func narrow(t *Type, bits uint64) Value {
	t = t.Carrier()
	spare := 64 - 8*t.Length
	if t.Kind == Signed {
		return Value{Bits: uint64(int64(bits<<spare) >> spare)}
	}
	return Value{Bits: bits << spare >> spare}
}

func floatValue(t *Type, f float64) Value {
	if t.Length == 4 {
		return Value{Bits: uint64(math.Float32bits(float32(f)))}
	}
	return Value{Bits: math.Float64bits(f)}
}

// NewValue returns a random value, in which edge cases are common.
func NewValue(r *rand.Rand, t *Type) Value {
	var v Value
	items := 0
	switch t.Kind {
	case Bool:
		return Value{Bits: r.Uint64N(2)}
	case Unsigned, Signed:
		top := uint64(1) << (8*t.Length - 1)
		return narrow(t, pick(r, 0, 1, top-1, top, math.MaxUint64, 9007199254740993, r.Uint64(), r.Uint64()))
	case Float:
		infinity, negativeZero := floatValue(t, math.Inf(1)).Bits, uint64(1)<<(8*t.Length-1)
		ordinary := floatValue(t, pick(r, 0, 1.5, -0.1, 1e21, 1e-7, math.MaxFloat32)).Bits
		// One above infinity is a signalling NaN, which a careless conversion changes.
		return narrow(t, pick(r, ordinary, ordinary, r.Uint64(), 1, negativeZero, infinity-1, infinity, infinity|negativeZero, infinity+1, math.MaxUint64))
	case Enum:
		named := uint64(pick(r, t.Members...).Number)
		if t.Flags {
			named = pick(r, 0, named, named|uint64(pick(r, t.Members...).Number))
		}
		return narrow(t, pick(r, named, named, 390, math.MaxUint64, r.Uint64()))
	case Text:
		return Value{Text: newText(r, pick(r, 0, t.Length, t.Length, r.IntN(t.Length)))}
	case Array:
		items = t.Length
	case List:
		items = pick(r, 0, t.Length, r.IntN(t.Length+1))
	case Message:
		items = len(t.Members)
	case Option:
		items = pick(r, 0, 1, 1)
	case Union:
		if t.IsOpen() && oneIn(r, 3) {
			return newUnknown(r, t)
		}
		if !oneIn(r, 6) {
			v.Bits, items = uint64(pick(r, t.Members...).Number), 1
		}
	}
	for i := range items {
		if t.Kind == Message && t.Members[i].mayBeLeftOut() && oneIn(r, 4) {
			v.Items = append(v.Items, t.Members[i].Fallback())
		} else {
			v.Items = append(v.Items, NewValue(r, t.ItemType(v, i)))
		}
	}
	return v
}

// unknownTag returns a tag other than 0 that no arm has.
func unknownTag(r *rand.Rand, t *Type) uint64 {
	for {
		if tag := pick(r, 1, 7, 257, 1<<24, 1<<31, math.MaxUint32, uint64(r.Uint32())); tag != 0 && t.Arm(tag) == nil {
			return tag
		}
	}
}

func newUnknown(r *rand.Rand, t *Type) Value {
	v := Value{Bits: unknownTag(r, t), Unknown: make([]byte, t.Room())}
	for i := range pick(r, t.Room(), r.IntN(t.Room())) {
		v.Unknown[i] = byte(r.Uint32())
	}
	return v
}

// newText may cut a character short at the end, or hold a byte that is not UTF-8.
func newText(r *rand.Rand, length int) string {
	var text strings.Builder
	for text.Len() < length {
		text.WriteString(pick(r, "a", "bc", "Z 9", `"`, `\`, "\n", "\x01", "\x7f", "<&>", "é", "\u2028", "\U0001F680", "\xff"))
	}
	return text.String()[:length]
}
