package cgen

import (
	"math"

	"github.com/rules-rho/rules_rho/rho/internal/emit"
	"github.com/rules-rho/rules_rho/rho/internal/plan"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// check prints what returns false unless the bytes of a value are valid. All of
// a message is checked before any of it is read, so a failure changes nothing.
func (c *codec) check(out *emit.Printer, t schema.Type, at emit.Offset, depth int) {
	switch t := t.(type) {
	case schema.Array:
		if c.traits.Has(t.Elem, plan.Checked) {
			loop(out, depth, t.Length, func(i string) { c.check(out, t.Elem, at.Element(i, t.Elem.WireSize()), depth+1) })
		}
	case schema.List:
		if t.Bound < math.MaxUint16 {
			out.Linef("if (%s > %d) return false;", c.count(at), t.Bound)
		}
		if c.traits.Has(t.Elem, plan.Checked) {
			// Counting down reads the count once.
			out.Openf("for (size_t %[1]s = %[2]s; %[1]s-- > 0;) {", index(depth), c.count(at))
			c.check(out, t.Elem, at.Plus(schema.CountSize).Element(index(depth), t.Elem.WireSize()), depth+1)
			out.Closef("}")
		}
	case *schema.Message:
		if c.traits.MembersHave(t, plan.Checked) {
			out.Linef("if (!%s(%s)) return false;", c.validMessage(t), wire("in", at))
		} else {
			checkVersion(out, t, at)
		}
	case *schema.Union:
		out.Linef("if (!%s(%s)) return false;", c.validUnion(t), wire("in", at))
	}
}

func (c *codec) count(at emit.Offset) string { return c.helper("u16") + "(" + wire("in", at) + ")" }

func checkVersion(out *emit.Printer, message *schema.Message, at emit.Offset) {
	out.Linef("if (in[%s] != %s) return false;", at, namespaceMacro(message.File.Namespace, "_SCHEMA_VERSION"))
}

func (c *codec) validMessage(message *schema.Message) string {
	return c.static("bool", "valid", message, "const uint8_t *in", func(out *emit.Printer) {
		checkVersion(out, message, emit.Offset{})
		for _, field := range message.Fields {
			c.check(out, field.Type, emit.Offset{Constant: field.Offset}, 0)
		}
		out.Linef("return true;")
	})
}

func (c *codec) validUnion(union *schema.Union) string {
	return c.static("bool", "valid", union, "const uint8_t *in", func(out *emit.Printer) {
		out.Openf("switch (%s(in)) {", c.helper("u32"))
		for _, arm := range union.Arms {
			if c.traits.Has(arm.Type, plan.Checked) {
				out.Middlef("case %s:", c.tag(union, arm))
				c.check(out, arm.Type, emit.Offset{Constant: arm.Offset}, 0)
				out.Linef("return true;")
			}
		}
		for _, arm := range union.Arms {
			if !c.traits.Has(arm.Type, plan.Checked) {
				out.Middlef("case %s:", c.tag(union, arm))
			}
		}
		out.Middlef("case %s:", c.noArm(union))
		out.Linef("return true;")
		out.Middlef("default:")
		out.Linef("return false;")
		out.Closef("}")
	})
}
