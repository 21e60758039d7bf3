package c

import (
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// putFunction returns the function that writes a message or a union. It returns a bool if the layout varies.
func (c *codec) putFunction(t model.Composite) string {
	l := layout.Of(t)
	message, isMessage := t.(*model.Message)
	if !isMessage {
		return c.static("bool ", "put", t, "const "+c.typeName(t)+" *value, uint8_t *out", func(out *emit.Printer) {
			c.put(out, value{code: "value->"}, l.Moves...)
		})
	}
	result := "void "
	if l.Varies {
		result = "bool "
	}
	return c.static(result, "put", t, "const "+c.typeName(t)+" *message, uint8_t *out", func(out *emit.Printer) {
		if len(message.Fields) == 0 {
			out.Linef("(void)message;")
		}
		c.moveFields(out, writing, message, l.Moves, c.put)
		if l.Varies {
			out.Linef("return true;")
		}
	})
}

// put prints the moves from a value onto the wire.
func (c *codec) put(out *emit.Printer, v value, steps ...layout.Move) {
	for _, step := range steps {
		if number, ok := step.(layout.Number); ok && number.Bound != nil && !number.Bound.Holds() {
			out.Linef("if (%s > %d) return false;", v.part(number.Place).code, number.Bound.Limit)
		}
		if c.moveNumbers(out, writing, v, step) {
			continue
		}
		switch step := step.(type) {
		case layout.Version:
			out.Linef("out[0] = %s;", versionMacro(step.Message))
		case layout.Text:
			text := v.part(step.Place)
			out.Linef("(void)%s(%s, %s, %d);", c.helper("copy_text"), text.out(), text.code, step.Length)
		case layout.Zeros:
			c.zero(out, wire("out", v.at.Plus(step.Offset)), step.Size)
		case layout.If[layout.Move]:
			flag := v.part(step.Flag.Place)
			out.Openf("if (%s) {", flag.code)
			out.Linef("out[%s] = 1;", flag.at)
			c.put(out, v, step.Then)
			out.Middlef("} else {")
			out.Linef("out[%s] = 0;", flag.at)
			c.put(out, v, step.Else...)
			out.Closef("}")
		case layout.ZeroTail:
			out.Linef("%s(%s, %s, %d, %d);", c.helper("clear_slots"), v.slots(step.Slots).out(), v.used(step.Slots), step.Length, step.Size)
		case layout.Loop[layout.Move]:
			v.loop(out, step.Slots, func(item value) { c.put(out, item, step.Body) })
		case layout.Switch[layout.Move]:
			c.putArm(out, v, step)
		case layout.Call:
			c.putCall(out, v.part(step.Place), step.Layout)
		default:
			panic(model.Unknown(step))
		}
	}
}

// callsMemset reports whether a union leaves even a few zeros to the C library. That is slower on a
// Cortex-M, and keeps the code and the flash of a schema that has only the first release's constructs.
func callsMemset(union model.Named) bool { return !model.IsExtended(union.Declared().File) }

func (c *codec) putArm(out *emit.Printer, v value, arms layout.Switch[layout.Move]) {
	putCase := func(label string, steps []layout.Move) {
		out.Middlef("%s:", label)
		for _, step := range steps {
			if zeros, ok := step.(layout.Zeros); ok && callsMemset(arms.Union) {
				out.Linef("__builtin_memset(%s, 0, %d);", wire("out", v.at.Plus(zeros.Offset)), zeros.Size)
			} else if room, ok := step.(layout.Bytes); ok {
				c.moveUnknown(out, writing, v, arms.Union, room)
			} else {
				c.put(out, v, step)
			}
		}
		out.Linef("return true;")
	}
	out.Openf("switch (%s) {", v.part(arms.Tag.Place).code)
	putCase("case "+c.noArm(arms.Union), arms.None)
	for _, arm := range arms.Arms {
		putCase("case "+c.tag(arms.Union, arm.Field), arm.Steps)
	}
	if arms.Open {
		putCase("default", arms.Other)
	} else {
		out.Middlef("default:")
		out.Linef("return false;")
	}
	out.Closef("}")
}

func (c *codec) putCall(out *emit.Printer, v value, l *layout.Layout) {
	var call string
	if message, ok := c.foreignMessage(l); ok {
		call = c.serializeCall(message, v)
	} else if t, declared := l.Declared(); declared {
		call = c.putFunction(t) + "(&" + v.code + ", " + v.out() + ")"
		if message, ok := t.(*model.Message); ok && v.shared {
			call = c.pick(c.serializeCall(message, v), call)
		}
	} else {
		c.put(out, v, l.Moves...)
		return
	}
	if l.Varies {
		out.Linef("if (!%s) return false;", call)
	} else {
		out.Linef("%s;", call)
	}
}

func (c *codec) serializeCall(message *model.Message, v value) string {
	return c.function(message, "serialize") + "(&" + v.code + ", " + v.out() + ", " + c.wireSize(message) + ")"
}
