package rho

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// put returns an expression for the wire bytes of a value.
func (g *generator) put(move layout.Move, value string) string {
	switch move := move.(type) {
	case layout.Number:
		return fmt.Sprintf("%s_put_%s(%s)", g.prefix, scalarOf(move), value)
	case layout.Text:
		return fmt.Sprintf("%s_put_text(%s, %d)", g.prefix, value, move.Length)
	case layout.Call:
		return fmt.Sprintf("%s(%s)", g.function(move.Type, "marshal"), value)
	default:
		panic(model.Unknown(move))
	}
}

// get returns an expression for the value at an offset in some bytes.
func (g *generator) get(move layout.Move, bytes string, offset any) string {
	switch move := move.(type) {
	case layout.Number:
		return fmt.Sprintf("%s_get_%s(%s, %v)", g.prefix, scalarOf(move), bytes, offset)
	case layout.Text:
		return fmt.Sprintf("%s_get_text(%s, %v, %d)", g.prefix, bytes, offset, move.Length)
	case layout.Call:
		return g.callOnSlice(move.Type, "unmarshal", bytes, offset)
	default:
		panic(model.Unknown(move))
	}
}

func scalarOf(number layout.Number) model.Type {
	if number.Enum != nil {
		return plain(number.Enum)
	}
	return number.Scalar
}

func (g *generator) callOnSlice(t model.Type, verb, bytes string, offset any) string {
	return fmt.Sprintf("%s(str_slice(%s, %v, %d))", g.function(t, verb), bytes, offset, t.WireSize())
}

func (g *generator) returnIf(condition, result string) {
	g.Openf("if %s {", condition)
	g.Linef("return %s", result)
	g.Closef("}")
}
