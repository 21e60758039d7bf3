package typescript

import (
	"strings"
	"unicode"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// No top-level name from a schema begins in lower case, so none meets a keyword, or a local or function of ours.
var (
	// globals are those that generated code uses, or that a compiler needs for it. A longer list would
	// rename users' types, so new code reaches any other global through globalThis.
	globals = naming.NewWords(`AbortSignal Array ArrayBuffer AsyncGenerator BigInt Blob DataView Error Headers Infinity
		JSON Map Math NaN NonNullable Number Object Omit Partial Promise ReadableStream Readonly Record
		RequestInit Response ReturnType Set String Symbol TextDecoder Uint8Array URL`)

	// reservedMembers are what every object inherits.
	reservedMembers = naming.NewWords("constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf")
)

// unknownKind is the kind of an open union's unknown arm.
const unknownKind = "unknown"

func typeName(declaration model.Named) string {
	name := naming.GoExported(declaration.Declared().Name)
	if rest, ours := strings.CutPrefix(name, "Rho"); ours && rest != "" && unicode.IsUpper(rune(rest[0])) {
		return name + "_"
	}
	return globals.Escape(name)
}

func constantName(constant *model.Constant) string {
	return globals.Escape(naming.UpperSnake(constant.Name))
}

// camel returns "httpServer" for "HTTPServer" or "http_server".
func camel(name string) string {
	pascal := naming.Pascal(naming.Snake(name))
	if !naming.IsIdentifier(pascal) {
		return "_" + pascal
	}
	return strings.ToLower(pascal[:1]) + pascal[1:]
}

// memberName returns a field's property, or an arm's kind.
func memberName(member *model.Field) string {
	name := camel(member.Name)
	if member.Tag == 0 {
		return reservedMembers.Escape(name)
	} else if name == unknownKind {
		return name + "_"
	}
	return name
}

func methodName(rpcOrEvent string) string {
	name := camel(rpcOrEvent)
	// An object with such a method is taken for a promise.
	if name == "then" {
		return name + "_"
	}
	return reservedMembers.Escape(name)
}

func declareNames(p *plan.Plan, clashes *naming.Clashes) {
	scope := clashes.Scope("TypeScript", "")
	for _, constant := range p.Constants {
		scope.Declare(plan.Origin(constant), constantName(constant))
	}
	for _, t := range plan.Types(p.Declarations) {
		named, members := t.(model.Named), scope.Inner()
		scope.Declare(plan.Origin(named), typeName(named))
		for _, member := range model.Members(t) {
			members.Declare(plan.MemberOrigin(named, member), memberName(member))
		}
	}
	for _, c := range clients(p) {
		methods := scope.Inner()
		for _, rpc := range c.rpcs {
			methods.Declare(plan.Origin(rpc), methodName(rpc.Name))
		}
		for _, event := range c.events {
			origin := plan.Origin(event.Service)
			origin.Kind, origin.Name, origin.Span = "event", event.Name, event.Span
			methods.Declare(origin, methodName(event.Name))
		}
	}
}

// schemaNames returns the top-level names that come straight from the schema, to which ours yield.
func schemaNames(p *plan.Plan) naming.Words {
	names := naming.Words{}
	for _, constant := range p.Constants {
		names[constantName(constant)] = true
	}
	for _, t := range plan.Types(p.Declarations) {
		names[typeName(t.(model.Named))] = true
	}
	return names
}

// claim returns a top-level name that nothing else has.
func (g *generator) claim(name string) string {
	for g.taken[name] {
		name += "_"
	}
	g.taken[name] = true
	return name
}
