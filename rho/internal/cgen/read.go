package cgen

import (
	"github.com/rules-rho/rules_rho/rho/internal/emit"
	"github.com/rules-rho/rules_rho/rho/schema"
)

func (c *codec) getFunction(message *schema.Message) string {
	return c.static("void", "get", message, "const uint8_t *in, "+c.typeName(message)+" *message", func(out *emit.Printer) {
		if len(message.Fields) == 0 {
			out.Linef("(void)in;")
			out.Linef("message->unused_ = 0;")
		}
		c.moveFields(out, reading, message, func(t schema.Type, member string, at emit.Offset) { c.get(out, t, member, at, 0) })
	})
}

func (c *codec) getUnion(union *schema.Union) string {
	return c.static("void", "get", union, "const uint8_t *in, "+c.typeName(union)+" *value", func(out *emit.Printer) {
		out.Linef("__builtin_memset(value, 0, sizeof *value);")
		c.get(out, schema.U32, "value->tag", emit.Offset{}, 0)
		out.Openf("switch (value->tag) {")
		for _, arm := range union.Arms {
			out.Middlef("case %s:", c.tag(union, arm))
			c.get(out, arm.Type, "value->as."+memberName(arm), emit.Offset{Constant: arm.Offset}, 0)
			out.Linef("break;")
		}
		out.Middlef("case %s:", c.noArm(union))
		out.Middlef("default:")
		out.Linef("break;")
		out.Closef("}")
	})
}

// get prints the reading of one member from bytes that have been checked.
func (c *codec) get(out *emit.Printer, t schema.Type, member string, at emit.Offset, depth int) {
	if c.moveNumbers(out, reading, t, member, at) {
		return
	}
	switch t := t.(type) {
	case schema.Text:
		out.Linef("%s(%s, %s, %d);", c.helper("copy_text"), member, wire("in", at), t.Length)
		out.Linef("%s[%d] = '\\0';", member, t.Length)
	case schema.Array:
		c.getElements(out, t.Elem, member, t.Length, at, depth)
	case schema.List:
		c.get(out, schema.U16, member+".count", at, depth)
		if at = at.Plus(schema.CountSize); !c.moveItems(out, reading, t, member, at) {
			c.getElements(out, t.Elem, member+".items", member+".count", at, depth)
		}
		out.Linef("%s(&%[2]s.items, %[2]s.count, %[3]d, sizeof %[2]s.items[0]);", c.helper("clear_slots"), member, t.Bound)
	case *schema.Union:
		out.Linef("%s(%s, &%s);", c.getUnion(t), wire("in", at), member)
	case *schema.Message:
		if c.Owns(t) {
			out.Linef("%s(%s, &%s);", c.getFunction(t), wire("in", at), member)
		} else {
			out.Linef("%s(%s, %s, &%s);", c.function(t, "deserialize"), wire("in", at), c.wireSize(t), member)
		}
	}
}

func (c *codec) getElements(out *emit.Printer, element schema.Type, array string, count any, at emit.Offset, depth int) {
	loop(out, depth, count, func(i string) { c.get(out, element, array+"["+i+"]", at.Element(i, element.WireSize()), depth+1) })
}
