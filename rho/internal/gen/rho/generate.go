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
	*addedNames
	// typeNames holds the names that a local must not hide.
	typeNames naming.Words
	locals
}

// locals holds the names of parameters and variables.
type locals struct{ value, bytes, out, index, count, tag, whole string }

func generate(p *plan.Plan) ([][]byte, error) {
	m := newModule(p)
	m.escapeGlobals()
	g := &generator{Printer: emit.Printer{Unit: "    "}, addedNames: &addedNames{module: m}}
	g.chooseLocals()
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
		case model.Optional:
			g.writeOption(t)
		default:
			panic(model.Unknown(t))
		}
	}
	return [][]byte{g.Bytes()}, nil
}

func (g *generator) chooseLocals() {
	g.typeNames = naming.Words{}
	for _, t := range g.structs {
		g.typeNames[compiled(g.typeName(t))] = true
	}
	free := g.free
	g.locals = locals{value: free("value"), bytes: free("bytes"), out: free("out"), index: free("i"), count: free("count"), tag: free("tag"), whole: free("whole")}
}

// free steps aside for a struct such as "value", which a local would hide.
func (g *generator) free(local string) string {
	for g.typeNames[local] {
		local += "Local"
	}
	return local
}
