package golang

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// get prints the moves into a value from bytes that have been checked.
// A union keeps its bytes, so its own steps are printed by tidy.
func (g *generator) get(v value, steps ...layout.Move) {
	for _, step := range steps {
		switch step := step.(type) {
		case layout.Version, layout.Zeros:
		case layout.Number:
			number := v.part(step.Place)
			g.out.Line(number.code, " = ", g.fromBits(step, spaced(g.load(step.Scalar, number.at))))
		case layout.Text:
			if text := v.part(step.Place); settingsOf(g.Library).nativeStrings {
				g.out.Linef("rhoGetString(&%s, %s)", text.code, text.span(step.Length))
			} else {
				g.out.Linef("rhoGetText(%s.text[:], %s)", text.code, text.span(step.Length))
			}
		case layout.ZeroTail:
			g.out.Linef("clear(%s[%s:])", v.slots(step.Slots).code, v.part(step.Used.Place).code)
		case layout.Loop[layout.Move]:
			if memory, wire, ok := g.numbersOf(v, step); ok {
				g.out.Linef("rhoCopyNumbers(%s, %s, %d)", memory, wire, step.Size)
			} else {
				g.loop(v, step.Slots, v.used(step.Slots), func(item value) { g.get(item, step.Body) })
			}
		case layout.If[layout.Move]:
			g.when(v.part(step.Flag.Place).code, func() { g.get(v, step.Then) }, func() { g.out.Linef("%s.Clear()", v.code) })
		case layout.Call:
			g.getCall(v.part(step.Place), step.Layout)
		default:
			panic(model.Unknown(step))
		}
	}
}

func (g *generator) getCall(v value, l *layout.Layout) {
	if message, ok := l.Type.(*model.Message); ok && g.Owns(message) && len(message.Fields) > 0 {
		g.out.Linef("%s(&%s, %s)", g.decodeFunction(message), v.code, v.span(message.WireSize()))
	} else if t, declared := l.Declared(); declared {
		g.out.Linef("_ = %s.UnmarshalBinary(%s)", v.code, spaced(v.span(t.WireSize())))
	} else {
		g.get(v, l.Moves...)
	}
}

// decodeFunction returns a function that reads a nested message. UnmarshalBinary would
// check it a second time, and its checks can make it too large to inline.
func (g *generator) decodeFunction(message *model.Message) string {
	name := g.private("Decode", message)
	return g.once(name, func() {
		g.function(func() {
			g.out.Linef("_ = wire[%d]", message.WireSize()-1)
			g.get(value{code: "m", of: message}, layout.Of(message).Moves...)
		}, "func %s(m *%s, wire []byte)", name, typeName(message))
	})
}

func (g *generator) fromBits(number layout.Number, bits string) string {
	switch scalar := number.Scalar; {
	case number.Enum != nil:
		return g.goType(number.Enum) + "(" + bits + ")"
	case scalar == model.Bool:
		return bits + " != 0"
	case scalar.IsFloat():
		return fmt.Sprintf("%s.Float%dfrombits(%s)", g.std("math"), 8*scalar.WireSize(), bits)
	case scalar.IsSigned():
		return scalarTypes[scalar] + "(" + bits + ")"
	}
	return bits
}
