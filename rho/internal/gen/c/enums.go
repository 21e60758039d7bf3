package c

import (
	"fmt"
	"math"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// enumeration is a C enum: one of the schema, or the tags of a union.
type enumeration struct {
	from                    model.Named
	name, nameFunction, doc string
	scalar                  model.Scalar
	values                  []enumerator
	// typed is set if the schema writes its type. The values of flags are macros, so that each has that type.
	typed, flags bool
}

type enumerator struct {
	origin naming.Origin
	// constants holds its spellings in C, and printed its name in the schema.
	constants                []string
	printed, doc, deprecated string
	number                   int64
}

func (n *names) enumOf(enum *model.Enum) enumeration {
	e := enumeration{from: enum, name: n.typeName(enum), nameFunction: n.function(enum, "name"), doc: enum.Doc, scalar: enum.Scalar()}
	e.typed, e.flags = enum.HasWrittenType(), enum.Flags
	for _, value := range enum.Values {
		e.values = append(e.values, enumerator{
			plan.ValueOrigin(enum, value), n.valueNames(enum, value), value.Name, value.Doc, value.Deprecated(), value.Number,
		})
	}
	return e
}

func (n *names) valueNames(enum *model.Enum, value *model.EnumValue) []string {
	if value.CName() != "" && enum.Flags {
		return []string{escapeMacro(value.CName())}
	} else if value.CName() != "" {
		return []string{escapeGlobal(value.CName())}
	}
	constants := naming.EnumConstants(stem(enum), value.Name)
	for i, constant := range constants {
		constants[i] = n.global(enum, constant)
	}
	return constants
}

func (n *names) tagsOf(union *model.Union) enumeration {
	e := enumeration{
		from: union, name: n.tagType(union), nameFunction: n.global(union, stem(union)+"Tag_name"),
		doc: "Says which arm a " + n.typeName(union) + " holds.", scalar: model.U32,
		values: []enumerator{{origin: plan.Origin(union), constants: []string{n.noArm(union)}}},
	}
	for _, arm := range union.Arms {
		e.values = append(e.values, enumerator{
			plan.MemberOrigin(union, arm), []string{n.tag(union, arm)}, arm.Name, "", arm.Deprecated(), int64(arm.Tag),
		})
	}
	return e
}

func (n *names) tagType(union *model.Union) string { return n.global(union, stem(union)+"Tag") }

func (n *names) noArm(union *model.Union) string { return n.macro(union, "_TAG_NONE") }

func (n *names) tag(union *model.Union, arm *model.Field) string {
	constant := n.macro(union, "_TAG_"+naming.UpperSnake(arm.Name))
	if constant == n.noArm(union) {
		return constant + "_"
	}
	return constant
}

func (n *names) declareEnum(out *emit.Printer, e enumeration) {
	tag, scalar, mark := n.symbol(e.from, e.name), scalarTypes[e.scalar], deprecation(e.from.Declared().Deprecated())
	printDoc(out, e.doc)
	switch {
	case e.flags:
		out.Linef("typedef %s %s%s;", scalar, e.name, mark)
		for _, value := range e.values {
			for _, constant := range value.constants {
				defineNumber(out, constant, fmt.Sprintf("((%s)0x%Xu)", scalar, uint64(value.number)), value.doc, value.deprecated)
			}
		}
	case e.typed:
		out.Openf("__extension__ rho_values_for_enum(%s, %s) {", tag, scalar)
		declareValues(out, e)
		out.Closef("};")
		out.Linef("typedef %s %s%s;", n.taggedEnum(e.from.(*model.Enum)), e.name, mark)
	default:
		// C99 has no enum of a fixed type, and wants every enumerator to fit in an int, which may have 16 bits.
		out.Openf("__extension__ typedef RHO_ENUM(%s, %s) {", tag, scalar)
		declareValues(out, e)
		out.Closef("} %s%s;", e.name, mark)
	}
	out.Blank()
	n.declareFunction(out, e.from, e.nameFunction)
	out.Linef("const char *%s(%s value);", e.nameFunction, e.name)
	out.Blank()
}

func declareValues(out *emit.Printer, e enumeration) {
	for _, value := range e.values {
		printDoc(out, value.doc)
		number := strconv.FormatInt(value.number, 10)
		if e.typed {
			number = enumLiteral(e.scalar, value.number)
		} else if value.number > math.MaxInt32 {
			number += "u"
		}
		for _, constant := range value.constants {
			out.Linef("%s%s = %s,", constant, valueDeprecation(value.deprecated), number)
		}
	}
}

func enumLiteral(scalar model.Scalar, number int64) string {
	if scalar.IsSigned() {
		return literal(scalar, number, suffixStyle)
	}
	return literal(scalar, uint64(number), suffixStyle)
}

// taggedEnum spells an enum's type without its typedef.
func (n *names) taggedEnum(enum *model.Enum) string {
	tag, scalar := n.symbol(enum, n.typeName(enum)), scalarTypes[enum.Scalar()]
	switch {
	case enum.Flags:
		return scalar
	case enum.HasWrittenType():
		return "rho_type_for_enum(" + tag + ", " + scalar + ")"
	}
	return "enum " + tag
}

func defineNameFunction(out *emit.Printer, e enumeration) {
	out.Linef("const char *%s(%s value)", e.nameFunction, e.name)
	out.Openf("{")
	out.Linef("switch (value) {")
	named := map[int64]bool{}
	for _, value := range e.values {
		if !named[value.number] {
			named[value.number] = true
			// String literals share one section, which the linker keeps or drops whole.
			out.Linef("case %s: { static const char rho_name[] = %q; return rho_name; }", value.constants[0], value.printed)
		}
	}
	out.Linef(`default: return "";`)
	out.Linef("}")
	out.Closef("}")
	out.Blank()
}
