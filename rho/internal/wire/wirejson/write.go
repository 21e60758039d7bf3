package wirejson

import (
	"fmt"
	"math"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// appendJSON appends the value whose valid bytes begin wire.
func (s *rhoShape) appendJSON(out, wire []byte) []byte {
	wire = wire[:s.size]
	switch s.kind {
	case rhoFlag:
		return strconv.AppendBool(out, wire[0] != 0)
	case rhoUnsigned, rhoMasks:
		return strconv.AppendUint(out, rhoLoad(wire), 10)
	case rhoSigned:
		unused := 64 - 8*s.size
		return strconv.AppendInt(out, int64(rhoLoad(wire)<<unused)>>unused, 10)
	case rhoFloat:
		return rhoAppendFloat(out, wire)
	case rhoText:
		return rhoAppendString(out, string(rhoTrim(wire)))
	case rhoArray:
		return s.appendElements(out, wire, s.size/s.element.size)
	case rhoList:
		return s.appendElements(out, wire[rhoCountSize:], int(rhoLoad(wire[:rhoCountSize])))
	case rhoOption:
		if wire[0] == 0 {
			return append(out, "null"...)
		}
		return s.element.appendJSON(out, wire[1:])
	case rhoUnion:
		return s.appendArm(out, int64(rhoLoad(wire[:rhoTagSize])), wire[rhoTagSize:])
	}
	out = append(out, '{')
	for i, field := range s.members {
		if i > 0 {
			out = append(out, ',')
		}
		out = field.appendJSON(out, wire[field.number:])
	}
	return append(out, '}')
}

func (s *rhoShape) appendArm(out []byte, tag int64, wire []byte) []byte {
	for _, arm := range s.members {
		if arm.number == tag {
			return append(arm.appendJSON(append(out, '{'), wire), '}')
		}
	}
	if tag == 0 || s.element == nil {
		return append(out, "null"...)
	}
	unknown := rhoMember{strconv.FormatInt(tag, 10), tag, s.element}
	return append(unknown.appendJSON(append(out, '{'), wire), '}')
}

func (m rhoMember) appendJSON(out, wire []byte) []byte {
	return m.shape.appendJSON(append(rhoAppendString(out, m.name), ':'), wire)
}

func (s *rhoShape) appendElements(out, wire []byte, count int) []byte {
	out = append(out, '[')
	for i := 0; i < count; i++ {
		if i > 0 {
			out = append(out, ',')
		}
		out = s.element.appendJSON(out, wire[i*s.element.size:])
	}
	return append(out, ']')
}

func rhoAppendFloat(out, wire []byte) []byte {
	value := math.Float64frombits(rhoLoad(wire))
	if len(wire) == 4 {
		value = float64(math.Float32frombits(uint32(rhoLoad(wire))))
	}
	format := byte('f')
	switch magnitude := math.Abs(value); {
	case math.IsNaN(value):
		return append(out, `"NaN"`...)
	case math.IsInf(value, 1):
		return append(out, `"Infinity"`...)
	case math.IsInf(value, -1):
		return append(out, `"-Infinity"`...)
	case magnitude != 0 && (magnitude < 1e-6 || magnitude >= 1e21):
		format = 'e'
	}
	return strconv.AppendFloat(out, value, format, -1, 8*len(wire))
}

// rhoAppendString escapes more than encoding/json does: all that a terminal would act on.
func rhoAppendString(out []byte, text string) []byte {
	out = append(out, '"')
	for _, c := range text {
		switch {
		case c == '"' || c == '\\':
			out = append(out, '\\', byte(c))
		case c == '\n':
			out = append(out, `\n`...)
		case c <= 0xFFFF && !unicode.IsGraphic(c):
			out = fmt.Appendf(out, `\u%04x`, c)
		default:
			out = utf8.AppendRune(out, c)
		}
	}
	return append(out, '"')
}
