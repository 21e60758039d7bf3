package c

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

func (n *names) initSignature(message *model.Message) string {
	return fmt.Sprintf("void %s(%s *message)", n.gainedFunction(message, initSuffix), n.typeName(message))
}

func (c *codec) defineInit(message *model.Message) {
	c.define(c.initSignature(message), func(out *emit.Printer) {
		out.Linef("if (message == NULL) return;")
		c.zero(out, "message", "sizeof *message")
		c.setDefaults(out, value{code: "message->"}, layout.Of(message).Moves...)
	})
}

// fallBack prints what gives an extension its value when the input ends before it.
func (c *codec) fallBack(out *emit.Printer, v value, move layout.Move) {
	if number, ok := move.(layout.Number); !ok || number.Field.Default() == nil {
		c.zeroValue(out, v.part(layout.PlaceOf(move)))
	}
	c.setDefaults(out, v, move)
}

// setDefaults prints what puts the defaults in a value that is all zeros.
func (c *codec) setDefaults(out *emit.Printer, v value, steps ...layout.Move) {
	for _, step := range steps {
		switch step := step.(type) {
		case layout.Number:
			if step.Field != nil && step.Field.Default() != nil {
				out.Linef("%s = %s;", v.part(step.Place).code, c.defaultNumber(step))
			}
		case layout.Text:
			if step.Field != nil && step.Field.Default() != nil {
				c.setText(out, v.part(step.Place), step.Field.Default().(string))
			}
		case layout.Loop[layout.Move]:
			v.loop(out, step.Slots, func(item value) { c.setDefaults(out, item, step.Body) })
		case layout.Call:
			if message, ok := step.Type.(*model.Message); ok && step.HasDefaults {
				out.Linef("%s(&%s);", c.gainedFunction(message, initSuffix), v.part(step.Place).code)
			} else if step.HasDefaults {
				c.setDefaults(out, v.part(step.Place), step.Moves...)
			}
		case layout.Version, layout.Zeros:
		default:
			panic(model.Unknown(step))
		}
	}
}

func (c *codec) defaultNumber(number layout.Number) string {
	if number.Enum == nil {
		return literal(number.Scalar, number.Field.Default(), suffixStyle)
	}
	return "(" + c.typeName(number.Enum) + ")" + enumLiteral(number.Scalar, number.Field.Default().(int64))
}

// longestLiteral is the length of a string that C99 has every compiler take.
const longestLiteral = 4095

func (c *codec) setText(out *emit.Printer, v value, text string) {
	copier := "__builtin_memcpy"
	if !settingsOf(c.Library).tables && text != "" {
		copier = c.helper("copy")
	}
	for start := 0; start < len(text); start += longestLiteral {
		piece := text[start:min(start+longestLiteral, len(text))]
		out.Linef("%s(%s, %s, %d);", copier, wire(v.code, emit.Offset{Constant: start}), stringLiteral(piece), len(piece))
	}
}

func (c *codec) zeroValue(out *emit.Printer, v value) { c.zero(out, "&"+v.code, "sizeof "+v.code) }

func (c *codec) zero(out *emit.Printer, target string, size any) {
	if settingsOf(c.Library).tables {
		out.Linef("__builtin_memset(%s, 0, %v);", target, size)
		return
	}
	c.helper("copy")
	out.Linef("%s(%s, %v);", c.helper("zeros_for_bytes"), target, size)
}
