package dynamic

import (
	"bytes"
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/wirejson"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// load reads a little-endian number as wide as wire.
func load(wire []byte) (bits uint64) {
	for i, b := range wire {
		bits |= uint64(b) << (8 * i)
	}
	return bits
}

func store(wire []byte, bits uint64) {
	for i := range wire {
		wire[i] = byte(bits >> (8 * i))
	}
}

// items is the elements in use of an array or a list.
type items struct {
	elem  schema.Type
	count int
	// offset is where the first begins.
	offset int
}

// itemsOf has a nil elem for any other type.
func itemsOf(t schema.Type, wire []byte) items {
	switch t := t.(type) {
	case schema.Array:
		return items{t.Elem, t.Length, 0}
	case schema.List:
		return items{t.Elem, int(load(wire[:schema.CountSize])), schema.CountSize}
	}
	return items{}
}

func (s items) at(wire []byte, i int) []byte { return wire[s.offset+i*s.elem.WireSize():] }

// armOf returns the arm that a union holds, or nil.
func armOf(t *schema.Union, wire []byte) *schema.Field {
	tag := uint32(load(wire[:schema.TagSize]))
	for _, arm := range t.Arms {
		if arm.Tag == tag {
			return arm
		}
	}
	return nil
}

func textOf(t schema.Text, wire []byte) []byte {
	text, _, _ := bytes.Cut(wire[:t.Length], []byte{0})
	return text
}

func zero(t schema.Type) []byte {
	wire := make([]byte, t.WireSize())
	storeVersions(t, wire)
	return wire
}

func storeVersions(t schema.Type, wire []byte) {
	switch t := t.(type) {
	case *schema.Message:
		wire[0] = t.Version()
		for _, field := range t.Fields {
			storeVersions(field.Type, wire[field.Offset:])
		}
	case schema.Array:
		for i := range t.Length {
			storeVersions(t.Elem, wire[i*t.Elem.WireSize():])
		}
	}
}

// check returns why bytes cannot be read as a type, or nil.
func check(t schema.Type, wire []byte) error {
	if len(wire) < t.WireSize() {
		if message, ok := t.(*schema.Message); ok && len(wire) > 0 && wire[0] != message.Version() {
			return fmt.Errorf("%w: it has %d bytes of version %d, and needs %d of version %d",
				wirejson.ErrShortAndWrongVersion, len(wire), wire[0], t.WireSize(), message.Version())
		}
		return fmt.Errorf("%w: it has %d bytes, and needs %d", ErrShortInput, len(wire), t.WireSize())
	}
	switch t := t.(type) {
	case *schema.Message:
		if wire[0] != t.Version() {
			return fmt.Errorf("%w: it is %d, and the schema has %d", ErrVersion, wire[0], t.Version())
		}
		for _, field := range t.Fields {
			if err := check(field.Type, wire[field.Offset:]); err != nil {
				return within("."+field.Name, err)
			}
		}
	case *schema.Union:
		if arm := armOf(t, wire); arm != nil {
			return within("."+arm.Name, check(arm.Type, wire[arm.Offset:]))
		} else if tag := load(wire[:schema.TagSize]); tag != 0 {
			return fmt.Errorf("%w %d", ErrTag, tag)
		}
	case schema.List:
		if count := itemsOf(t, wire).count; count > t.Bound {
			return tooMany(count, t)
		}
	}
	s := itemsOf(t, wire)
	for i := range s.count {
		if err := check(s.elem, s.at(wire, i)); err != nil {
			return within(index(i), err)
		}
	}
	return nil
}

func tooMany(count int, t schema.List) error {
	return fmt.Errorf("%w: it has %d, and there is room for %d", ErrCount, count, t.Bound)
}

// copyValue copies checked bytes over zeros, leaving behind all that a reader ignores.
func copyValue(t schema.Type, to, from []byte) {
	switch t := t.(type) {
	case *schema.Message:
		to[0] = from[0]
		for _, field := range t.Fields {
			copyValue(field.Type, to[field.Offset:], from[field.Offset:])
		}
	case *schema.Union:
		copy(to, from[:schema.TagSize])
		if arm := armOf(t, from); arm != nil {
			copyValue(arm.Type, to[arm.Offset:], from[arm.Offset:])
		}
	case schema.Array, schema.List:
		s := itemsOf(t, from)
		copy(to, from[:s.offset])
		for i := range s.count {
			copyValue(s.elem, s.at(to, i), s.at(from, i))
		}
	case schema.Text:
		copy(to, textOf(t, from))
	default:
		if copy(to, from[:t.WireSize()]); t == schema.Bool {
			to[0] = min(to[0], 1)
		}
	}
}
