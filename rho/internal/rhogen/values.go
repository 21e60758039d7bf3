package rhogen

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/plan"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// put returns an expression for the wire bytes of a value.
func (g *generator) put(t schema.Type, value string) string {
	switch t := plain(t).(type) {
	case schema.Scalar:
		return fmt.Sprintf("%s_put_%s(%s)", g.prefix, t, value)
	case schema.Text:
		return fmt.Sprintf("%s_put_text(%s, %d)", g.prefix, value, t.Length)
	default:
		return fmt.Sprintf("%s(%s)", g.function(t, "marshal"), value)
	}
}

// get returns an expression for the value at an offset in some bytes.
func (g *generator) get(t schema.Type, bytes string, offset any) string {
	switch t := plain(t).(type) {
	case schema.Scalar:
		return fmt.Sprintf("%s_get_%s(%s, %v)", g.prefix, t, bytes, offset)
	case schema.Text:
		return fmt.Sprintf("%s_get_text(%s, %v, %d)", g.prefix, bytes, offset, t.Length)
	default:
		return g.callOnSlice(t, "unmarshal", bytes, offset)
	}
}

func (g *generator) callOnSlice(t schema.Type, verb, bytes string, offset any) string {
	return fmt.Sprintf("%s(str_slice(%s, %v, %d))", g.function(t, verb), bytes, offset, t.WireSize())
}

// mayBeInvalid reports whether a type has a version, a count or a tag to check.
func (g *generator) mayBeInvalid(t schema.Type) bool {
	return g.traits.Has(t, plan.HasMessage|plan.HasList|plan.HasUnion)
}

func (g *generator) returnIf(condition, result string) {
	g.Openf("if %s {", condition)
	g.Linef("return %s", result)
	g.Closef("}")
}
