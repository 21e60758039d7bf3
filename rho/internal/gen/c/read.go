package c

import (
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// getFunction returns the function that reads a message or a union from bytes that have been checked.
func (c *codec) getFunction(t model.Composite) string {
	message, isMessage := t.(*model.Message)
	if !isMessage {
		return c.static("void", "get", t, "const uint8_t *in, "+c.typeName(t)+" *value", func(out *emit.Printer) {
			out.Linef("__builtin_memset(value, 0, sizeof *value);")
			c.get(out, value{code: "value->"}, layout.Of(t).Moves...)
		})
	}
	return c.static("void", "get", t, "const uint8_t *in, "+c.typeName(t)+" *message", func(out *emit.Printer) {
		if len(message.Fields) == 0 {
			out.Linef("(void)in;")
			out.Linef("message->unused_ = 0;")
		}
		c.moveFields(out, reading, message, c.get)
	})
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
			out.Linef("%s(%s, %s, %d);", c.helper("copy_text"), text.code, text.in(), step.Length)
			out.Linef("%s[%d] = '\\0';", text.code, step.Length)
		case layout.ZeroTail:
			out.Linef("%s(&%[2]s, %[3]s, %[4]d, sizeof %[2]s[0]);", c.helper("clear_slots"), v.slots(step.Slots).code, v.used(step.Slots), step.Length)
		case layout.Loop[layout.Move]:
			v.loop(out, step.Slots, func(item value) { c.get(out, item, step.Body) })
		case layout.Switch[layout.Move]:
			c.getArm(out, v, step)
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
	out.Middlef("default:")
	out.Linef("break;")
	out.Closef("}")
}

func (c *codec) getCall(out *emit.Printer, v value, l *layout.Layout) {
	if message, ok := c.foreignMessage(l); ok {
		out.Linef("%s(%s, %s, &%s);", c.function(message, "deserialize"), v.in(), c.wireSize(message), v.code)
	} else if t, declared := l.Declared(); declared {
		out.Linef("%s(%s, &%s);", c.getFunction(t), v.in(), v.code)
	} else {
		c.get(out, v, l.Moves...)
	}
}

// foreignMessage returns a layout's type if that is another library's message, whose codec is called and not repeated.
func (c *codec) foreignMessage(l *layout.Layout) (*model.Message, bool) {
	message, ok := l.Type.(*model.Message)
	return message, ok && !c.Owns(message)
}
