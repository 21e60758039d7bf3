package rho

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

func (g *generator) writeOption(option model.Optional) {
	g.Blank()
	g.Openf("struct %s {", g.typeName(option))
	g.Linef("present: bool")
	g.Linef("value: %s", g.typeName(option.Elem))
	g.Closef("}")
	l := layout.Of(option)
	moves := l.Moves[1].(layout.If[layout.Move])
	offset, isSet := layout.PlaceOf(moves.Then).Offset, g.get(moves.Flag, g.bytes, moves.Flag.Offset)

	b := g.openMarshal(option, nil)
	g.returnIf(g.value+".present", g.put(moves.Flag, "true")+" + "+g.put(moves.Then, g.value+".value"))
	b.close(fmt.Sprintf("%s_zeros(%d)", g.prefix, option.WireSize()))

	b = g.openUnmarshal(option, nil)
	g.Openf("if %s {", isSet)
	g.Linef("%s.present = true", g.value)
	g.Linef("%s.value = %s", g.value, g.get(moves.Then, g.bytes, offset))
	g.Closef("}")
	b.close(g.value)

	b = g.openValid(option, nil)
	for _, step := range l.Checks {
		switch step := step.(type) {
		case layout.AtMost:
			g.returnIf(fmt.Sprintf("%s > %d", g.get(layout.Number{Scalar: step.Scalar}, g.bytes, step.Offset), step.Limit), "false")
		case layout.If[layout.Check]:
			g.returnIf(isSet, g.callOnSlice(option.Elem, "valid", g.bytes, offset))
		default:
			panic(model.Unknown(step))
		}
	}
	b.close("true")
}
