package golang

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// put prints the moves from a value onto the wire. A failure returns otherResults and the error.
// A union has its bytes already, so its own steps are never printed here.
func (g *generator) put(v value, otherResults string, steps ...layout.Move) {
	for _, step := range steps {
		switch step := step.(type) {
		case layout.Version:
			g.out.Line("wire[0] = SchemaVersion")
		case layout.Number:
			number := v.part(step.Place)
			g.store(step.Scalar, number.at, g.toBits(step, number.code))
		case layout.Text:
			g.putText(v.part(step.Place), step.Length, otherResults)
		case layout.Zeros:
			g.clearZeros(v, step)
		case layout.If[layout.Move]:
			g.when(v.part(step.Flag.Place).code, func() { g.put(v, otherResults, step.Then) }, func() { g.put(v, otherResults, step.Else...) })
		case layout.ZeroTail:
			g.clearTail(v, step.Slots, v.used(step.Slots))
		case layout.Loop[layout.Move]:
			if memory, wire, ok := g.numbersOf(v, step); ok {
				g.out.Linef("rhoCopyNumbers(%s, %s, %d)", wire, memory, step.Size)
			} else {
				g.loop(v, step.Slots, v.used(step.Slots), func(item value) { g.put(item, otherResults, step.Body) })
			}
		case layout.Call:
			g.putCall(v.part(step.Place), step.Layout, otherResults)
		default:
			panic(model.Unknown(step))
		}
	}
}

func (g *generator) putText(v value, length int, otherResults string) {
	if settingsOf(g.Library).nativeStrings {
		g.returnIf(fmt.Sprintf("err := rhoPutText(%s, %q, %s); err != nil", v.span(length), v.place, v.code), otherResults+"err")
	} else {
		g.out.Linef("copy(%s, %s.text[:])", v.span(length), v.code)
	}
}

func (g *generator) putCall(v value, l *layout.Layout, otherResults string) {
	if _, declared := l.Declared(); !declared {
		g.put(v, otherResults, l.Moves...)
		return
	}
	call := v.code + ".AppendBinary(" + spaced(v.span(0)) + ")"
	if g.putCanFail(l.Type, g.Library) {
		g.returnIf("_, err := "+call+"; err != nil", otherResults+"err")
	} else {
		g.out.Linef("_, _ = %s", call)
	}
}

// putCanFail reports whether a member of one of owner's types holds a Go string, which may not fit.
func (g *generator) putCanFail(t model.Type, owner *plan.Library) bool {
	t = model.Element(t)
	message, isMessage := t.(*model.Message)
	if !isMessage {
		_, isText := t.(model.Text)
		return isText && settingsOf(owner).nativeStrings
	}
	canFail, known := g.canFail[message]
	if !known {
		for _, field := range message.Fields {
			canFail = canFail || g.putCanFail(field.Type, g.Owner(message))
		}
		g.canFail[message] = canFail
	}
	return canFail
}

func (g *generator) toBits(number layout.Number, code string) string {
	switch bits := bitsOfSize[number.Scalar.WireSize()]; {
	case number.Scalar == model.Bool:
		return "rhoBoolByte(" + code + ")"
	case number.Scalar.IsFloat():
		return g.std("math") + ".Float" + bits + "bits(" + code + ")"
	case number.Scalar.IsSigned() || number.Enum != nil:
		return "uint" + bits + "(" + code + ")"
	}
	return code
}
