package wirejson

import (
	"encoding/binary"
	"sync/atomic"
)

// rhoShape describes a type. JSON goes by way of the wire bytes, so it carries exactly what they can.
type rhoShape struct {
	Kind    rhoKind
	Version byte
	Name    string
	Size    int
	// Element is that of an array, a list or an option, or the bytes of an open union's unknown arm.
	Element *rhoShape
	Members []rhoMember
	// Defaults holds the first bytes of each member's default, or "". It ends with the last that has one.
	Defaults []string
	// Extensions counts a message's last members that are extensions.
	Extensions int

	madeKeys atomic.Pointer[rhoKeys]
}

// rhoMember is a field with its offset, an arm with its tag, or an enum's name with its value.
type rhoMember = struct {
	Name   string
	Number int64
	Shape  *rhoShape
}

type rhoKind uint8

const (
	rhoFlag rhoKind = iota
	rhoUnsigned
	rhoMasks
	rhoSigned
	rhoFloat
	rhoText
	rhoArray
	rhoList
	rhoOption
	rhoUnion
	rhoMessage
)

const rhoCountSize, rhoTagSize = 2, 4

var (
	rhoBool = rhoShape{Kind: rhoFlag, Name: "bool", Size: 1}
	rhoU8   = rhoShape{Kind: rhoUnsigned, Name: "u8", Size: 1}
	rhoU16  = rhoShape{Kind: rhoUnsigned, Name: "u16", Size: 2}
	rhoU32  = rhoShape{Kind: rhoUnsigned, Name: "u32", Size: 4}
	rhoU64  = rhoShape{Kind: rhoUnsigned, Name: "u64", Size: 8}
	rhoI8   = rhoShape{Kind: rhoSigned, Name: "i8", Size: 1}
	rhoI16  = rhoShape{Kind: rhoSigned, Name: "i16", Size: 2}
	rhoI32  = rhoShape{Kind: rhoSigned, Name: "i32", Size: 4}
	rhoI64  = rhoShape{Kind: rhoSigned, Name: "i64", Size: 8}
	rhoF32  = rhoShape{Kind: rhoFloat, Name: "f32", Size: 4}
	rhoF64  = rhoShape{Kind: rhoFloat, Name: "f64", Size: 8}
)

// rhoLoad reads a little-endian number as wide as wire, which has 1, 2, 4 or 8 bytes.
func rhoLoad(wire []byte) uint64 {
	switch len(wire) {
	case 4:
		return uint64(binary.LittleEndian.Uint32(wire))
	case 2:
		return uint64(binary.LittleEndian.Uint16(wire))
	case 8:
		return binary.LittleEndian.Uint64(wire)
	}
	return uint64(wire[0])
}

func rhoStore(wire []byte, bits uint64) {
	switch len(wire) {
	case 4:
		binary.LittleEndian.PutUint32(wire, uint32(bits))
	case 2:
		binary.LittleEndian.PutUint16(wire, uint16(bits))
	case 8:
		binary.LittleEndian.PutUint64(wire, bits)
	default:
		wire[0] = byte(bits)
	}
}
