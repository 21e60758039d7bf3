package golang

import (
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// tidyFunction returns a function that turns valid bytes into those that a writer
// would give. A union keeps its arm as bytes, where == would otherwise see leftovers.
func (g *generator) tidyFunction(t model.Composite) string {
	name := g.private("Tidy", t)
	return g.once(name, func() {
		v, parameters := bytesOf(t)
		g.function(func() { g.tidy(v, layout.Of(t).Moves...) }, "func %s(%s)", name, parameters)
	})
}

// tidy prints the moves of a value onto its own bytes.
func (g *generator) tidy(v value, steps ...layout.Move) {
	for _, step := range steps {
		switch step := step.(type) {
		case layout.Version:
		case layout.Number:
			if layout.IsLoose(step) {
				g.out.Linef("wire[%[1]s] = min(wire[%[1]s], 1)", v.part(step.Place).at)
			}
		case layout.Text:
			g.out.Linef("rhoGetText(%[1]s, %[1]s)", v.part(step.Place).span(step.Length))
		case layout.Zeros:
			if v.of != nil && step.Offset+step.Size == v.of.WireSize() {
				g.out.Linef("clear(wire[%s:])", v.at.Plus(step.Offset))
			} else {
				g.clearZeros(v, step)
			}
		case layout.If[layout.Move]:
			var present func()
			if layout.IsLoose(step.Then) {
				present = func() { g.tidy(v, step.Then) }
			}
			g.when(g.load(model.U8, v.part(step.Flag.Place).at)+" == 0", func() { g.tidy(v, step.Else...) }, present)
		case layout.ZeroTail:
			g.clearTail(v, step.Slots, g.usedOnWire(v, step.Slots))
		case layout.Loop[layout.Move]:
			if layout.IsLoose(step.Body) {
				g.loop(v, step.Slots, g.usedOnWire(v, step.Slots), func(item value) { g.tidy(item, step.Body) })
			}
		case layout.Switch[layout.Move]:
			g.tidyArm(v, step)
		case layout.Call:
			if step.Loose {
				g.tidyCall(v.part(step.Place), step.Layout)
			}
		default:
			panic(model.Unknown(step))
		}
	}
}

func (g *generator) tidyArm(v value, arms layout.Switch[layout.Move]) {
	g.out.Openf("switch tag {")
	for _, arm := range arms.Arms {
		g.out.Middlef("case %d:", arm.Field.Tag)
		g.tidy(v, arm.Steps...)
	}
	if arms.Open {
		g.out.Middlef("case 0:")
	} else {
		g.out.Middlef("default:")
	}
	g.out.Linef("clear(wire)")
	g.out.Closef("}")
}

func (g *generator) tidyCall(v value, l *layout.Layout) {
	if t, declared := l.Declared(); declared {
		g.out.Linef("%s(%s)", g.tidyFunction(t), g.bytesArguments(v, t))
	} else {
		g.tidy(v, l.Moves...)
	}
}
