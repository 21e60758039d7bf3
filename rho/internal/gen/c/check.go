package c

import (
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// check prints what returns false unless the bytes pass.
func (c *codec) check(out *emit.Printer, v value, steps ...layout.Check) {
	for _, step := range steps {
		switch step := step.(type) {
		case layout.Equal:
			out.Linef("if (in[%s] != %s) return false;", v.at, versionMacro(step.Message))
		case layout.AtMost:
			if !step.Holds() {
				out.Linef("if (%s > %d) return false;", c.load(step.Scalar, v.part(step.Place)), step.Limit)
			}
		case layout.Loop[layout.Check]:
			c.checkItems(out, v, step)
		case layout.Switch[layout.Check]:
			c.checkArms(out, v, step)
		case layout.If[layout.Check]:
			out.Openf("if (in[%s] != 0) {", v.part(step.Flag.Place).at)
			c.check(out, v, step.Then)
			out.Closef("}")
		case layout.Call:
			c.checkCall(out, v.part(step.Place), step.Layout)
		default:
			panic(model.Unknown(step))
		}
	}
}

// load returns a count, a tag or an option's first byte, as the wire has it.
func (c *codec) load(scalar model.Scalar, v value) string {
	if scalar.WireSize() == 1 {
		return "in[" + v.at.String() + "]"
	}
	return c.helper("u"+strconv.Itoa(8*scalar.WireSize())) + "(" + v.in() + ")"
}

func versionMacro(message *model.Message) string {
	return namespaceMacro(message.File.Namespace, "_SCHEMA_VERSION")
}

func (c *codec) checkItems(out *emit.Printer, v value, loop layout.Loop[layout.Check]) {
	if loop.Used == nil {
		v.loop(out, loop.Slots, func(item value) { c.check(out, item, loop.Body) })
		return
	}
	// Counting down reads the count once.
	out.Openf("for (size_t %[1]s = %[2]s; %[1]s-- > 0;) {", v.counter(), c.load(loop.Used.Scalar, v.part(loop.Used.Place)))
	c.check(out, v.item(loop.Slots), loop.Body)
	out.Closef("}")
}

// checkCall gives a declared type a function, unless it has only a version to check.
func (c *codec) checkCall(out *emit.Printer, v value, l *layout.Layout) {
	t, declared := l.Declared()
	_, others := l.SplitVersion()
	if !declared || len(others) == 0 {
		c.check(out, v, l.Checks...)
		return
	}
	out.Linef("if (!%s(%s)) return false;", c.checkFunction(t), nestedInput(v, l))
}

func (c *codec) checkFunction(t model.Composite) string {
	l := layout.Of(t)
	return c.static("bool ", "valid", t, inputParameters(l), func(out *emit.Printer) {
		// The checks of extensions come last.
		always := len(l.Checks)
		for _, extension := range l.Extensions {
			if extension.Check != nil {
				always--
			}
		}
		c.check(out, value{}, l.Checks[:always]...)
		for _, extension := range l.Extensions {
			out.Linef("if (length < %d) return length <= %d;", extension.End, extension.Field.Offset)
			if extension.Check != nil {
				c.check(out, value{}, extension.Check)
			}
		}
		// A union's switch returns in every case.
		if version, _ := l.SplitVersion(); version != nil {
			out.Linef("return true;")
		}
	})
}

func (c *codec) checkArms(out *emit.Printer, v value, arms layout.Switch[layout.Check]) {
	out.Openf("switch (%s) {", c.load(arms.Tag.Scalar, v.part(arms.Tag.Place)))
	for _, arm := range arms.Arms {
		if len(arm.Steps) > 0 {
			out.Middlef("case %s:", c.tag(arms.Union, arm.Field))
			c.check(out, v, arm.Steps...)
			out.Linef("return true;")
		}
	}
	for _, arm := range arms.Arms {
		if len(arm.Steps) == 0 {
			out.Middlef("case %s:", c.tag(arms.Union, arm.Field))
		}
	}
	out.Middlef("case %s:", c.noArm(arms.Union))
	out.Linef("return true;")
	out.Middlef("default:")
	out.Linef("return %t;", arms.Open)
	out.Closef("}")
}
