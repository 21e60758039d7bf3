package rho

import (
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// declareNames lists the top-level names of protocol.rho, so that those that come out the same are reported.
func declareNames(p *plan.Plan, clashes *naming.Clashes) {
	m, scope := newModule(p), clashes.Scope("Rho", "")
	for _, declaration := range m.declarations() {
		m.listGlobals(declaration, scope.Declare)
	}
	for _, t := range m.structs {
		if user := m.wrappers[t]; user != nil {
			scope.Declare(naming.Origin{Kind: "the type of", Name: user.Name, Span: user.Span}, m.structNames(t)...)
		}
	}
}

// listGlobals gives declare every top-level name that comes from a declaration.
func (m *module) listGlobals(declaration model.Named, declare func(naming.Origin, ...string)) {
	declared := declaration.Declared()
	origin := func(kind, name string, span diag.Span) naming.Origin {
		return naming.Origin{Kind: kind, Name: name, Span: span, Namespace: declared.File.Namespace.Name}
	}
	switch d := declaration.(type) {
	case *model.Constant:
		declare(origin("constant", d.Name, d.Span), m.constant(d, d.Name))
	case *model.Enum:
		for _, value := range d.Values {
			declare(origin("enum value", d.Name+"."+value.Name, value.Span), m.valueNames(d, value)...)
		}
	case *model.Union:
		declare(origin("union", d.Name, d.Span), m.structNames(d)...)
		for _, arm := range d.Arms {
			declare(origin("arm", arm.Name, arm.Span), m.tagName(d, arm), m.makerName(d, arm), m.getterName(d, arm))
		}
	case *model.Message:
		names := append(m.structNames(d), m.sizeName(d))
		if d.ID != 0 {
			names = append(names, m.idName(d))
		}
		declare(origin("message", d.Name, d.Span), names...)
	}
}

func (m *module) globals(declaration model.Named) []string {
	var all []string
	m.listGlobals(declaration, func(_ naming.Origin, names ...string) { all = append(all, names...) })
	return all
}

func (m *module) structNames(t model.Type) []string {
	return []string{m.typeName(t), m.function(t, "marshal"), m.function(t, "unmarshal"), m.function(t, "valid")}
}
