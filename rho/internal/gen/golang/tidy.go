package golang

import (
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// tidyFunction returns a function that turns valid bytes into those that a writer
// would give. A union keeps its arm as bytes, where == would otherwise see leftovers.
func (g *generator) tidyFunction(t model.Composite) string {
	name, signature := g.private("Tidy", t), "func %s(wire []byte)"
	return g.once(name, func() {
		v := value{of: t}
		if _, isMessage := t.(*model.Message); !isMessage {
			// The tag is held apart from the arm's bytes.
			signature, v.at.Constant = "func %s(tag uint32, wire []byte)", -model.TagSize
		}
		g.function(func() { g.tidy(v, layout.Of(t).Moves...) }, signature, name)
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
			g.out.Linef("clear(wire[%s:])", v.at.Plus(step.Offset))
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
	g.out.Middlef("default:")
	g.out.Linef("clear(wire)")
	g.out.Closef("}")
}

func (g *generator) tidyCall(v value, l *layout.Layout) {
	t, declared := l.Declared()
	if _, isMessage := t.(*model.Message); isMessage {
		g.out.Linef("%s(%s)", g.tidyFunction(t), v.span(t.WireSize()))
	} else if declared {
		g.out.Linef("%s(%s, wire[%s:%s])", g.tidyFunction(t), g.load(model.U32, v.at), v.at.Plus(model.TagSize), v.at.Plus(t.WireSize()))
	} else {
		g.tidy(v, l.Moves...)
	}
}
