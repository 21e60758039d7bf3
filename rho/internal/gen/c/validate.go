package c

import (
	"fmt"
	"math"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// A verdict is how a function reports on a value's ranges. Each has functions of its own,
// so that firmware which only asks whether a value is valid carries no names of fields.
type verdict struct {
	result, suffix string
	// valid is what it returns for a valid value, and absent for a null pointer.
	valid, absent string
	namesField    bool
}

var verdicts = []verdict{
	{result: "bool ", suffix: validateSuffix, valid: "true", absent: "false"},
	{result: "const char *", suffix: invalidFieldSuffix, valid: "NULL", absent: `""`, namesField: true},
}

func (n *names) verdictSignature(message *model.Message, kind verdict) string {
	return fmt.Sprintf("%s%s(const %s *message)", kind.result, n.gainedFunction(message, kind.suffix), n.typeName(message))
}

// validator prints the functions of one verdict.
type validator struct {
	*codec
	verdict
}

func (c validator) defineFor(message *model.Message) {
	c.define(c.verdictSignature(message, c.verdict), func(out *emit.Printer) {
		out.Linef("if (message == NULL) return %s;", c.absent)
		c.test(out, value{code: "message->"}, nil, layout.Of(message).Tests...)
		out.Linef("return %s;", c.valid)
	})
}

// test prints what returns unless the value passes. The value is, or lies within, field.
func (c validator) test(out *emit.Printer, v value, field *model.Field, steps ...layout.Test) {
	within := func(place layout.Place) *model.Field {
		if place.Field != nil {
			return place.Field
		}
		return field
	}
	for _, step := range steps {
		switch step := step.(type) {
		case layout.InRange:
			if condition := outside(v.part(step.Place).code, step); condition != "" {
				c.failIf(out, condition, within(step.Place))
			}
		case layout.Loop[layout.Test]:
			if step.Used != nil && !step.Used.Holds() {
				// A program may set any count, and the loop must stay within the list.
				c.failIf(out, fmt.Sprint(v.used(step.Slots), " > ", step.Used.Limit), field)
			}
			v.loop(out, step.Slots, func(item value) { c.test(out, item, field, step.Body) })
		case layout.If[layout.Test]:
			out.Openf("if (%s) {", v.part(step.Flag.Place).code)
			c.test(out, v, field, step.Then)
			out.Closef("}")
		case layout.Switch[layout.Test]:
			for _, arm := range step.Arms {
				out.Openf("if (%s == %s) {", v.part(step.Tag.Place).code, c.tag(step.Union, arm.Field))
				c.test(out, v, arm.Field, arm.Steps...)
				out.Closef("}")
			}
		case layout.Call:
			if t, declared := step.Declared(); declared {
				c.testCall(out, v.part(step.Place), t)
			} else {
				c.test(out, v.part(step.Place), within(step.Place), step.Tests...)
			}
		default:
			panic(model.Unknown(step))
		}
	}
}

func (c validator) failIf(out *emit.Printer, condition string, field *model.Field) {
	if c.namesField {
		// String literals share one section, which the linker keeps or drops whole.
		out.Linef("if (%s) { static const char rho_name[] = %q; return rho_name; }", condition, field.Name)
	} else {
		out.Linef("if (%s) return false;", condition)
	}
}

func (c validator) testCall(out *emit.Printer, v value, t model.Composite) {
	if call := c.functionFor(t) + "(&" + v.code + ")"; c.namesField {
		out.Linef("{ const char *rho_name = %s; if (rho_name != NULL) return rho_name; }", call)
	} else {
		out.Linef("if (!%s) return false;", call)
	}
}

func (c validator) functionFor(t model.Composite) string {
	if message, ok := t.(*model.Message); ok {
		return c.gainedFunction(message, c.suffix)
	}
	verb := strings.ReplaceAll(c.suffix, "_", "") + "_for"
	return c.static(c.result, verb, t, "const "+c.typeName(t)+" *value", func(out *emit.Printer) {
		c.test(out, value{code: "value->"}, nil, layout.Of(t).Tests...)
		out.Linef("return %s;", c.valid)
	})
}

// outside returns the condition under which a number fails, or "" if none can.
// It leaves out an end that is the type's own, of which compilers would warn.
func outside(number string, test layout.InRange) string {
	low, high := literal(test.Scalar, test.Low, suffixStyle), literal(test.Scalar, test.High, suffixStyle)
	if test.Scalar.IsFloat() {
		return fmt.Sprintf("!(%[1]s >= %[2]s && %[1]s <= %[3]s)", number, low, high)
	}
	spare := 64 - 8*test.Scalar.WireSize()
	var lowest, highest any = uint64(0), uint64(math.MaxUint64) >> spare
	if test.Scalar.IsSigned() {
		lowest, highest = int64(math.MinInt64)>>spare, int64(math.MaxInt64)>>spare
	}
	var conditions []string
	if test.Low != lowest {
		conditions = append(conditions, number+" < "+low)
	}
	if test.High != highest {
		conditions = append(conditions, number+" > "+high)
	}
	return strings.Join(conditions, " || ")
}
