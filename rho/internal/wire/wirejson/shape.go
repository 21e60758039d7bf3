package wirejson

import "bytes"

// rhoShape describes a type. JSON goes by way of the wire bytes, so it carries exactly what they can.
type rhoShape struct {
	kind    rhoKind
	name    string
	size    int
	version byte
	// element is that of an array, a list or an option, or the bytes of an open union's unknown arm.
	element *rhoShape
	members []rhoMember
	// defaults holds the first bytes of each member's default, or "". It ends with the last that has one.
	defaults []string
	// extensions counts a message's last members that are extensions.
	extensions int
}

// rhoMember is a field with its offset, an arm with its tag, or an enum's name with its value.
type rhoMember struct {
	name   string
	number int64
	shape  *rhoShape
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
	rhoBool = rhoShape{kind: rhoFlag, name: "bool", size: 1}
	rhoU8   = rhoShape{kind: rhoUnsigned, name: "u8", size: 1}
	rhoU16  = rhoShape{kind: rhoUnsigned, name: "u16", size: 2}
	rhoU32  = rhoShape{kind: rhoUnsigned, name: "u32", size: 4}
	rhoU64  = rhoShape{kind: rhoUnsigned, name: "u64", size: 8}
	rhoI8   = rhoShape{kind: rhoSigned, name: "i8", size: 1}
	rhoI16  = rhoShape{kind: rhoSigned, name: "i16", size: 2}
	rhoI32  = rhoShape{kind: rhoSigned, name: "i32", size: 4}
	rhoI64  = rhoShape{kind: rhoSigned, name: "i64", size: 8}
	rhoF32  = rhoShape{kind: rhoFloat, name: "f32", size: 4}
	rhoF64  = rhoShape{kind: rhoFloat, name: "f64", size: 8}
)

// rhoLoad reads a little-endian number as wide as wire.
func rhoLoad(wire []byte) (bits uint64) {
	for i, b := range wire {
		bits |= uint64(b) << (8 * i)
	}
	return bits
}

func rhoStore(wire []byte, bits uint64) {
	for i := range wire {
		wire[i] = byte(bits >> (8 * i))
	}
}

// rhoTrim returns text up to its first zero.
func rhoTrim(text []byte) []byte {
	if end := bytes.IndexByte(text, 0); end >= 0 {
		return text[:end]
	}
	return text
}
