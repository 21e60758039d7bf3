package rhogen

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/schema"
)

// writeUnion holds the arm as its wire bytes, since a field per arm grows exponentially with nesting.
func (g *generator) writeUnion(union *schema.Union) {
	g.Blank()
	g.Comment(union.Doc)
	g.Openf("struct %s {", g.typeName(union))
	g.Comment("0 for no arm.")
	g.Linef("tag: u32")
	g.Comment(fmt.Sprintf("The arm's wire bytes: see %s… and %s….", g.function(union, "from_"), g.function(union, "as_")))
	g.Linef("arm: string")
	g.Closef("}")
	for _, arm := range union.Arms {
		g.writeArm(union, arm)
	}

	b := g.openMarshal(union)
	g.returnIf(g.value+".tag == 0", fmt.Sprintf("%s_zeros(%d)", g.prefix, union.WireSize()))
	b.close(fmt.Sprintf("%s + %s_fit(%s.arm, %d)", g.put(schema.U32, g.value+".tag"), g.prefix, g.value, union.WireSize()-schema.TagSize))

	// The arm is read and written again, which drops what a reader ignores.
	b = g.openUnmarshal(union)
	g.returnByTag(union, func(arm *schema.Field) string {
		return fmt.Sprintf("%s(%s)", g.makerName(union, arm), g.get(arm.Type, g.bytes, arm.Offset))
	})
	b.close(g.value)

	b = g.openValid(union)
	g.returnByTag(union, func(arm *schema.Field) string {
		if !g.mayBeInvalid(arm.Type) {
			return "true"
		}
		return g.callOnSlice(arm.Type, "valid", g.bytes, arm.Offset)
	})
	b.close(g.tag + " == 0")
}

func (g *generator) writeArm(union *schema.Union, arm *schema.Field) {
	tag := g.tagName(union, arm)
	g.Blank()
	g.Comment(arm.Doc)
	g.writeU32(tag, arm.Tag)

	g.Blank()
	g.Openf("fn %s(%s: %s) %s {", g.makerName(union, arm), g.value, g.typeName(arm.Type), g.typeName(union))
	g.Linef("var %s: %s", g.out, g.typeName(union))
	g.Linef("%s.tag = %s", g.out, tag)
	g.Linef("%s.arm = %s", g.out, g.put(arm.Type, g.value))
	g.Linef("return %s", g.out)
	g.Closef("}")

	g.Blank()
	g.Comment("Gives zeros unless this is the arm held.")
	g.Openf("fn %s(%s: %s) %s {", g.getterName(union, arm), g.value, g.typeName(union), g.typeName(arm.Type))
	g.returnIf(isTag(g.value+".tag", tag), g.get(arm.Type, g.value+".arm", 0))
	g.Linef("return %s", g.get(arm.Type, `""`, 0))
	g.Closef("}")
}

func (g *generator) returnByTag(union *schema.Union, result func(arm *schema.Field) string) {
	g.Linef("let %s: u32 = %s", g.tag, g.get(schema.U32, g.bytes, 0))
	for _, arm := range union.Arms {
		g.returnIf(isTag(g.tag, g.tagName(union, arm)), result(arm))
	}
}

// isTag has parentheses because a capitalised name before "{" reads as a struct literal.
func isTag(value, tag string) string { return fmt.Sprintf("(%s == %s)", value, tag) }
