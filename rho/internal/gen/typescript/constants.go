package typescript

import "github.com/rules-rho/rules_rho/rho/internal/model"

func (g *generator) printConstant(constant *model.Constant) {
	g.out.Blank()
	g.printDoc(constant.Deprecated(), constant.Doc, model.MeasuresText(constant.Unit(), constant.Type, nil))
	g.out.Linef("export const %s = %s;", constantName(constant), literal(constant.Type, constant.Value))
}

// printEnum prints an object and not an enum, which would refuse a value with no name, and which Node cannot run by stripping types.
func (g *generator) printEnum(enum *model.Enum) {
	name, number := typeName(enum), scalarType(enum.Scalar())
	g.out.Blank()
	g.printDoc(enum.Deprecated(), enum.Doc)
	g.out.Openf("export const %s = {", name)
	for _, value := range enum.Values {
		key := value.Name
		// Written bare, it would set the object's prototype.
		if key == "__proto__" {
			key = "[" + quote(key) + "]"
		}
		g.printDoc(value.Deprecated(), value.Doc)
		g.out.Linef("%s: %s,", key, enumLiteral(enum, value.Number))
	}
	g.out.Closef("} as const;")
	g.out.Blank()
	if enum.Flags {
		g.use("flagNames")
		g.printDoc(enum.Deprecated(), "Masks of `"+name+"`, joined with `|`. Bits with no name pass through.")
		g.out.Linef("export type %s = %s;", name, number)
		return
	}
	g.use("enumName")
	g.printDoc(enum.Deprecated(), "A value of `"+name+"`. One with no name passes through.")
	g.out.Linef("export type %[1]s = (typeof %[1]s)[keyof typeof %[1]s] | (%[2]s & {});", name, number)
}
