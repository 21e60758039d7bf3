package c

import (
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
}

type enumerator struct {
	origin naming.Origin
	// constants holds its spellings in C, and printed its name in the schema.
	constants    []string
	printed, doc string
	number       int64
}

func (n *names) enumOf(enum *model.Enum) enumeration {
	e := enumeration{from: enum, name: n.typeName(enum), nameFunction: n.function(enum, "name"), doc: enum.Doc, scalar: enum.Scalar()}
	for _, value := range enum.Values {
		constants := naming.EnumConstants(enum.Name, value.Name)
		for i, constant := range constants {
			constants[i] = n.global(enum, constant)
		}
		e.values = append(e.values, enumerator{plan.ValueOrigin(enum, value), constants, value.Name, value.Doc, value.Number})
	}
	return e
}

func (n *names) tagsOf(union *model.Union) enumeration {
	e := enumeration{
		from: union, name: n.tagType(union), nameFunction: n.global(union, union.Name+"Tag_name"),
		doc: "Says which arm a " + n.typeName(union) + " holds.", scalar: model.U32,
		values: []enumerator{{origin: plan.Origin(union), constants: []string{n.noArm(union)}}},
	}
	for _, arm := range union.Arms {
		e.values = append(e.values, enumerator{plan.MemberOrigin(union, arm), []string{n.tag(union, arm)}, arm.Name, "", int64(arm.Tag)})
	}
	return e
}

func (n *names) tagType(union *model.Union) string { return n.global(union, union.Name+"Tag") }

func (n *names) noArm(union *model.Union) string { return n.macro(union, "_TAG_NONE") }

func (n *names) tag(union *model.Union, arm *model.Field) string {
	constant := n.macro(union, "_TAG_"+naming.UpperSnake(arm.Name))
	if constant == n.noArm(union) {
		return constant + "_"
	}
	return constant
}

func (n *names) declareEnum(out *emit.Printer, e enumeration) {
	printDoc(out, e.doc)
	// C99 has no enum of a fixed type, and wants every enumerator to fit in an int, which may have 16 bits.
	out.Openf("__extension__ typedef RHO_ENUM(%s, %s) {", n.symbol(e.from, e.name), scalarTypes[e.scalar])
	for _, value := range e.values {
		printDoc(out, value.doc)
		number := strconv.FormatInt(value.number, 10)
		if value.number > math.MaxInt32 {
			number += "u"
		}
		for _, constant := range value.constants {
			out.Linef("%s = %s,", constant, number)
		}
	}
	out.Closef("} %s;", e.name)
	out.Blank()
	n.declareFunction(out, e.from, e.nameFunction)
	out.Linef("const char *%s(%s value);", e.nameFunction, e.name)
	out.Blank()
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
