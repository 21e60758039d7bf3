package randschema

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// Size returns how many bytes every value of the type takes.
func (t *Type) Size() int {
	switch t.Kind {
	case Enum:
		return t.Carrier().Length
	case Option:
		return 1 + t.Elem.Size()
	case Array:
		return t.Length * t.Elem.Size()
	case List:
		return 2 + t.Length*t.Elem.Size()
	case Message:
		_, size := t.Offsets()
		return size
	case Union:
		return 4 + t.Room()
	}
	return t.Length
}

// Room returns how many bytes follow a union's tag.
func (t *Type) Room() int {
	room := t.Reserved
	for _, arm := range t.Members {
		room = max(room, arm.Type.Size())
	}
	return room
}

// Offsets returns where each field of a message begins, and the message's size.
func (t *Type) Offsets() (offsets []int, size int) {
	size = 1
	for _, field := range t.Members {
		offset := size + field.Reserved
		size = offset + field.Type.Size()
		if field.Extension {
			offset += t.Reserved
		}
		offsets = append(offsets, offset)
	}
	return offsets, size + t.Reserved
}

// MinSize returns how many bytes come before a message's extensions, and the size of any other type.
func (t *Type) MinSize() int {
	size := t.Size()
	for _, field := range t.Members {
		if field.Extension {
			size -= field.Type.Size()
		}
	}
	return size
}

type encoder struct {
	out []byte
	// noise, if set, chooses the bytes that a reader must not care about.
	noise *rand.Rand
	// checked holds the offset of each byte of a version, count, tag or presence.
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
	start := len(e.out)
	var offsets []int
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
		offsets, _ = t.Offsets()
	case Union:
		e.header(v.Bits, 4)
		e.out = append(e.out, v.Unknown...)
	case Option:
		e.header(uint64(len(v.Items)), 1)
	}
	for i, item := range v.Items {
		if t.Kind == Message {
			e.padTo(start + offsets[i])
		}
		e.value(t.ItemType(v, i), item)
	}
	e.padTo(start + t.Size())
}

func (e *encoder) padTo(end int) {
	for len(e.out) < end {
		e.out = append(e.out, e.anyOr(0))
	}
}

// Decode returns the value that some bytes begin with, and whether a reader must accept them.
// A message may lack extensions, but nothing within it may.
func Decode(t *Type, wire []byte) (v Value, ok bool) {
	if t.Kind == Message {
		return decodeMessage(t, wire)
	}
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
	case Option:
		items = int(number(1))
		ok = items <= 1
	case Union:
		switch v.Bits = number(4); {
		case v.Bits == 0:
		case t.Arm(v.Bits) != nil:
			items = 1
		default:
			v.Unknown, ok = slices.Clone(wire[:t.Room()]), t.IsOpen()
		}
	}
	for i := 0; ok && i < items; i++ {
		var item Value
		item, ok = Decode(t.ItemType(v, i), wire)
		v.Items, wire = append(v.Items, item), wire[t.ItemType(v, i).Size():]
	}
	return v, ok
}

func decodeMessage(t *Type, wire []byte) (v Value, ok bool) {
	if len(wire) < t.MinSize() || wire[0] != t.File.Namespace.Version {
		return Value{}, false
	}
	offsets, _ := t.Offsets()
	for i, field := range t.Members {
		var item Value
		if len(wire) <= offsets[i] {
			item = field.Fallback()
		} else if len(wire) < offsets[i]+field.Type.Size() {
			return Value{}, false
		} else if item, ok = Decode(field.Type, wire[offsets[i]:]); !ok {
			return Value{}, false
		}
		v.Items = append(v.Items, item)
	}
	return v, true
}
