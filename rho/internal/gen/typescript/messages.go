package typescript

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

func (g *generator) printComposite(t model.Composite) {
	g.out.Blank()
	if message, ok := t.(*model.Message); ok {
		g.printMessage(message)
	} else {
		g.printUnion(t.(*model.Union))
	}
}

// valuesAmong returns the steps that move a field or an arm.
func valuesAmong(steps []layout.Move) (values []layout.Move) {
	for _, step := range steps {
		switch step.(type) {
		case layout.Number, layout.Text, layout.Call:
			values = append(values, step)
		case layout.Version, layout.Zeros:
		default:
			panic(model.Unknown(step))
		}
	}
	return values
}

func fieldOf(value layout.Move) *model.Field { return layout.PlaceOf(value).Field }

// mayBeLeftOut reports whether JSON, or the request of a call, need not have a field.
func mayBeLeftOut(field *model.Field) bool {
	_, isOption := field.Type.(model.Optional)
	return isOption || field.IsExtension() || field.Default() != nil
}

func (g *generator) printMessage(message *model.Message) {
	name, fields := typeName(message), valuesAmong(layout.Of(message).Moves)
	g.printDoc(message.Deprecated(), cmp.Or(message.Doc, roleOf(message)))
	if len(fields) == 0 {
		g.out.Linef("export type %s = Record<string, never>;", name)
	} else {
		g.out.Openf("export interface %s {", name)
		for _, value := range fields {
			g.printLines(memberDoc(value))
			g.out.Linef("%s: %s;", memberName(fieldOf(value)), g.typeOf(value))
		}
		g.out.Closef("}")
	}
	g.out.Blank()

	g.printDoc(message.Deprecated())
	if rpc := message.RPC; rpc != nil && rpc.Error == message {
		g.out.Openf("export const %[1]s: %[2]s<%[1]s> = /* @__PURE__ */ %[3]s<%[1]s>(%[4]s, {", name, g.use("RhoFailure"), g.use("rhoFailure"), quote(rpc.FullName()))
	} else {
		g.out.Openf("export const %[1]s: %[2]s<%[1]s> = /* @__PURE__ */ %[3]s<%[1]s>({", name, g.use("RhoMessage"), g.use("rhoMessage"))
	}
	g.out.Linef("name: %s,", quote(name))
	g.out.Linef("size: %d,", message.WireSize())
	g.out.Linef("version: %d,", message.Version())
	if message.ID != 0 {
		g.out.Linef("id: %#04x,", message.ID)
	}
	g.printEach("fields: [", "],", fields, g.fieldRow)
	g.printEach("defaults: () => ({", "}),", fields, func(value layout.Move) string { return memberName(fieldOf(value)) + ": " + g.defaultOf(value) })

	g.out.Openf("read(bytes, at) {")
	g.out.Linef("%s;", g.call("rhoCheckVersion", "bytes, at, %d", message.Version()))
	g.printEach("return {", "};", fields, func(value layout.Move) string {
		return memberName(fieldOf(value)) + ": " + g.read(value, emit.Offset{})
	})
	g.out.Closef("},")

	g.out.Openf("write(bytes, at, value) {")
	g.out.Linef("%s;", g.call("rhoPutVersion", "bytes, at, value, %d", message.Version()))
	for _, value := range fields {
		g.out.Linef("%s;", g.write(value, emit.Offset{}, "value."+memberName(fieldOf(value))))
	}
	g.out.Closef("},")
	g.out.Closef("});")
}

// roleOf describes a message that an rpc declares, or returns "".
func roleOf(message *model.Message) string {
	if message.RPC == nil {
		return ""
	}
	role := map[*model.Message]string{message.RPC.Request: "request", message.RPC.Response: "response", message.RPC.Error: "error"}[message]
	return fmt.Sprintf("The %s of the rpc %s.", role, message.RPC.Name)
}

// printEach prints a list or an object with a line for each value.
func (g *generator) printEach(opening, closing string, values []layout.Move, line func(layout.Move) string) {
	if len(values) == 0 {
		g.out.Linef("%s%s", opening, closing)
		return
	}
	g.out.Openf("%s", opening)
	for _, value := range values {
		g.out.Linef("%s,", line(value))
	}
	g.out.Closef("%s", closing)
}

// memberDoc returns the comment of a field or an arm.
func memberDoc(value layout.Move) []string {
	member := fieldOf(value)
	var facts []string
	if limits := limitsOf(value); limits != "" {
		if rest, bounded := strings.CutPrefix(limits, "at most"); bounded {
			limits = "At most" + rest
		}
		facts = append(facts, limits+".")
	}
	if measures := model.MeasuresText(member.Unit(), member.Type, member.Range()); measures != "" {
		facts = append(facts, measures)
	}
	if member.Default() != nil {
		facts = append(facts, "Default: "+model.ValueText(member.Type, member.Default())+".")
	}
	if member.IsExtension() {
		facts = append(facts, "An extension.")
	}
	return jsDoc(member.Deprecated(), member.Doc, strings.Join(facts, " "))
}

func (g *generator) fieldRow(value layout.Move) string {
	field := fieldOf(value)
	row := g.memberRow(value, fmt.Sprint("at: ", field.Offset))
	if mayBeLeftOut(field) {
		row += ", optional: true"
	}
	if field.IsExtension() {
		row += ", extension: true"
	}
	return "{ " + row + " }"
}

// memberRow returns the properties of an RhoMember, with a field's offset or an arm's tag among them.
func (g *generator) memberRow(value layout.Move, place string) string {
	member := fieldOf(value)
	row := "name: " + quote(memberName(member))
	if member.JSONName != memberName(member) {
		row += ", key: " + quote(member.JSONName)
	}
	row += ", " + place + ", type: " + g.shapeOf(value)
	if bounds := member.Range(); bounds != nil {
		number := model.Element(member.Type)
		row += fmt.Sprintf(", range: [%s, %s]", literal(number, bounds.Low), literal(number, bounds.High))
	}
	return row
}
