package rho

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// writeDefaults writes the function that makes a message, or an array of them, with its defaults.
func (g *generator) writeDefaults(l *layout.Layout, names map[*model.Field]string) {
	if !l.HasDefaults {
		return
	}
	g.Blank()
	g.Openf("fn %s() %s {", g.addedFunction(l.Type, "defaults"), g.typeName(l.Type))
	g.Linef("var %s: %s", g.value, g.typeName(l.Type))
	b := &body{generator: g, names: names}
	nested := func(step layout.Move) {
		eachValue(b, step, movesOf, func(value layout.Move, place, _ string) {
			g.Linef("%s = %s()", place, g.addedFunction(value.(layout.Call).Type, "defaults"))
		})
	}
	for _, step := range l.Moves {
		switch step := step.(type) {
		case layout.Version, layout.Zeros:
		case layout.Number, layout.Text:
			if field := layout.PlaceOf(step).Field; field.Default() != nil {
				g.Linef("%s.%s = %s", g.value, names[field], valueOperand(field.Type, field.Default()))
			}
		case layout.Call:
			if step.HasDefaults {
				nested(step)
			}
		case layout.Loop[layout.Move]:
			nested(step)
		default:
			panic(model.Unknown(step))
		}
	}
	b.close(g.value)
}

// writeWhole writes the function that gives a message's bytes the extensions that their writer did not have.
func (g *generator) writeWhole(l *layout.Layout) {
	size, name := l.Type.WireSize(), g.typeName(l.Type)
	g.Blank()
	g.Comment("Input that ends within a field stays short.")
	g.Openf("fn %s(%s: string) string {", g.addedFunction(l.Type, "whole"), g.bytes)
	g.Linef("let %s: u32 = strlen(%s)", g.count, g.bytes)
	g.Linef("var %s: bool = false", g.out)
	for _, extension := range l.Extensions {
		g.Linef("%[1]s = %[1]s || (%[2]s == %[3]d)", g.out, g.count, extension.Field.Offset)
	}
	g.returnIf(g.out+" == false", g.bytes)
	if l.HasDefaults {
		g.Linef("let %s: %s = %s()", g.value, name, g.addedFunction(l.Type, "defaults"))
	} else {
		g.Linef("var %s: %s", g.value, name)
	}
	rest := fmt.Sprintf("str_slice(%s(%s), %s, %d)", g.function(l.Type, "marshal"), g.value, g.count, size)
	g.Linef("return %s + %s", g.bytes, rest)
	g.Closef("}")
}
