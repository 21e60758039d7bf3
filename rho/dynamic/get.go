package dynamic

import (
	"math"
	"slices"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// An Enum is a value of an enum or of flags, which the schema may or may not name. Number holds the bit pattern of a u64.
type Enum struct {
	Type   *schema.Enum
	Number int64
}

// String returns the value's first name, or else its number. For flags it joins the names of the bits, as in DRY|HOT|0x80.
func (e Enum) String() string {
	if e.Type == nil {
		return strconv.FormatInt(e.Number, 10)
	}
	return model.EnumText(e.Type, e.Number)
}

// An Arm is what a union holds. The zero Arm is no arm. One that an open
// union does not know has its tag for a Name, as in "7", and a []byte for a Value.
type Arm struct {
	Name  string
	Value any
}

// Get returns a copy of a field, or of anything inside one: "rpm",
// "points[3].x", or "command.speed" if the union holds that arm.
//
//	bool, u8, i16, f32 …    bool, uint8, int16, float32 …
//	string[N]               string
//	an enum or flags        Enum
//	a message               *Message
//	a union                 Arm
//	T[N] and T[<=N]         []any
//	T?                      as T, or nil if it is absent
func (m *Message) Get(path string) (value any, err error) {
	if m.typ == nil {
		return nil, errNoType
	}
	err = visit(m.typ, m.wire, "."+path, false, func(t schema.Type, wire []byte) error {
		value = valueOf(t, wire)
		return nil
	})
	return value, within(m.typ.Name, err)
}

func valueOf(t schema.Type, wire []byte) any {
	wire = wire[:t.WireSize()]
	switch t := t.(type) {
	case schema.Scalar:
		return scalarOf(t, load(wire))
	case schema.Text:
		return string(textOf(t, wire))
	case *schema.Enum:
		if unused := 64 - 8*len(wire); !t.Unsigned {
			return Enum{t, int64(load(wire)) << unused >> unused}
		}
		return Enum{t, int64(load(wire))}
	case schema.Optional:
		if wire[0] == 0 {
			return nil
		}
		return valueOf(t.Elem, wire[schema.PresenceSize:])
	case *schema.Message:
		return &Message{typ: t, wire: slices.Clone(wire)}
	case *schema.Union:
		if arm := armOf(t, wire); arm != nil {
			return Arm{arm.Name, valueOf(arm.Type, wire[arm.Offset:])}
		}
		arm, _ := unknownArm(t, wire)
		return arm
	case schema.Array, schema.List:
		s := itemsOf(t, wire)
		values := make([]any, s.count)
		for i := range values {
			values[i] = valueOf(s.elem, s.at(wire, i))
		}
		return values
	default:
		panic(model.Unknown(t))
	}
}

func scalarOf(t schema.Scalar, bits uint64) any {
	switch t {
	case schema.Bool:
		return bits != 0
	case schema.U8:
		return uint8(bits)
	case schema.I8:
		return int8(bits)
	case schema.U16:
		return uint16(bits)
	case schema.I16:
		return int16(bits)
	case schema.U32:
		return uint32(bits)
	case schema.I32:
		return int32(bits)
	case schema.I64:
		return int64(bits)
	case schema.F32:
		return math.Float32frombits(uint32(bits))
	case schema.F64:
		return math.Float64frombits(bits)
	}
	return bits
}
