package cgen

import (
	"math"

	"github.com/rules-rho/rules_rho/rho/internal/emit"
	"github.com/rules-rho/rules_rho/rho/internal/plan"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// writeCanFail reports whether a value has a count or a tag, which a program may have set wrongly.
func (c *codec) writeCanFail(t schema.Type) bool { return c.traits.Has(t, plan.HasList|plan.HasUnion) }

func (c *codec) putFunction(message *schema.Message) string {
	result := "void"
	if c.writeCanFail(message) {
		result = "bool"
	}
	return c.static(result, "put", message, "const "+c.typeName(message)+" *message, uint8_t *out", func(out *emit.Printer) {
		if len(message.Fields) == 0 {
			out.Linef("(void)message;")
		}
		out.Linef("out[0] = %s;", namespaceMacro(message.File.Namespace, "_SCHEMA_VERSION"))
		c.moveFields(out, writing, message, func(t schema.Type, member string, at emit.Offset) { c.put(out, t, member, at, 0) })
		if c.writeCanFail(message) {
			out.Linef("return true;")
		}
	})
}

func (c *codec) putUnion(union *schema.Union) string {
	return c.static("bool", "put", union, "const "+c.typeName(union)+" *value, uint8_t *out", func(out *emit.Printer) {
		c.put(out, schema.U32, "value->tag", emit.Offset{}, 0)
		clearFrom := func(offset int) {
			if offset < union.WireSize() {
				out.Linef("__builtin_memset(out + %d, 0, %d);", offset, union.WireSize()-offset)
			}
			out.Linef("return true;")
		}
		out.Openf("switch (value->tag) {")
		out.Middlef("case %s:", c.noArm(union))
		clearFrom(schema.TagSize)
		for _, arm := range union.Arms {
			out.Middlef("case %s:", c.tag(union, arm))
			c.put(out, arm.Type, "value->as."+memberName(arm), emit.Offset{Constant: arm.Offset}, 0)
			clearFrom(arm.Offset + arm.Type.WireSize())
		}
		out.Middlef("default:")
		out.Linef("return false;")
		out.Closef("}")
	})
}

// put prints the writing of one member.
func (c *codec) put(out *emit.Printer, t schema.Type, member string, at emit.Offset, depth int) {
	if c.moveNumbers(out, writing, t, member, at) {
		return
	}
	call := ""
	switch t := t.(type) {
	case schema.Text:
		out.Linef("%s(%s, %s, %d);", c.helper("copy_text"), wire("out", at), member, t.Length)
	case schema.Array:
		c.putElements(out, t.Elem, member, t.Length, at, depth)
	case schema.List:
		if t.Bound < math.MaxUint16 {
			out.Linef("if (%s.count > %d) return false;", member, t.Bound)
		}
		c.put(out, schema.U16, member+".count", at, depth)
		at = at.Plus(schema.CountSize)
		if !c.moveItems(out, writing, t, member, at) {
			c.putElements(out, t.Elem, member+".items", member+".count", at, depth)
		}
		out.Linef("%s(%s, %s.count, %d, %d);", c.helper("clear_slots"), wire("out", at), member, t.Bound, t.Elem.WireSize())
	case *schema.Union:
		call = c.putUnion(t) + "(&" + member + ", " + wire("out", at) + ")"
	case *schema.Message:
		if c.Owns(t) {
			call = c.putFunction(t) + "(&" + member + ", " + wire("out", at) + ")"
		} else {
			call = c.function(t, "serialize") + "(&" + member + ", " + wire("out", at) + ", " + c.wireSize(t) + ")"
		}
	}
	if call != "" && c.writeCanFail(t) {
		out.Linef("if (!%s) return false;", call)
	} else if call != "" {
		out.Linef("%s;", call)
	}
}

func (c *codec) putElements(out *emit.Printer, element schema.Type, array string, count any, at emit.Offset, depth int) {
	loop(out, depth, count, func(i string) { c.put(out, element, array+"["+i+"]", at.Element(i, element.WireSize()), depth+1) })
}
