package typescript

import (
	"fmt"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// unionSteps is a union's Switch, taken apart.
type unionSteps struct {
	arms []layout.Move
	// unknown is the room of an open union, or nil.
	unknown *layout.Bytes
}

func stepsOf(union *model.Union) (steps unionSteps) {
	for _, move := range layout.Of(union).Moves {
		if choice, ok := move.(layout.Switch[layout.Move]); ok {
			for _, arm := range choice.Arms {
				steps.arms = append(steps.arms, valuesAmong(arm.Steps)...)
			}
			if choice.Open {
				room := choice.Other[0].(layout.Bytes)
				steps.unknown = &room
			}
		}
	}
	return steps
}

func kindOf(arm layout.Move) string { return quote(memberName(fieldOf(arm))) }

func (g *generator) printUnion(union *model.Union) {
	name, steps := typeName(union), stepsOf(union)
	g.printDoc(union.Deprecated(), union.Doc)
	g.printUnionType(name, steps)
	g.out.Blank()

	g.printDoc(union.Deprecated())
	g.out.Openf("export const %[1]s: %[2]s<%[1]s> = /* @__PURE__ */ %[3]s<%[1]s>({", name, g.use("RhoCodec"), g.use("rhoUnion"))
	g.out.Linef("name: %s,", quote(name))
	g.out.Linef("size: %d,", union.WireSize())
	if steps.unknown != nil {
		g.out.Linef("open: true,")
	}
	g.printEach("arms: [", "],", steps.arms, func(arm layout.Move) string {
		return "{ " + g.memberRow(arm, fmt.Sprint("tag: ", fieldOf(arm).Tag)) + " }"
	})
	g.printUnionRead(steps)
	g.printUnionWrite(steps)
	g.out.Closef("});")
}

func (g *generator) printUnionType(name string, steps unionSteps) {
	g.out.Linef("export type %s =", name)
	for _, arm := range steps.arms {
		doc := memberDoc(arm)
		if len(doc) == 0 {
			g.out.Linef("  | { kind: %s; value: %s }", kindOf(arm), g.typeOf(arm))
			continue
		}
		// Editors show the comment of a property, but not that of a union's member.
		g.out.Linef("  | {")
		g.out.Linef("      kind: %s;", kindOf(arm))
		for _, line := range doc {
			g.out.Linef("      %s", line)
		}
		g.out.Linef("      value: %s;", g.typeOf(arm))
		g.out.Linef("    }")
	}
	if steps.unknown != nil {
		g.out.Linef("  | { kind: %s; tag: number; bytes: number[] }", quote(unknownKind))
	}
	g.out.Linef("  | null;")
}

func (g *generator) printUnionRead(steps unionSteps) {
	g.out.Openf("read(bytes, at) {")
	g.out.Linef("const tag = %s;", g.call("rhoGetU32", "bytes, at"))
	g.out.Openf("switch (tag) {")
	g.printCase("case 0", "return null")
	for _, arm := range steps.arms {
		g.printCase(fmt.Sprint("case ", fieldOf(arm).Tag), fmt.Sprintf("return { kind: %s, value: %s }", kindOf(arm), g.read(arm, emit.Offset{})))
	}
	if room := steps.unknown; room != nil {
		g.printCase("default", fmt.Sprintf("return { kind: %s, tag, bytes: read%s(bytes, at + %d, %d) }",
			quote(unknownKind), g.loopsOver(layout.MoveOf(model.U8)), room.Offset, room.Size))
	} else {
		g.printCase("default", "throw "+g.call("rhoUnknownTag", "at, tag"))
	}
	g.out.Closef("}")
	g.out.Closef("},")
}

func (g *generator) printUnionWrite(steps unionSteps) {
	g.out.Openf("write(bytes, at, value) {")
	g.out.Openf("switch (value?.kind) {")
	var tags []string
	for _, arm := range steps.arms {
		tag := fmt.Sprint(fieldOf(arm).Tag)
		tags = append(tags, tag)
		g.printCase("case "+kindOf(arm), g.call("rhoStore32", "bytes, at, %s", tag), g.write(arm, emit.Offset{}, "value.value"), "break")
	}
	if room := steps.unknown; room != nil {
		g.printCase("case "+quote(unknownKind),
			g.call("rhoPutUnknownTag", "bytes, at, value.tag, [%s]", strings.Join(tags, ", ")),
			fmt.Sprintf("write%s(bytes, at + %d, %s)", g.loopsOver(layout.MoveOf(model.U8)), room.Offset, g.call("rhoAtMost", "at, value.bytes, %d", room.Size)),
			"break")
	}
	g.printCase("default", g.call("rhoCheckNoArm", "at, value"))
	g.out.Closef("}")
	g.out.Closef("},")
}

func (g *generator) printCase(label string, statements ...string) {
	g.out.Linef("%s:", label)
	for _, statement := range statements {
		g.out.Linef("%s%s;", indent, statement)
	}
}
