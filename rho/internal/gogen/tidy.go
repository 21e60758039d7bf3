package gogen

import (
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/plan"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// untidy is the kinds of type that can hold one value in different bytes, such as text with anything after its zero.
const untidy = plan.HasBool | plan.HasText | plan.HasList | plan.HasUnion

// tidyFunction returns a function that turns valid bytes into those that a writer
// would give. A union keeps its arm as bytes, where == would otherwise see leftovers.
func (g *generator) tidyFunction(t codecType) string {
	name := g.private("Tidy", t)
	return g.once(name, func() {
		if union, ok := t.(*schema.Union); ok {
			g.function(func() { g.tidyArms(union) }, "func %s(tag uint32, wire []byte)", name)
			return
		}
		g.function(func() {
			for _, field := range plan.Members(t) {
				g.tidy(field.Type, memberPlace(t, field))
			}
		}, "func %s(wire []byte)", name)
	})
}

func (g *generator) tidyArms(union *schema.Union) {
	g.out.Openf("switch tag {")
	for _, arm := range union.Arms {
		g.out.Middlef("case %d:", arm.Tag)
		g.tidy(arm.Type, value{})
		if size := arm.Type.WireSize(); schema.TagSize+size < union.WireSize() {
			g.out.Linef("clear(wire[%d:])", size)
		}
	}
	g.out.Middlef("default:")
	g.out.Linef("clear(wire)")
	g.out.Closef("}")
}

func (g *generator) tidy(t schema.Type, v value) {
	if !g.traits.Has(t, untidy) {
		return
	}
	switch t := t.(type) {
	case schema.Scalar:
		g.out.Linef("wire[%[1]s] = min(wire[%[1]s], 1)", v.at)
	case schema.Text:
		g.out.Linef("rhoGetText(%[1]s, %[1]s)", v.span(t))
	case schema.Array:
		g.loop(v, t.Elem, strconv.Itoa(t.Length), func(element value) { g.tidy(t.Elem, element) })
	case schema.List:
		count := "int(" + g.load(schema.U16, v.at) + ")"
		if g.traits.Has(t.Elem, untidy) {
			g.loop(v.slots(), t.Elem, count, func(element value) { g.tidy(t.Elem, element) })
		}
		g.out.Linef("clear(wire[%s:%s])", v.slots().at.Element(count, t.Elem.WireSize()), v.at.Plus(t.WireSize()))
	case *schema.Message:
		g.out.Linef("%s(%s)", g.tidyFunction(t), v.span(t))
	case *schema.Union:
		g.out.Linef("%s(%s, wire[%s:%s])", g.tidyFunction(t), g.load(schema.U32, v.at), v.at.Plus(schema.TagSize), v.at.Plus(t.WireSize()))
	}
}
