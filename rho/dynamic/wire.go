package dynamic

import (
	"bytes"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/model"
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
	case schema.Scalar, schema.Text, schema.Optional, schema.Named:
		return items{}
	default:
		panic(model.Unknown(t))
	}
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

// unknownArm returns the tag and bytes of an open union that holds an arm which the schema lacks.
func unknownArm(t *schema.Union, wire []byte) (arm Arm, ok bool) {
	tag := load(wire[:schema.TagSize])
	if tag == 0 || armOf(t, wire) != nil {
		return Arm{}, false
	}
	return Arm{strconv.FormatUint(tag, 10), bytes.Clone(wire[schema.TagSize:t.WireSize()])}, true
}

func textOf(t schema.Text, wire []byte) []byte {
	text, _, _ := bytes.Cut(wire[:t.Length], []byte{0})
	return text
}
