package cgen

import (
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/naming"
	"github.com/rules-rho/rules_rho/rho/internal/plan"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// DeclareNames lists every name that the library's headers bring into a source file.
func DeclareNames(p *plan.Plan, clashes *naming.Clashes) {
	const remedy = "give one namespace a prefix, with --c-prefix NAMESPACE=PREFIX or the rule's prefix attribute"
	d := declarer{names: newNames(p), globals: clashes.Scope("C", remedy), macros: clashes.Scope("C", remedy)}
	namespaces := map[*schema.Namespace]bool{}
	var types []schema.Type
	for _, library := range append(slices.Clone(p.Dependencies), p.Library) {
		if namespace := library.Namespace(); !namespaces[namespace] {
			namespaces[namespace] = true
			d.declareMacros(plan.NamespaceOrigin(namespace), namespaceMacro(namespace, "_SCHEMA_VERSION"), namespaceMacro(namespace, "_MAX_WIRE_SIZE"))
		}
		declarations := library.Declarations()
		d.declare(declarations)
		d.declareBus(declarations)
		types = append(types, plan.Types(declarations)...)
	}
	for _, t := range types {
		d.declareMembers(t)
	}
}

type declarer struct {
	*names
	// macros holds those of the globals that would replace a struct's member too.
	globals, macros *naming.Scope
}

func (d declarer) declareMacros(origin naming.Origin, names ...string) {
	d.globals.Declare(origin, names...)
	d.macros.Declare(origin, names...)
}

func (d declarer) declare(declarations schema.Declarations) {
	for _, constant := range declarations.Constants {
		d.declareMacros(plan.Origin(constant), d.macro(constant, ""))
	}
	for _, enum := range declarations.Enums {
		d.declareEnum(d.enumOf(enum))
	}
	for _, union := range declarations.Unions {
		d.globals.Declare(plan.Origin(union), d.typeName(union))
		d.declareEnum(d.tagsOf(union))
	}
	for _, message := range declarations.Messages {
		origin := plan.Origin(message)
		d.globals.Declare(origin, d.typeName(message))
		d.declareMacros(origin, d.wireSize(message), d.function(message, "serialize"), d.function(message, "deserialize"))
		if message.ID != 0 {
			d.declareMacros(origin, d.eventID(message))
		}
	}
}

func (d declarer) declareEnum(enum enumeration) {
	d.globals.Declare(plan.Origin(enum.from), enum.name)
	d.declareMacros(plan.Origin(enum.from), enum.nameFunction)
	for _, value := range enum.values {
		d.globals.Declare(value.origin, value.constants...)
	}
}

func (d declarer) declareMembers(t schema.Type) {
	members := d.globals.Inner()
	for _, member := range plan.Members(t) {
		origin := plan.MemberOrigin(t.(schema.Named), member)
		members.Declare(origin, memberName(member))
		d.macros.Avoid(origin, memberName(member))
	}
}
