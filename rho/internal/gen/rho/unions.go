package rho

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// writeUnion holds the arm as its wire bytes, since a field per arm grows exponentially with nesting.
func (g *generator) writeUnion(union *model.Union) {
	g.Blank()
	g.document(union.Doc, union.Deprecated())
	g.Openf("struct %s {", g.typeName(union))
	g.Comment("0 for no arm.")
	g.Linef("tag: u32")
	g.Comment(fmt.Sprintf("The arm's wire bytes: see %s… and %s….", g.function(union, "from_"), g.function(union, "as_")))
	g.Linef("arm: string")
	g.Closef("}")
	l := layout.Of(union)
	checks, moves := l.Checks[0].(layout.Switch[layout.Check]), l.Moves[1].(layout.Switch[layout.Move])
	for _, arm := range moves.Arms {
		g.writeArm(union, arm.Field, arm.Steps[0])
	}

	b := g.openMarshal(union, nil)
	g.returnIf(g.value+".tag == 0", fmt.Sprintf("%s_zeros(%d)", g.prefix, union.WireSize()))
	b.close(fmt.Sprintf("%s + %s_fit(%s.arm, %d)", g.put(moves.Tag, g.value+".tag"), g.prefix, g.value, union.WireSize()-model.TagSize))

	// The arm is read and written again, which drops what a reader ignores.
	b = g.openUnmarshal(union, nil)
	returnByTag(g, moves, func(arm layout.Arm[layout.Move]) string {
		return fmt.Sprintf("%s(%s)", g.makerName(union, arm.Field), g.get(arm.Steps[0], g.bytes, arm.Field.Offset))
	})
	for _, other := range moves.Other {
		room := other.(layout.Bytes)
		g.Openf("if %s != 0 {", g.tag)
		g.Linef("%s.tag = %s", g.value, g.tag)
		g.Linef("%s.arm = str_slice(%s, %d, %d)", g.value, g.bytes, room.Offset, room.Size)
		g.Closef("}")
	}
	b.close(g.value)

	b = g.openValid(union, nil)
	returnByTag(g, checks, func(arm layout.Arm[layout.Check]) string {
		if len(arm.Steps) == 0 {
			return "true"
		}
		return g.callOnSlice(arm.Field.Type, "valid", g.bytes, arm.Field.Offset)
	})
	if checks.Open {
		b.close("true")
	} else {
		b.close(g.tag + " == 0")
	}
	g.writeValidate(union, nil)
}

func (g *generator) writeArm(union *model.Union, arm *model.Field, move layout.Move) {
	tag := g.tagName(union, arm)
	g.Blank()
	g.documentField(arm)
	g.writeU32(tag, arm.Tag)

	g.Blank()
	g.Openf("fn %s(%s: %s) %s {", g.makerName(union, arm), g.value, g.typeName(arm.Type), g.typeName(union))
	g.Linef("var %s: %s", g.out, g.typeName(union))
	g.Linef("%s.tag = %s", g.out, tag)
	g.Linef("%s.arm = %s", g.out, g.put(move, g.value))
	g.Linef("return %s", g.out)
	g.Closef("}")

	g.Blank()
	g.Comment("Gives zeros unless this is the arm held.")
	g.Openf("fn %s(%s: %s) %s {", g.getterName(union, arm), g.value, g.typeName(union), g.typeName(arm.Type))
	g.returnIf(isTag(g.value+".tag", tag), g.get(move, g.value+".arm", 0))
	g.Linef("return %s", g.get(move, `""`, 0))
	g.Closef("}")
}

func returnByTag[S any](g *generator, arms layout.Switch[S], result func(arm layout.Arm[S]) string) {
	g.Linef("let %s: u32 = %s", g.tag, g.get(arms.Tag, g.bytes, arms.Tag.Offset))
	for _, arm := range arms.Arms {
		g.returnIf(isTag(g.tag, g.tagName(arms.Union, arm.Field)), result(arm))
	}
}

// isTag has parentheses because a capitalised name before "{" reads as a struct literal.
func isTag(value, tag string) string { return fmt.Sprintf("(%s == %s)", value, tag) }
