package rho

import (
	"fmt"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// validator writes the tests of one message or union. A range belongs to a
// field, so those of its arrays, lists and options are written in place.
type validator struct {
	*generator
	names map[*model.Field]string
	// locals counts the variables so far, as each has a name of its own.
	locals int
}

func (g *generator) writeValidate(t model.Composite, names map[*model.Field]string) {
	tests := layout.Of(t).Tests
	if len(tests) == 0 {
		return
	}
	g.Blank()
	g.Comment("Says whether every number that is in use lies in its range.")
	g.Openf("fn %s(%s: %s) bool {", g.addedFunction(t, "validate"), g.value, g.typeName(t))
	v := &validator{generator: g, names: names}
	for _, test := range tests {
		v.test(test, g.value, false)
	}
	g.Linef("return true")
	g.Closef("}")
}

func (v *validator) newLocal(stem string) string {
	v.locals++
	return v.free(stem + strconv.Itoa(v.locals))
}

// part returns a part of a value. An arm has been taken out of its union already.
func (v *validator) part(value string, place layout.Place) string {
	switch {
	case place.Field != nil && place.Field.Tag == 0:
		return value + "." + v.names[place.Field]
	case place.Part == layout.Value:
		return value + ".value"
	}
	return value
}

// test writes one step. A bare array is a message's own, which has no struct around it.
func (v *validator) test(step layout.Test, value string, bare bool) {
	switch step := step.(type) {
	case layout.InRange:
		number := v.part(value, step.Place)
		v.returnIf(fmt.Sprintf("((%[1]s >= %[2]s) && (%[1]s <= %[3]s)) == false", number, valueOperand(step.Scalar, step.Low), valueOperand(step.Scalar, step.High)), "false")
	case layout.Loop[layout.Test]:
		v.testItems(step, value, bare)
	case layout.If[layout.Test]:
		v.Openf("if %s.present {", value)
		v.test(step.Then, value, false)
		v.Closef("}")
	case layout.Switch[layout.Test]:
		for _, arm := range step.Arms {
			held := v.newLocal("arm")
			v.Openf("if %s {", isTag(value+".tag", v.tagName(step.Union, arm.Field)))
			v.Linef("let %s: %s = %s(%s)", held, v.typeName(arm.Field.Type), v.getterName(step.Union, arm.Field), value)
			v.test(arm.Steps[0], held, false)
			v.Closef("}")
		}
	case layout.Call:
		if t, declared := step.Declared(); declared {
			v.returnIf(fmt.Sprintf("%s(%s) == false", v.addedFunction(t, "validate"), v.part(value, step.Place)), "false")
			return
		}
		_, isArray := step.Type.(model.Array)
		for _, inner := range step.Tests {
			v.test(inner, v.part(value, step.Place), isArray && step.Field != nil && step.Field.Tag == 0)
		}
	default:
		panic(model.Unknown(step))
	}
}

func (v *validator) testItems(loop layout.Loop[layout.Test], value string, bare bool) {
	i, items := v.newLocal("index"), value+".items"
	if bare {
		items = value
	}
	condition := fmt.Sprintf("%s < %d", i, loop.Length)
	if loop.Used != nil {
		condition = fmt.Sprintf("(%s) && (%s < u32(%s.count))", condition, i, value)
	}
	v.Linef("var %s: u32 = 0", i)
	v.Openf("while %s {", condition)
	v.test(loop.Body, items+"["+i+"]", false)
	v.Linef("%s += 1", i)
	v.Closef("}")
}
