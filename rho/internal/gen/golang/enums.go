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
		g.printDoc(marked(paragraphs(constant.Doc, model.MeasuresText(constant.Unit(), constant.Type, nil)), constant), "")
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
	summary := "%s is an enum. A value that the schema does not name passes through unchanged."
	if enum.Flags {
		summary = "%s is a set of flags. A bit that the schema does not name passes through unchanged."
	}
	g.printMarkedDoc(enum, enum.Doc, summary, name)
	g.out.Linef("type %s %s", name, scalarTypes[enum.Scalar()])
	g.out.Blank()
	if len(enum.Values) > 0 {
		g.out.Openf("const (")
		values := table{g: g}
		for _, value := range enum.Values {
			values.row(marked(value.Doc, value), global("", enum, value.Name), name, "= "+enumNumber(enum, value.Number))
		}
		values.end()
		g.out.Closef(")")
		g.out.Blank()
	}
	if enum.Flags {
		g.printFlagsMethods(enum)
	} else {
		var labels [][2]string
		for _, value := range enum.Distinct() {
			labels = append(labels, [2]string{global("", enum, value.Name), value.Name})
		}
		g.printStringMethod(name, enum.Scalar(), labels)
	}
	g.out.Comment("UnmarshalJSON reads a number or a value's name.")
	g.function(func() {
		g.out.Linef("var wire [%d]byte", enum.WireSize())
		g.out.Linef("err := rhoParseJSON(%s, wire[:], text)", g.shape(enum))
		g.out.Openf("if err == nil {")
		g.out.Linef("*e = %s(rhoLoad(wire[:]))", name)
		g.out.Closef("}")
		g.out.Linef("return err")
	}, "func (e *%s) UnmarshalJSON(text []byte) error", name)
}

func enumNumber(enum *model.Enum, number int64) string {
	switch {
	case enum.Flags:
		return fmt.Sprintf("0x%X", uint64(number))
	case enum.Unsigned:
		return fmt.Sprint(uint64(number))
	}
	return fmt.Sprint(number)
}

func (g *generator) printFlagsMethods(flags *model.Enum) {
	g.supports[flagsSupport] = true
	name := typeName(flags)
	g.out.Comment("Has reports whether e has every bit of mask.")
	g.out.Linef("func (e %[1]s) Has(mask %[1]s) bool { return e&mask == mask }", name)
	g.out.Blank()
	g.out.Comment("String joins the names of e's flags with |, and ends with any other bits in hexadecimal.")
	g.out.Linef("func (e %s) String() string { return rhoJoinMasks(%s.Members, uint64(e)) }", name, g.shapeVariable(flags))
	g.out.Blank()
}

// printStringMethod gives an integer type its names. Each label is a constant and its text.
func (g *generator) printStringMethod(name string, scalar model.Scalar, labels [][2]string) {
	format := "FormatInt(int64(e), 10)"
	if scalar == model.U64 {
		format = "FormatUint(uint64(e), 10)"
	}
	g.out.Comment(fmt.Sprintf("String returns the value's name in the schema, or else %s(number).", name))
	g.function(func() {
		g.out.Openf("switch e {")
		for _, label := range labels {
			g.out.Middlef("case %s:", label[0])
			g.out.Linef("return %q", label[1])
		}
		g.out.Closef("}")
		g.out.Linef(`return "%s(" + %s.%s + ")"`, name, g.std("strconv"), format)
	}, "func (e %s) String() string", name)
}
