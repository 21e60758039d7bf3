package c

import (
	"math/big"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// declareNames lists every name that the libraries' headers bring into a source file. Each
// library's names are listed once, however many others include its header.
func declareNames(plans []*plan.Plan, clashes *naming.Clashes) {
	const remedy = "give one namespace a prefix, with --c-prefix NAMESPACE=PREFIX or the rule's prefix attribute"
	d := &declarer{
		names: newNames(plans[0], nil), report: clashes.Report, globals: clashes.Scope("C", remedy),
		members: map[string]naming.Origin{}, generated: map[*big.Int]bool{}, warned: map[diag.Span]bool{},
		spelt: map[diag.Span]bool{}, rpcs: map[diag.Span]bool{},
	}
	libraries, users := plan.Users(plans)
	messages := 0
	for _, p := range plans {
		d.generated[users[p.Library]] = true
		messages += len(p.Messages)
	}
	d.globals.Expect(4 * messages)
	eachLibrary := func(do func(*plan.Library, model.Declarations)) {
		for _, library := range libraries {
			d.programs = users[library]
			do(library, library.Declarations())
		}
	}
	namespaces := map[*model.Namespace]bool{}
	eachLibrary(func(library *plan.Library, declarations model.Declarations) {
		if namespace := library.Namespace(); !namespaces[namespace] {
			namespaces[namespace] = true
			d.declareMacros(plan.NamespaceOrigin(namespace), namespaceMacro(namespace, "_SCHEMA_VERSION"), namespaceMacro(namespace, "_MAX_WIRE_SIZE"))
		}
		d.symbolPrefix = naming.Prefix(library.Namespace().Name) + "_"
		d.declare(declarations)
		d.declareBus(declarations)
	})
	eachLibrary(func(_ *plan.Library, declarations model.Declarations) {
		for _, t := range plan.Types(declarations) {
			d.declareMembers(t)
		}
		if d.likeSymbols {
			d.avoidSymbols(declarations)
		}
	})
	d.warnOfTakenNames()
}

type declarer struct {
	*names
	report  *diag.Reporter
	globals *naming.Scope
	// members holds the first member of each name, which is enough to warn of.
	members map[string]naming.Origin

	// programs and symbolPrefix are those of the library whose names are being listed.
	programs     *big.Int
	symbolPrefix string
	// likeSymbols is set once a name begins as its namespace's symbols do, which is rare.
	likeSymbols bool

	generated map[*big.Int]bool
	warned    map[diag.Span]bool
	// spelt holds what has a @c_name. An rpc and the messages that it implies, which share its span, can have none.
	spelt, rpcs map[diag.Span]bool
}

func (d *declarer) declareGlobals(origin naming.Origin, names ...string) {
	origin.Programs = d.programs
	d.globals.Declare(origin, names...)
	d.likeSymbols = d.likeSymbols || strings.HasPrefix(names[0], d.symbolPrefix)
	d.warnIfReserved(origin, names[0])
}

func (d *declarer) declareMacros(origin naming.Origin, names ...string) {
	origin.Macro = true
	d.declareGlobals(origin, names...)
}

func (d *declarer) declare(declarations model.Declarations) {
	for _, rpc := range declarations.RPCs {
		d.rpcs[rpc.Span] = true
	}
	for _, t := range plan.Types(declarations) {
		if named := t.(model.Named); named.Declared().CName() != "" {
			d.noteCName(plan.Origin(named), stem(named), d.typeName(named))
		}
	}
	for _, constant := range declarations.Constants {
		d.noteCName(plan.Origin(constant), constant.CName(), d.constantName(constant))
		d.declareMacros(plan.Origin(constant), d.constantName(constant))
	}
	for _, enum := range declarations.Enums {
		e := d.enumOf(enum)
		for i, value := range e.values {
			d.noteCName(value.origin, enum.Values[i].CName(), value.constants[0])
		}
		d.declareEnum(e)
	}
	for _, union := range declarations.Unions {
		d.declareGlobals(plan.Origin(union), d.typeName(union))
		d.declareEnum(d.tagsOf(union))
	}
	for _, message := range declarations.Messages {
		origin := plan.Origin(message)
		d.declareGlobals(origin, d.typeName(message))
		d.declareMacros(origin, d.wireSize(message), d.function(message, "serialize"), d.function(message, "deserialize"))
		if message.ID != 0 {
			d.declareMacros(origin, d.eventID(message))
		}
		if message.Extensible {
			d.declareMacros(origin, d.minSize(message))
		}
		for _, function := range d.gainedFunctions(message) {
			d.declareMacros(origin, function)
		}
	}
}

func (d *declarer) declareEnum(enum enumeration) {
	d.declareGlobals(plan.Origin(enum.from), enum.name)
	d.declareMacros(plan.Origin(enum.from), enum.nameFunction)
	for _, value := range enum.values {
		value.origin.Macro = enum.flags
		d.declareGlobals(value.origin, value.constants...)
	}
}

func (d *declarer) declareMembers(t model.Type) {
	members := model.Members(t)
	// Names that differ in the schema can meet only if one is escaped, or has a @c_name.
	var scope *naming.Scope
	if slices.ContainsFunc(members, func(member *model.Field) bool { return memberName(member) != member.Name }) {
		scope = d.globals.Inner()
	}
	for _, member := range members {
		name := memberName(member)
		_, seen := d.members[name]
		if seen && scope == nil && name[0] != '_' && d.globals.Origins(name) == nil {
			continue
		}
		origin := plan.MemberOrigin(t.(model.Named), member)
		origin.Programs = d.programs
		d.noteCName(origin, member.CName(), name)
		if scope != nil {
			scope.Declare(origin, name)
		}
		d.globals.AvoidMacros(origin, name)
		d.warnIfReserved(origin, name)
		if !seen && d.generated[d.programs] {
			d.members[name] = origin
		}
	}
}

// avoidSymbols reports a name, such as a_v1_M_serialize, that is also the symbol of a function.
func (d *declarer) avoidSymbols(declarations model.Declarations) {
	avoid := func(of model.Named, names ...string) {
		origin := plan.Origin(of)
		origin.Programs = d.programs
		for _, name := range names {
			d.globals.Avoid(origin, d.symbol(of, name))
		}
	}
	for _, enum := range declarations.Enums {
		avoid(enum, d.function(enum, "name"))
	}
	for _, union := range declarations.Unions {
		avoid(union, d.tagsOf(union).nameFunction)
	}
	for _, message := range declarations.Messages {
		avoid(message, d.function(message, "serialize"), d.function(message, "deserialize"))
	}
	for _, api := range d.busAPIs(declarations) {
		for _, function := range api.functions {
			avoid(api.of, stem(api.of)+"_"+function.verb)
		}
	}
}

func (d *declarer) declareBus(declarations model.Declarations) {
	for _, api := range d.busAPIs(declarations) {
		origin := plan.Origin(api.of)
		d.declareGlobals(origin, api.callback)
		for _, function := range api.functions {
			d.declareMacros(origin, d.function(api.of, function.verb))
		}
	}
}
