package dynamic

import (
	"fmt"
	"math"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// String returns the value on one line, for people: {speed: 1.5 m/s, status: WARN, label: "left"}.
// Text is quoted as in Go, so no byte of it can act on a terminal.
func (m *Message) String() string {
	if m.typ == nil {
		return "{}"
	}
	return string(appendText(nil, m.typ, m.wire))
}

func appendText(out []byte, t schema.Type, wire []byte) []byte {
	switch t := t.(type) {
	case *schema.Message:
		out = append(out, '{')
		for i, field := range t.Fields {
			out = appendMember(appendComma(out, i), field, wire)
		}
		return append(out, '}')
	case *schema.Union:
		if arm := armOf(t, wire); arm != nil {
			return append(appendMember(append(out, '{'), arm, wire), '}')
		}
		if arm, ok := unknownArm(t, wire); ok {
			return fmt.Appendf(out, "{%s: 0x%x}", arm.Name, arm.Value)
		}
		return append(out, "none"...)
	case schema.Optional:
		if wire[0] == 0 {
			return append(out, "none"...)
		}
		return appendText(out, t.Elem, wire[schema.PresenceSize:])
	case schema.Array, schema.List:
		out = append(out, '[')
		s := itemsOf(t, wire)
		for i := range s.count {
			out = appendText(appendComma(out, i), s.elem, s.at(wire, i))
		}
		return append(out, ']')
	case schema.Scalar, schema.Text, *schema.Enum:
		return appendPlain(out, valueOf(t, wire))
	default:
		panic(model.Unknown(t))
	}
}

func appendPlain(out []byte, value any) []byte {
	switch value := value.(type) {
	case string:
		return strconv.AppendQuote(out, value)
	case float32:
		return appendFloat(out, float64(value), 32)
	case float64:
		return appendFloat(out, value, 64)
	default:
		return fmt.Append(out, value)
	}
}

func appendComma(out []byte, i int) []byte {
	if i > 0 {
		out = append(out, ", "...)
	}
	return out
}

func appendMember(out []byte, member *schema.Field, wire []byte) []byte {
	out = appendText(append(append(out, member.Name...), ": "...), member.Type, wire[member.Offset:])
	if _, isOptional := member.Type.(schema.Optional); member.Unit() == "" || isOptional && wire[member.Offset] == 0 {
		return out
	}
	// The compiler has refused a unit with a character that a terminal would act on.
	return append(append(out, ' '), member.Unit()...)
}

// appendFloat keeps an exponent for the very large and the very small.
func appendFloat(out []byte, value float64, bits int) []byte {
	if magnitude := math.Abs(value); 1 <= magnitude && magnitude < 1e15 {
		return strconv.AppendFloat(out, value, 'f', -1, bits)
	}
	return strconv.AppendFloat(out, value, 'g', -1, bits)
}
