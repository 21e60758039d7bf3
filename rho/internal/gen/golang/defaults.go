package golang

import (
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

func (g *generator) printDefault(message *model.Message) {
	name := g.defaultFunction(message)
	g.printMarkedDoc(message, "", "%s returns a %s whose fields have their defaults, at any depth.", name, typeName(message))
	g.function(func() {
		g.preset(value{code: "m", of: message}, layout.Of(message).Moves...)
		g.out.Linef("return m")
	}, "func %s() (m %s)", name, typeName(message))
}

// defaultFunction returns a function that makes a message with its defaults. The name of another
// package's own may have yielded to a file that is not read here, so its message is made from bytes.
func (g *generator) defaultFunction(message *model.Message) string {
	if g.Owns(message) {
		return g.yielding().defaults[message]
	}
	name := g.private("Preset", message)
	return g.once(name, func() {
		g.function(func() {
			g.out.Linef("var wire [%d]byte", message.WireSize())
			g.out.Linef("rhoFill(%s, wire[:])", g.shape(message))
			g.out.Linef("_ = m.UnmarshalBinary(wire[:])")
			g.out.Linef("return m")
		}, "func %s() (m %s)", name, g.goType(message))
	})
}

// preset prints what gives a zero value its defaults.
func (g *generator) preset(v value, steps ...layout.Move) {
	for _, step := range steps {
		switch step := step.(type) {
		case layout.Version, layout.Zeros:
		case layout.Number:
			if step.Field.Default() != nil {
				g.out.Linef("%s = %s", v.part(step.Place).code, g.defaultNumber(step))
			}
		case layout.Text:
			if text := step.Field.Default(); text != nil && settingsOf(g.Library).nativeStrings {
				g.out.Linef("%s = %q", v.part(step.Place).code, text)
			} else if text != nil {
				g.out.Linef("_ = %s.Set(%q)", v.part(step.Place).code, text)
			}
		case layout.Loop[layout.Move]:
			g.loop(v, step.Slots, v.used(step.Slots), func(item value) { g.preset(item, step.Body) })
		case layout.Call:
			if message, ok := step.Type.(*model.Message); ok && step.HasDefaults {
				g.out.Linef("%s = %s()", v.part(step.Place).code, g.defaultFunction(message))
			} else if step.HasDefaults {
				g.preset(v.part(step.Place), step.Moves...)
			}
		default:
			panic(model.Unknown(step))
		}
	}
}

func (g *generator) defaultNumber(number layout.Number) string {
	if number.Enum == nil {
		return model.ValueText(number.Scalar, number.Field.Default())
	}
	bits := number.Field.Default().(int64)
	for _, value := range number.Enum.Values {
		if value.Number == bits && g.Owns(number.Enum) {
			return global("", number.Enum, value.Name)
		}
	}
	return enumNumber(number.Enum, bits)
}

// zero returns the zero value of a type.
func (g *generator) zero(t model.Type) string {
	name := g.goType(t)
	_, isNumber := layout.MoveOf(t).(layout.Number)
	switch {
	case t == model.Bool:
		return "false"
	case isNumber:
		return "0"
	case name == "string":
		return `""`
	}
	return name + "{}"
}
