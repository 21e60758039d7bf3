package python

import (
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

func (g *generator) printMessage(m *model.Message) {
	base := g.use("messages", "_Message")
	if isError(m) {
		base = g.use("failures", "_Failure")
	}
	g.out.line(dataclass)
	g.out.openf("class %s(%s):", className(m), base)
	g.out.attributeDoc(documentation(m, m.Doc))
	g.out.statementf("WIRE_SIZE: ClassVar[int] = %d", m.WireSize())
	g.out.statementf("MIN_WIRE_SIZE: ClassVar[int] = %d", m.MinWireSize())
	if m.ID != 0 {
		g.out.statementf("MESSAGE_ID: ClassVar[int] = 0x%04X", m.ID)
		g.out.statementf("LAYOUT: ClassVar[%s] = %s", g.use("layouts", "_Layout"), g.layoutOf(m))
	}
	g.out.Blank()
	for _, field := range m.Fields {
		g.out.member(fieldName(m, field)+": "+g.annotation(field.Type)+" = "+g.fieldDefault(field), field.Type)
		g.out.attributeDoc(memberDoc(field))
	}
	g.out.Blank()
	g.printFieldTable(m)
	c := g.codecOf(m)
	g.printFromBytes(m, c)
	g.out.Blank()
	g.printToBytes(m, c)
	g.out.close()
}

func (g *generator) fieldDefault(field *model.Field) string {
	value, mutable := g.initial(field)
	switch {
	case value == "[]":
		return "dataclasses.field(default_factory=list)"
	case mutable && strings.HasSuffix(value, "()"):
		return "dataclasses.field(default_factory=" + strings.TrimSuffix(value, "()") + ")"
	case mutable:
		return "dataclasses.field(default_factory=lambda: " + value + ")"
	case strings.HasSuffix(value, ")"):
		// Linters take a bare call for a value that all messages would share.
		return "dataclasses.field(default=" + value + ")"
	}
	return value
}

// printFieldTable prints what JSON, validation and errors need to know of the fields.
func (g *generator) printFieldTable(m *model.Message) {
	var rows []string
	for _, move := range layout.Of(m).Moves {
		field := fieldOf(move)
		if field == nil {
			continue
		}
		arguments := append([]string{quote(field.JSONName), strconv.Itoa(field.Offset), g.shape(move)}, g.within(field)...)
		if mayBeLeftOut(field) {
			arguments = append(arguments, "optional=True")
		}
		if name := fieldName(m, field); name != field.JSONName {
			arguments = append(arguments, "attribute="+quote(name))
		}
		rows = append(rows, call("_Field", arguments...))
	}
	if len(rows) == 1 {
		g.out.tupleOfOne("_FIELDS", rows[0])
	} else if len(rows) > 1 {
		g.out.lines(exploded("_FIELDS = (", rows, ")", g.out.room()))
	}
	g.out.Blank()
}

func mayBeLeftOut(field *model.Field) bool {
	_, option := field.Type.(model.Optional)
	return option || field.IsExtension() || field.Default() != nil
}

// fieldOf returns the field that one of a message's steps moves, or nil.
func fieldOf(move layout.Move) *model.Field {
	switch move.(type) {
	case layout.Version, layout.Zeros:
		return nil
	case layout.Number, layout.Text, layout.Call:
		return layout.PlaceOf(move).Field
	default:
		panic(model.Unknown(move))
	}
}
