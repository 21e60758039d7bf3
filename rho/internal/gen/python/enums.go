package python

import "github.com/rules-rho/rules_rho/rho/internal/model"

func (g *generator) printEnum(enum *model.Enum) {
	base := "enum.IntFlag"
	if g.importModule("enum"); !enum.Flags {
		base = g.use("enum_base", "_OpenEnum")
	}
	g.out.openf("class %s(%s):", className(enum), base)
	g.out.attributeDoc(documentation(enum, enum.Doc))
	first := map[int64]string{}
	for _, value := range enum.Values {
		if name, repeated := first[value.Number]; repeated {
			g.out.statementf("%s = %s", valueName(value), name)
		} else {
			first[value.Number] = valueName(value)
			g.out.statementf("%s = %s", valueName(value), enumNumber(enum, value.Number))
		}
		g.out.attributeDoc(documentation(value, value.Doc))
	}
	g.out.close()
}
