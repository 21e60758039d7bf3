package python

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// formatCodes are those of the module struct.
var formatCodes = map[model.Scalar]string{
	model.Bool: "?", model.U8: "B", model.I8: "b", model.U16: "H", model.I16: "h", model.U32: "I", model.I32: "i",
	model.U64: "Q", model.I64: "q", model.F32: "f", model.F64: "d",
}

// define prints a private variable before the class in hand, and returns its name, which is made from a stem.
func (g *generator) define(stem, value string) string {
	name := unique(g.private, "_"+strings.TrimLeft(stem, "_"))
	g.pending.statementf("%s = %s", name, value)
	return name
}

func stemOf(t model.Named) string { return naming.UpperSnake(className(t)) }

// shape returns the variable that holds the shape of what a Number, Text or Call moves.
func (g *generator) shape(value layout.Move) string {
	t := typeOf(value)
	if g.shapes[t] == "" {
		g.shapes[t] = g.define(g.newShape(value))
	}
	return g.shapes[t]
}

func typeOf(value layout.Move) model.Type {
	switch value := value.(type) {
	case layout.Number:
		if value.Enum != nil {
			return value.Enum
		}
		return value.Scalar
	case layout.Text:
		return model.Text{Length: value.Length}
	case layout.Call:
		return value.Type
	default:
		panic(model.Unknown(value))
	}
}

func (g *generator) newShape(value layout.Move) (stem, expression string) {
	switch value := value.(type) {
	case layout.Number:
		return g.numberShape(value)
	case layout.Text:
		return fmt.Sprint("TEXT", value.Length), call(g.use("text", "_Text"), strconv.Itoa(value.Length))
	case layout.Call:
		return g.compositeShape(value.Layout)
	default:
		panic(model.Unknown(value))
	}
}

func (g *generator) numberShape(number layout.Number) (stem, expression string) {
	scalar := number.Scalar
	stem, arguments := strings.ToUpper(scalar.String()), []string{quote(scalar.String()), quote(formatCodes[scalar])}
	switch {
	case number.Enum != nil:
		arguments = []string{g.classRef(number.Enum), g.shape(layout.MoveOf(scalar))}
		for _, value := range number.Enum.Values {
			if name := valueName(value); name != value.Name {
				arguments = append(arguments, name+"="+quote(value.Name))
			}
		}
		return stemOf(number.Enum), call(g.use("enums", "_Enum"), arguments...)
	case scalar == model.Bool:
		return stem, call(g.use("bools", "_Bool"))
	case scalar.IsFloat():
		return stem, call(g.use("floats", "_Float"), arguments...)
	}
	return stem, call(g.use("integers", "_Integer"), arguments...)
}

// compositeShape goes by the step that gives a layout its structure. The shape does the counts, tags and zeros around it.
func (g *generator) compositeShape(l *layout.Layout) (stem, expression string) {
	for _, step := range l.Moves {
		switch step := step.(type) {
		case layout.Version:
			return stemOf(step.Message), call(g.use("nested", "_Nested"), g.classRef(step.Message))
		case layout.Loop[layout.Move]:
			return g.loopShape(step)
		case layout.If[layout.Move]:
			item := g.shape(step.Then)
			return item + "_OPTION", call(g.use("options", "_Option"), item)
		case layout.Switch[layout.Move]:
			return stemOf(step.Union), g.unionShape(step)
		case layout.Number:
		default:
			panic(model.Unknown(step))
		}
	}
	panic(model.Unknown(l.Type))
}

func (g *generator) loopShape(loop layout.Loop[layout.Move]) (stem, expression string) {
	item, length := g.shape(loop.Body), strconv.Itoa(loop.Length)
	scalar, ofScalars := typeOf(loop.Body).(model.Scalar)
	switch {
	case loop.Used != nil:
		stem, expression = item+"_LIST"+length, call(g.use("lists", "_List"), item, length)
	case ofScalars && scalar != model.Bool && scalar != model.U8:
		stem, expression = item+"_ARRAY"+length, call(g.use("number_arrays", "_Numbers"), item, length)
	default:
		stem, expression = item+"_ARRAY"+length, call(g.use("arrays", "_Array"), item, length)
	}
	if scalar == model.U8 {
		expression = call(g.use("octets", "_Bytes"), expression)
	}
	return stem, expression
}

func (g *generator) unionShape(step layout.Switch[layout.Move]) string {
	class := g.classRef(step.Union)
	function, arguments := g.use("unions", "_Union"), []string{quote(className(step.Union)), strconv.Itoa(step.Union.WireSize())}
	if step.Open {
		function, arguments = g.use("open_unions", "_OpenUnion"), append(arguments, class+"."+unknownArm)
	}
	for _, arm := range step.Arms {
		parts := []string{quote(arm.Field.JSONName), class + "." + armName(arm.Field), g.shape(arm.Steps[0])}
		arguments = append(arguments, call("_Arm", append(parts, g.within(arm.Field)...)...))
	}
	return call(function, arguments...)
}

// within returns the argument that gives a field or an arm its range, if it has one.
func (g *generator) within(member *model.Field) []string {
	bounds := member.Range()
	if bounds == nil {
		return nil
	}
	return []string{call("within=", g.literal(member.Type, bounds.Low), g.literal(member.Type, bounds.High))}
}

// membersOf returns the variable that finds an enum's members by number.
func (g *generator) membersOf(enum *model.Enum) string {
	if g.members[enum] == "" {
		shape := g.shape(layout.MoveOf(enum))
		g.members[enum] = g.define(shape+"_MEMBERS", shape+".members")
	}
	return g.members[enum]
}
