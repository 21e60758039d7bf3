package golang

import (
	"fmt"
	"math"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
	"github.com/rules-rho/rules_rho/rho/internal/wire/wirejson"
)

// source is where tests find their numbers. A union's are on the wire, as getting its arm may allocate strings.
type source bool

const inValue, onWire source = false, true

func hasRanges(t model.Composite) bool { return len(layout.Of(t).Tests) > 0 }

func validateMethod(t model.Composite) string { return yieldingMethod(t, "Validate") }

func (g *generator) printErrRange() {
	g.printDoc("", "%s is the cause of an error for a number outside its range, for errors.Is.", g.yielding().errRange)
	g.out.Linef("const %s rhoError = %q", g.yielding().errRange, string(wirejson.ErrRange))
}

// printValidate prints nothing for a type with no ranges.
func (g *generator) printValidate(t model.Composite, receiver string, body func()) {
	if hasRanges(t) {
		name := validateMethod(t)
		g.printDoc("", "%s returns %s with the path of the first number that is outside its range, or nil.", name, g.yielding().errRange)
		g.function(body, "func (%s *%s) %s() error", receiver, typeName(t), name)
	}
}

// testFunction returns a function that validates a type's bytes.
func (g *generator) testFunction(t model.Composite) string {
	name := g.private("Test", t)
	return g.once(name, func() {
		v, parameters := bytesOf(t)
		g.function(func() {
			g.test(v, onWire, layout.Of(t).Tests...)
			g.out.Linef("return nil")
		}, "func %s(%s) error", name, parameters)
	})
}

// test prints what returns an error unless the numbers are in their ranges.
func (g *generator) test(v value, from source, steps ...layout.Test) {
	for _, step := range steps {
		switch step := step.(type) {
		case layout.InRange:
			g.testRange(v.part(step.Place), from, step)
		case layout.Loop[layout.Test]:
			count := v.used(step.Slots)
			if from == onWire {
				count = g.usedOnWire(v, step.Slots)
			}
			g.loop(v, step.Slots, count, func(item value) { g.test(item, from, step.Body) })
		case layout.If[layout.Test]:
			present := v.part(step.Flag.Place).code
			if from == onWire {
				present = g.presentOnWire(v, step.Flag)
			}
			g.when(present, func() { g.test(v, from, step.Then) }, nil)
		case layout.Switch[layout.Test]:
			g.out.Openf("switch tag {")
			for _, arm := range step.Arms {
				g.out.Middlef("case %d:", arm.Field.Tag)
				g.test(v, onWire, arm.Steps...)
			}
			g.out.Closef("}")
		case layout.Call:
			g.testCall(v.part(step.Place), from, step.Layout)
		default:
			panic(model.Unknown(step))
		}
	}
}

func (g *generator) testCall(v value, from source, l *layout.Layout) {
	t, declared := l.Declared()
	if !declared {
		g.test(v, from, l.Tests...)
		return
	}
	call := fmt.Sprintf("%s.%s()", v.code, validateMethod(t))
	if from == onWire {
		call = fmt.Sprintf("%s(%s)", g.testFunction(t), g.bytesArguments(v, t))
	}
	g.supports[rangesSupport] = true
	g.returnIf("err := "+call+"; err != nil", fmt.Sprintf("rhoUnder(%s, err)", g.pathText(v, "")))
}

func (g *generator) testRange(v value, from source, step layout.InRange) {
	condition := outside(step)
	if condition == "" {
		return
	}
	number := v.code
	if from == onWire {
		number = g.fromBits(layout.Number{Scalar: step.Scalar}, spaced(g.load(step.Scalar, v.at)))
	}
	text := g.pathText(v, " (%v, not "+model.RangeText(step.Scalar, step.Range)+"): ", "n")
	g.returnIf("n := "+number+"; "+condition, fmt.Sprintf("rhoError(%s) + %s", text, g.yielding().errRange))
}

// outside returns the condition that n is not in a range. It leaves out an end that is the type's own, which linters object to.
func outside(step layout.InRange) string {
	low, high := model.ValueText(step.Scalar, step.Low), model.ValueText(step.Scalar, step.High)
	if step.Scalar.IsFloat() {
		return fmt.Sprintf("!(n >= %s && n <= %s)", low, high)
	}
	unused := 64 - 8*step.Scalar.WireSize()
	var ends []string
	if step.Low != uint64(0) && step.Low != int64(math.MinInt64)>>unused {
		ends = append(ends, "n < "+low)
	}
	if step.High != uint64(math.MaxUint64)>>unused && step.High != int64(math.MaxInt64)>>unused {
		ends = append(ends, "n > "+high)
	}
	return strings.Join(ends, " || ")
}

// pathText returns a string expression: the value's path with its indexes, and then a format with its arguments.
func (g *generator) pathText(v value, format string, arguments ...string) string {
	all := []string{fmt.Sprintf("%q", v.place+strings.Repeat("[%d]", v.depth)+format)}
	for depth := range v.depth {
		all = append(all, index(depth))
	}
	if all = append(all, arguments...); len(all) == 1 {
		return all[0]
	}
	return fmt.Sprintf("%s.Sprintf(%s)", g.std("fmt"), strings.Join(all, ", "))
}
