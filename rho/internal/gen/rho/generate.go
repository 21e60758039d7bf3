// Package rho writes protocol.rho: a schema's codec and framing in the Rho language.
//
// No Rho compiler checks the output, so it keeps to a narrow subset: decimal
// literals, no "!", "else if" or "break", and parentheses wherever operators mix.
package rho

import (
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

type generator struct {
	emit.Printer
	*module
	locals
}

// locals holds the names of parameters and variables.
type locals struct{ value, bytes, out, index, count, tag string }

func generate(p *plan.Plan) ([][]byte, error) {
	m := newModule(p)
	m.escapeGlobals()
	g := &generator{Printer: emit.Printer{Unit: "    "}, module: m, locals: m.chooseLocals()}
	g.Comment(emit.Banner)
	g.Blank()
	g.Linef("module %s", moduleName(m.namespaces[0]))
	g.writeConstants()
	g.Blank()
	g.Raw([]byte(m.helperCode()))
	for _, t := range m.structs {
		switch t := t.(type) {
		case *model.Message:
			g.writeMessage(t)
		case *model.Union:
			g.writeUnion(t)
		case model.Array:
			g.writeArray(t)
		case model.List:
			g.writeList(t)
		default:
			panic(model.Unknown(t))
		}
	}
	return [][]byte{g.Bytes()}, nil
}

// chooseLocals steps aside for a struct such as "value", which a local would hide.
func (m *module) chooseLocals() locals {
	taken := naming.Words{}
	for _, t := range m.structs {
		taken[compiled(m.typeName(t))] = true
	}
	free := func(name string) string {
		for taken[name] {
			name += "Local"
		}
		return name
	}
	return locals{value: free("value"), bytes: free("bytes"), out: free("out"), index: free("i"), count: free("count"), tag: free("tag")}
}
