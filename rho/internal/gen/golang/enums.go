package golang

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

func (g *generator) printConstants() {
	g.out.Comment("SchemaVersion is the first byte of every message of this package.")
	g.out.Linef("const SchemaVersion = %d", g.Library.Namespace().Version)
	for _, constant := range g.Constants {
		g.out.Blank()
		g.printDoc(constant.Doc, "")
		switch value := constant.Value.(type) {
		case string:
			g.out.Linef("const %s = %q", typeName(constant), value)
		case float64:
			g.out.Linef("const %s %s = %s", typeName(constant), g.goType(constant.Type), emit.Float(value, 8*constant.Type.WireSize()))
		default:
			g.out.Linef("const %s %s = %v", typeName(constant), g.goType(constant.Type), value)
		}
	}
}

func (g *generator) printEnum(enum *model.Enum) {
	name := typeName(enum)
	g.printDoc(enum.Doc, "%s is an enum. A value that the schema does not name passes through unchanged.", name)
	g.out.Linef("type %s %s", name, scalarTypes[enum.Scalar()])
	g.out.Blank()
	g.out.Openf("const (")
	for _, value := range enum.Values {
		g.printDoc(value.Doc, "")
		g.out.Linef("%s %s = %d", global("", enum, value.Name), name, value.Number)
	}
	g.out.Closef(")")
	g.out.Blank()
	var labels [][2]string
	for _, value := range enum.Distinct() {
		labels = append(labels, [2]string{global("", enum, value.Name), value.Name})
	}
	g.printStringMethod(name, labels)
	g.out.Comment("UnmarshalJSON reads a number or a value's name.")
	g.function(func() {
		g.out.Linef("wire, err := %s.parseJSON(text)", g.shapeVariable(enum))
		g.out.Openf("if err == nil {")
		g.out.Linef("*e = %s(rhoLoad(wire))", name)
		g.out.Closef("}")
		g.out.Linef("return err")
	}, "func (e *%s) UnmarshalJSON(text []byte) error", name)
}

// printStringMethod gives an integer type its names. Each label is a constant and its text.
func (g *generator) printStringMethod(name string, labels [][2]string) {
	g.out.Comment(fmt.Sprintf("String returns the value's name in the schema, or else %s(number).", name))
	g.function(func() {
		g.out.Openf("switch e {")
		for _, label := range labels {
			g.out.Middlef("case %s:", label[0])
			g.out.Linef("return %q", label[1])
		}
		g.out.Closef("}")
		g.out.Linef(`return "%s(" + %s.FormatInt(int64(e), 10) + ")"`, name, g.std("strconv"))
	}, "func (e %s) String() string", name)
}
