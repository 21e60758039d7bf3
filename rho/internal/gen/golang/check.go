package golang

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// failure returns a constant error with a place and a cause.
func failure(cause, place string, args ...any) string {
	return `"` + fmt.Sprintf(place, args...) + `: " + ` + cause
}

// checkLength prints what refuses a short input. The likeliest reason for one is another version, so it looks for that too.
func (g *generator) checkLength(t model.Composite) {
	short, sizes := "len(wire) < "+wireSize(t), fmt.Sprintf("wire size %d", t.WireSize())
	if extensions := layout.Of(t).Extensions; len(extensions) > 0 {
		short = g.cutShort(t, extensions)
		sizes += fmt.Sprintf(", or %d and whole extensions", extensions[0].Field.Offset)
	}
	g.out.Openf("if %s {", short)
	if message, ok := t.(*model.Message); ok && message.WireSize() > 1 {
		g.returnIf(fmt.Sprintf("len(wire) > 0 && wire[0] != %d", message.Version()),
			failure("rhoShortAndWrongVersion", "%s (%s, version %d)", message.Name, sizes, message.Version()))
	}
	g.out.Linef("return %s", failure("ErrShortInput", "%s (%s)", t.Declared().Name, sizes))
	g.out.Closef("}")
}

// check prints what returns an error unless the bytes pass.
func (g *generator) check(v value, steps ...layout.Check) {
	for _, step := range steps {
		switch step := step.(type) {
		case layout.Equal:
			version := step.Message.Version()
			g.returnIf(fmt.Sprintf("wire[%s] != %d", v.at, version), failure("ErrVersion", "%s (expected %d)", v.place, version))
		case layout.AtMost:
			g.checkAtMost(v, step)
		case layout.If[layout.Check]:
			g.when(g.presentOnWire(v, step.Flag), func() { g.check(v, step.Then) }, nil)
		case layout.Loop[layout.Check]:
			g.loop(v, step.Slots, g.usedOnWire(v, step.Slots), func(item value) { g.check(item, step.Body) })
		case layout.Switch[layout.Check]:
			g.checkArm(v, step)
		case layout.Call:
			g.checkCall(v.part(step.Place), step.Layout)
		default:
			panic(model.Unknown(step))
		}
	}
}

func (g *generator) checkAtMost(v value, step layout.AtMost) {
	if step.Holds() {
		return
	}
	refusal := failure("ErrCount", "%s (at most %d)", v.place, step.Limit)
	if step.Part == layout.Present {
		refusal = failure("ErrTag", "%s (an option begins with 0 or 1)", v.place)
	}
	g.returnIf(fmt.Sprintf("%s > %d", g.load(step.Scalar, v.part(step.Place).at), step.Limit), refusal)
}

func (g *generator) checkCall(v value, l *layout.Layout) {
	t, declared := l.Declared()
	version, _ := l.SplitVersion()
	switch {
	case !declared:
		g.check(v, l.Checks...)
	case version != nil:
		g.checkDeclared(v, t, spaced(v.span(t.WireSize())))
	default:
		// The union's function cannot name the field that holds it, so its error is replaced with one that does.
		g.out.Openf("switch err := %s(%s); err {", g.checkFunction(t), spaced(v.span(t.WireSize())))
		g.out.Middlef("case nil:")
		g.out.Middlef("case %s:", unknownTag(t))
		g.out.Linef("return %s", failure("ErrTag", "%s", v.place))
		g.out.Middlef("default:")
		g.out.Line("return err")
		g.out.Closef("}")
	}
}

// checkDeclared checks a version here, where the error can name the field, and the rest in the type's function.
func (g *generator) checkDeclared(v value, t model.Composite, wire string) {
	version, others := layout.Of(t).SplitVersion()
	if version != nil {
		g.check(v, *version)
	}
	if len(others) > 0 {
		g.returnIf(fmt.Sprintf("err := %s(%s); err != nil", g.checkFunction(t), wire), "err")
	}
}

func unknownTag(union model.Named) string { return failure("ErrTag", "%s", union.Declared().Name) }

// checkFunction returns a function that checks a union, or a message apart from its version byte.
func (g *generator) checkFunction(t model.Composite) string {
	name := g.private("Check", t)
	return g.once(name, func() {
		g.function(func() {
			_, checks := layout.Of(t).SplitVersion()
			g.check(value{of: t}, checks...)
			g.out.Line("return nil")
		}, "func %s(wire []byte) error", name)
	})
}

func (g *generator) checkArm(v value, arms layout.Switch[layout.Check]) {
	g.out.Openf("switch %s {", g.load(arms.Tag.Scalar, v.part(arms.Tag.Place).at))
	plain := []byte("0")
	for _, arm := range arms.Arms {
		if len(arm.Steps) > 0 {
			g.out.Middlef("case %d:", arm.Field.Tag)
			g.check(v, arm.Steps...)
		} else {
			plain = fmt.Appendf(plain, ", %d", arm.Field.Tag)
		}
	}
	if !arms.Open {
		g.out.Middlef("case %s:", plain)
		g.out.Middlef("default:")
		g.out.Linef("return %s", unknownTag(arms.Union))
	}
	g.out.Closef("}")
}
