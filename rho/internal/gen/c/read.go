package c

import (
	"fmt"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// getFunction returns the function that reads a message or a union from bytes that have been checked.
func (c *codec) getFunction(t model.Composite) string {
	message, isMessage := t.(*model.Message)
	if !isMessage {
		return c.static("void ", "get", t, "const uint8_t *in, "+c.typeName(t)+" *value", func(out *emit.Printer) {
			if callsMemset(t) {
				out.Linef("__builtin_memset(value, 0, sizeof *value);")
			} else {
				c.zero(out, "value", "sizeof *value")
			}
			c.get(out, value{code: "value->"}, layout.Of(t).Moves...)
		})
	}
	l := layout.Of(t)
	return c.static("void ", "get", t, inputParameters(l)+", "+c.typeName(t)+" *message", func(out *emit.Printer) {
		if len(message.Fields) == 0 {
			out.Linef("(void)in;")
			out.Linef("message->unused_ = 0;")
		}
		moves := l.Moves
		if len(l.Extensions) > 0 {
			moves = moves[:slices.Index(moves, l.Extensions[0].Move)]
		}
		c.moveFields(out, reading, message, moves, c.get)
		for _, extension := range l.Extensions {
			out.Openf("if (length >= %d) {", extension.End)
			c.get(out, value{code: "message->"}, extension.Move)
			out.Middlef("} else {")
			c.fallBack(out, value{code: "message->"}, extension.Move)
			out.Closef("}")
		}
	})
}

// inputParameters returns how a function takes a type's bytes. Only a message with extensions needs their length.
func inputParameters(l *layout.Layout) string {
	if len(l.Extensions) > 0 {
		return "const uint8_t *in, size_t length"
	}
	return "const uint8_t *in"
}

// nestedInput returns the arguments for inputParameters of a nested value, which always has its full size.
func nestedInput(v value, l *layout.Layout) string {
	if len(l.Extensions) > 0 {
		return fmt.Sprint(v.in(), ", ", l.Type.WireSize())
	}
	return v.in()
}

// get prints the moves from the wire into a value.
func (c *codec) get(out *emit.Printer, v value, steps ...layout.Move) {
	for _, step := range steps {
		if c.moveNumbers(out, reading, v, step) {
			continue
		}
		switch step := step.(type) {
		case layout.Version, layout.Zeros:
		case layout.Text:
			text := v.part(step.Place)
			out.Linef("*%s(%s, %s, %d) = 0;", c.helper("copy_text"), text.code, text.in(), step.Length)
		case layout.ZeroTail:
			out.Linef("%s(&%[2]s, %[3]s, %[4]d, sizeof %[2]s[0]);", c.helper("clear_slots"), v.slots(step.Slots).code, v.used(step.Slots), step.Length)
		case layout.Loop[layout.Move]:
			v.loop(out, step.Slots, func(item value) { c.get(out, item, step.Body) })
		case layout.Switch[layout.Move]:
			c.getArm(out, v, step)
		case layout.If[layout.Move]:
			flag := v.part(step.Flag.Place)
			out.Openf("if (in[%s] != 0) {", flag.at)
			out.Linef("%s = true;", flag.code)
			c.get(out, v, step.Then)
			out.Middlef("} else {")
			c.zeroValue(out, v)
			out.Closef("}")
		case layout.Call:
			c.getCall(out, v.part(step.Place), step.Layout)
		default:
			panic(model.Unknown(step))
		}
	}
}

func (c *codec) getArm(out *emit.Printer, v value, arms layout.Switch[layout.Move]) {
	out.Openf("switch (%s) {", v.part(arms.Tag.Place).code)
	for _, arm := range arms.Arms {
		out.Middlef("case %s:", c.tag(arms.Union, arm.Field))
		c.get(out, v, arm.Steps...)
		out.Linef("break;")
	}
	out.Middlef("case %s:", c.noArm(arms.Union))
	if arms.Open {
		out.Linef("break;")
	}
	out.Middlef("default:")
	for _, step := range arms.Other {
		c.moveUnknown(out, reading, v, arms.Union, step.(layout.Bytes))
	}
	out.Linef("break;")
	out.Closef("}")
}

func (c *codec) getCall(out *emit.Printer, v value, l *layout.Layout) {
	if message, ok := c.foreignMessage(l); ok {
		out.Linef("%s;", c.deserializeCall(message, v))
	} else if t, declared := l.Declared(); declared {
		call := c.getFunction(t) + "(" + nestedInput(v, l) + ", &" + v.code + ")"
		if message, ok := t.(*model.Message); ok && v.shared {
			call = c.pick(c.deserializeCall(message, v), call)
		}
		out.Linef("%s;", call)
	} else {
		c.get(out, v, l.Moves...)
	}
}

func (c *codec) deserializeCall(message *model.Message, v value) string {
	return c.function(message, "deserialize") + "(" + v.in() + ", " + c.wireSize(message) + ", &" + v.code + ")"
}

// foreignMessage returns a layout's type if that is another library's message, whose codec is called and not repeated.
func (c *codec) foreignMessage(l *layout.Layout) (*model.Message, bool) {
	message, ok := l.Type.(*model.Message)
	return message, ok && !c.Owns(message)
}
