package dynamic

import (
	"fmt"
	"math"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// String returns the value on one line, for people: {rpm: 1200.5, status: WARN, label: "left"}.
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
		return append(out, "none"...)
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
	return appendText(append(append(out, member.Name...), ": "...), member.Type, wire[member.Offset:])
}

// appendFloat keeps an exponent for the very large and the very small.
func appendFloat(out []byte, value float64, bits int) []byte {
	if magnitude := math.Abs(value); 1 <= magnitude && magnitude < 1e15 {
		return strconv.AppendFloat(out, value, 'f', -1, bits)
	}
	return strconv.AppendFloat(out, value, 'g', -1, bits)
}
