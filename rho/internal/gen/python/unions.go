package python

import (
	"cmp"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/model"
)

const dataclass = "@dataclasses.dataclass(slots=True)"

// printUnion prints a class that only holds a class for each arm, so that an arm's name can clash with no type's.
func (g *generator) printUnion(union *model.Union) {
	g.importModule("dataclasses")
	g.importFrom("typing", "ClassVar", "TypeAlias")
	g.out.openf("class %s:", className(union))
	g.out.attributeDoc(documentation(union, cmp.Or(union.Doc, "A union: one of the classes within, or None.")))
	var arms []string
	for _, arm := range union.Arms {
		arms = append(arms, armName(arm))
		g.out.line(dataclass)
		g.out.openf("class %s:", armName(arm))
		g.out.attributeDoc(memberDoc(arm))
		g.out.statementf("TAG: ClassVar[int] = %d", arm.Tag)
		g.out.member("value: "+g.annotation(arm.Type), arm.Type)
		g.out.close()
		g.out.Blank()
	}
	if union.Reserved > 0 {
		arms = append(arms, unknownArm)
		g.out.line(dataclass)
		g.out.openf("class %s:", unknownArm)
		g.out.attributeDoc("An arm that this schema does not have, which is written back as it was.")
		g.out.line("tag: int")
		g.out.line("data: bytes")
		g.out.close()
		g.out.Blank()
	}
	g.printAlternatives(arms)
	g.out.close()
}

func (g *generator) printAlternatives(arms []string) {
	const left = oneOf + ": TypeAlias = "
	if line := left + strings.Join(arms, " | "); len(line) <= g.out.room() {
		g.out.line(line)
		return
	}
	g.out.line(left + "(")
	g.out.line(indentation + arms[0])
	for _, arm := range arms[1:] {
		g.out.line(indentation + "| " + arm)
	}
	g.out.line(")  # fmt: skip")
}
