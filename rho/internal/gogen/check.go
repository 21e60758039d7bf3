package gogen

import (
	"fmt"
	"math"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/emit"
	"github.com/rules-rho/rules_rho/rho/internal/plan"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// failure returns a constant error with a place and a cause.
func failure(cause, place string, args ...any) string {
	return fmt.Sprintf("%q + %s", fmt.Sprintf(place, args...)+": ", cause)
}

func (g *generator) checkVersion(message *schema.Message, at emit.Offset, place string) {
	g.returnIf(fmt.Sprintf("wire[%s] != %d", at, message.Version()), failure("ErrVersion", "%s (expected %d)", place, message.Version()))
}

// checkLength prints what refuses a short input. The likeliest reason for one is another version, so it looks for that too.
func (g *generator) checkLength(t codecType) {
	g.out.Openf("if len(wire) < %s {", wireSize(t))
	if message, ok := t.(*schema.Message); ok && message.WireSize() > 1 {
		g.returnIf(fmt.Sprintf("len(wire) > 0 && wire[0] != %d", message.Version()),
			failure("rhoShortAndWrongVersion", "%s (wire size %d, version %d)", message.Name, message.WireSize(), message.Version()))
	}
	g.out.Linef("return %s", failure("ErrShortInput", "%s (wire size %d)", t.Declared().Name, t.WireSize()))
	g.out.Closef("}")
}

// check prints what returns an error unless the bytes of a value are valid. All
// of a message is checked before any of it is read, so a failure changes nothing.
func (g *generator) check(t schema.Type, v value) {
	if !g.traits.Has(t, plan.Checked) {
		return
	}
	switch t := t.(type) {
	case schema.Array:
		g.loop(v, t.Elem, strconv.Itoa(t.Length), func(element value) { g.check(t.Elem, element) })
	case schema.List:
		count := g.load(schema.U16, v.at)
		if t.Bound < math.MaxUint16 {
			g.returnIf(fmt.Sprintf("%s > %d", count, t.Bound), failure("ErrCount", "%s (at most %d)", v.place, t.Bound))
		}
		if g.traits.Has(t.Elem, plan.Checked) {
			g.loop(v.slots(), t.Elem, "int("+count+")", func(element value) { g.check(t.Elem, element) })
		}
	case *schema.Message:
		g.checkVersion(t, v.at, v.place)
		if g.traits.MembersHave(t, plan.Checked) {
			g.returnIf(fmt.Sprintf("err := %s(%s); err != nil", g.checkFunction(t), v.span(t)), "err")
		}
	case *schema.Union:
		// The union's function cannot name the field that holds it, so its error is replaced with one that does.
		g.out.Openf("switch err := %s(%s); err {", g.checkFunction(t), v.span(t))
		g.out.Middlef("case nil:")
		g.out.Middlef("case %s:", unknownTag(t))
		g.out.Linef("return %s", failure("ErrTag", "%s", v.place))
		g.out.Middlef("default:")
		g.out.Linef("return err")
		g.out.Closef("}")
	}
}

func unknownTag(union *schema.Union) string { return failure("ErrTag", "%s", union.Name) }

// checkFunction returns a function that checks a union, or a message apart from its version byte.
func (g *generator) checkFunction(t codecType) string {
	name := g.private("Check", t)
	return g.once(name, func() {
		g.function(func() {
			if union, ok := t.(*schema.Union); ok {
				g.checkArms(union)
			} else {
				for _, field := range plan.Members(t) {
					g.check(field.Type, memberPlace(t, field))
				}
			}
			g.out.Linef("return nil")
		}, "func %s(wire []byte) error", name)
	})
}

func memberPlace(of schema.Named, member *schema.Field) value {
	return value{at: emit.Offset{Constant: member.Offset}, place: of.Declared().Name + "." + member.Name}
}

func (g *generator) checkArms(union *schema.Union) {
	g.out.Openf("switch %s {", g.load(schema.U32, emit.Offset{}))
	plain := []byte("0")
	for _, arm := range union.Arms {
		if g.traits.Has(arm.Type, plan.Checked) {
			g.out.Middlef("case %d:", arm.Tag)
			g.check(arm.Type, memberPlace(union, arm))
		} else {
			plain = fmt.Appendf(plain, ", %d", arm.Tag)
		}
	}
	g.out.Middlef("case %s:", plain)
	g.out.Middlef("default:")
	g.out.Linef("return %s", unknownTag(union))
	g.out.Closef("}")
}
