package randschema

import (
	"math/rand/v2"
	"strings"
)

// Size returns how many bytes every value of the type takes.
func (t *Type) Size() int {
	size := 0
	switch t.Kind {
	case Enum:
		return 4
	case Array:
		return t.Length * t.Elem.Size()
	case List:
		return 2 + t.Length*t.Elem.Size()
	case Message:
		for _, field := range t.Members {
			size += field.Type.Size()
		}
		return 1 + size
	case Union:
		for _, arm := range t.Members {
			size = max(size, arm.Type.Size())
		}
		return 4 + size
	}
	return t.Length
}

type encoder struct {
	out []byte
	// noise, if set, chooses the bytes that a reader must not care about.
	noise *rand.Rand
	// checked holds the offset of each byte of a version, count or tag.
	checked []int
}

// Encode returns the wire bytes of a value.
func Encode(t *Type, v Value) []byte {
	var e encoder
	e.value(t, v)
	return e.out
}

// EncodeNoisily returns bytes that read as the value, but that no writer gives,
// and the offsets of the bytes among them that a reader must check.
func EncodeNoisily(r *rand.Rand, t *Type, v Value) (wire []byte, checked []int) {
	e := encoder{noise: r}
	e.value(t, v)
	return e.out, e.checked
}

func (e *encoder) number(bits uint64, width int) {
	for i := range width {
		e.out = append(e.out, byte(bits>>(8*i)))
	}
}

func (e *encoder) header(bits uint64, width int) {
	for i := range width {
		e.checked = append(e.checked, len(e.out)+i)
	}
	e.number(bits, width)
}

// anyOr returns usual, or any byte but zero if there is noise.
func (e *encoder) anyOr(usual byte) byte {
	if e.noise == nil {
		return usual
	}
	return byte(1 + e.noise.IntN(255))
}

func (e *encoder) value(t *Type, v Value) {
	end := len(e.out) + t.Size()
	switch t.Kind {
	case Bool:
		e.out = append(e.out, byte(v.Bits)*e.anyOr(1))
	case Unsigned, Signed, Float, Enum:
		e.number(v.Bits, t.Size())
	case Text:
		e.out = append(e.out, (v.Text + "\x00")[:min(len(v.Text)+1, t.Length)]...)
	case List:
		e.header(uint64(len(v.Items)), 2)
	case Message:
		e.header(uint64(t.File.Namespace.Version), 1)
	case Union:
		e.header(v.Bits, 4)
	}
	for i, item := range v.Items {
		e.value(t.ItemType(v, i), item)
	}
	for len(e.out) < end {
		e.out = append(e.out, e.anyOr(0))
	}
}

// Decode returns the value that some bytes begin with, and whether a reader must accept them.
func Decode(t *Type, wire []byte) (v Value, ok bool) {
	if len(wire) < t.Size() {
		return Value{}, false
	}
	number := func(width int) (bits uint64) {
		for i, b := range wire[:width] {
			bits |= uint64(b) << (8 * i)
		}
		wire = wire[width:]
		return bits
	}
	items, ok := 0, true
	switch t.Kind {
	case Bool:
		v.Bits = min(number(1), 1)
	case Unsigned, Signed, Float, Enum:
		v = narrow(t, number(t.Size()))
	case Text:
		v.Text, _, _ = strings.Cut(string(wire[:t.Length]), "\x00")
	case Array:
		items = t.Length
	case List:
		items = int(number(2))
		ok = items <= t.Length
	case Message:
		items, ok = len(t.Members), number(1) == uint64(t.File.Namespace.Version)
	case Union:
		if v.Bits = number(4); v.Bits != 0 {
			items, ok = 1, t.Arm(v.Bits) != nil
		}
	}
	for i := 0; ok && i < items; i++ {
		var item Value
		item, ok = Decode(t.ItemType(v, i), wire)
		v.Items, wire = append(v.Items, item), wire[t.ItemType(v, i).Size():]
	}
	return v, ok
}
