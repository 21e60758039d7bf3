package typescript

import (
	"fmt"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// A container is an array, a list or an option, as its steps show it.
type container struct {
	// item moves one item, or the option's value.
	item layout.Move
	// slots is nil for an option.
	slots *layout.Slots
}

func containerOf(l *layout.Layout) container {
	for _, move := range l.Moves {
		switch step := move.(type) {
		case layout.Loop[layout.Move]:
			return container{step.Body, &step.Slots}
		case layout.If[layout.Move]:
			return container{item: step.Then}
		case layout.Number:
		default:
			panic(model.Unknown(step))
		}
	}
	panic(model.Unknown(l.Type))
}

func (c container) isOption() bool { return c.slots == nil }
func (c container) isList() bool   { return c.slots != nil && c.slots.Used != nil }
func (c container) isArray() bool  { return c.slots != nil && c.slots.Used == nil }

// A form says what to print for each kind of value.
type form struct {
	number    func(layout.Number) string
	text      func(layout.Text) string
	declared  func(model.Composite) string
	container func(container) string
}

// of prints the value that a Number, Text or Call moves.
func (f form) of(value layout.Move) string {
	switch step := value.(type) {
	case layout.Number:
		return f.number(step)
	case layout.Text:
		return f.text(step)
	case layout.Call:
		if t, declared := step.Declared(); declared {
			return f.declared(t)
		}
		return f.container(containerOf(step.Layout))
	default:
		panic(model.Unknown(step))
	}
}

// offsetOf returns where a value lies, given where what holds it does.
func offsetOf(value layout.Move, outer emit.Offset) emit.Offset {
	return outer.Plus(layout.PlaceOf(value).Offset)
}

func position(offset emit.Offset) string { return strings.TrimSuffix("at + "+offset.String(), " + 0") }

func scalarType(scalar model.Scalar) string {
	switch {
	case scalar == model.Bool:
		return "boolean"
	case isBig(scalar):
		return "bigint"
	}
	return "number"
}

// scalarWord returns "U16" or "Bool", as the support code's names have it.
func scalarWord(scalar model.Scalar) string {
	return strings.ToUpper(scalar.String()[:1]) + scalar.String()[1:]
}

func (g *generator) typeOf(value layout.Move) string {
	return form{
		number: func(number layout.Number) string {
			if number.Enum != nil {
				return g.refer(number.Enum)
			}
			return scalarType(number.Scalar)
		},
		text:     func(layout.Text) string { return "string" },
		declared: func(t model.Composite) string { return g.refer(t) },
		container: func(c container) string {
			if c.isOption() {
				return g.typeOf(c.item) + " | null"
			}
			return g.typeOf(c.item) + "[]"
		},
	}.of(value)
}

// shapeOf returns an RhoShape.
func (g *generator) shapeOf(value layout.Move) string {
	return form{
		number: func(number layout.Number) string {
			switch scalar := quote(number.Scalar.String()); {
			case number.Enum == nil:
				return scalar
			case number.Enum.Flags:
				return fmt.Sprintf("{ enum: %s, names: %s, flags: true }", scalar, g.refer(number.Enum))
			default:
				return fmt.Sprintf("{ enum: %s, names: %s }", scalar, g.refer(number.Enum))
			}
		},
		text:     func(text layout.Text) string { return fmt.Sprintf("{ text: %d }", text.Length) },
		declared: func(t model.Composite) string { return g.refer(t) },
		container: func(c container) string {
			switch {
			case c.isOption():
				return fmt.Sprintf("{ option: %s }", g.shapeOf(c.item))
			case c.isList():
				return fmt.Sprintf("{ list: %s, length: %d }", g.shapeOf(c.item), c.slots.Length)
			}
			return fmt.Sprintf("{ array: %s, length: %d }", g.shapeOf(c.item), c.slots.Length)
		},
	}.of(value)
}

// defaultOf returns a new value with its defaults, or else one that is zero or empty.
func (g *generator) defaultOf(value layout.Move) string {
	var given any
	if field := layout.PlaceOf(value).Field; field != nil {
		given = field.Default()
	}
	return form{
		number: func(number layout.Number) string { return g.defaultNumber(number, given) },
		text: func(layout.Text) string {
			text, _ := given.(string)
			return quote(text)
		},
		declared: func(t model.Composite) string {
			if _, isMessage := t.(*model.Message); isMessage {
				return g.refer(t) + ".create()"
			}
			return "null"
		},
		container: func(c container) string {
			switch _, nested := c.item.(layout.Call); {
			case c.isOption():
				return "null"
			case c.isList():
				return "[]"
			case nested:
				return fmt.Sprintf("Array.from({ length: %d }, () => %s)", c.slots.Length, g.defaultOf(c.item))
			}
			return fmt.Sprintf("new Array<%s>(%d).fill(%s)", g.typeOf(c.item), c.slots.Length, g.defaultOf(c.item))
		},
	}.of(value)
}

func (g *generator) defaultNumber(number layout.Number, given any) string {
	switch {
	case number.Enum != nil:
		bits, _ := given.(int64)
		for _, value := range number.Enum.Values {
			if value.Number == bits {
				return g.refer(number.Enum) + "." + value.Name
			}
		}
		return enumLiteral(number.Enum, bits)
	case given != nil:
		return literal(number.Scalar, given)
	case number.Scalar == model.Bool:
		return "false"
	}
	return literal(number.Scalar, 0)
}

// limitsOf says what the schema allows, where TypeScript's type does not.
func limitsOf(value layout.Move) string {
	return form{
		number: func(number layout.Number) string {
			if number.Enum != nil || number.Scalar == model.Bool {
				return ""
			}
			return number.Scalar.String()
		},
		text:     func(text layout.Text) string { return fmt.Sprintf("at most %d bytes of UTF-8", text.Length) },
		declared: func(model.Composite) string { return "" },
		container: func(c container) string {
			if c.isOption() {
				return limitsOf(c.item)
			}
			count := fmt.Sprintf("%d items", c.slots.Length)
			if c.slots.Length == 1 {
				count = "1 item"
			}
			if c.isList() {
				count = "at most " + count
			}
			return strings.TrimSuffix(count+" of "+limitsOf(c.item), " of ")
		},
	}.of(value)
}
