package python

import (
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// Types are in Pascal case, constants in capitals, and fields in snake case, so that no field can hide
// a type within its class. What the generator adds begins with "_", and nothing from a schema does.

const keywordList = `False None True and as assert async await break class continue def del elif else except finally for
	from global if import in is lambda nonlocal not or pass raise return try while with yield`

// usedInClasses holds what the body of a message's class refers to or defines.
const usedInClasses = `bool bytes classmethod dataclasses float int list str from_bytes from_json to_bytes to_json validate`

var (
	keywords = naming.NewWords(keywordList)
	// A folder called protocol would compete with the module beside it.
	folderWords = naming.NewWords(keywordList, "protocol")
	fieldWords  = naming.NewWords(keywordList, usedInClasses)
	// An rpc's error is also an exception.
	errorFieldWords = naming.NewWords(keywordList, usedInClasses, "add_note args with_traceback")
	// A value of an enum is also an int.
	valueWords = naming.NewWords(keywordList, `mro name value as_integer_ratio bit_count bit_length conjugate denominator
		from_bytes imag is_integer numerator real to_bytes`)
	// moduleWords holds the capitalised names that generated code imports, declares or takes from the builtins.
	moduleWords = naming.NewWords(keywordList, `Any AsyncIterator Awaitable Callable ClassVar Final Generic Iterable Iterator
		TypeAlias TypeVar SCHEMA_VERSION Exception KeyError NotImplementedError OverflowError TypeError UnicodeEncodeError ValueError`)
	// A method would hide these from the annotations of the others.
	methodWords = naming.NewWords(keywordList, "bool bytes float int list str")
	armWords    = naming.NewWords(keywordList, "ClassVar TypeAlias", oneOf, unknownArm)
)

// The members that every union's class may have beside its arms.
const (
	oneOf      = "OneOf"
	unknownArm = "Unknown"
)

// public puts a letter before a name that Python would take for private, or mangle.
func public(letter, name string) string {
	if strings.HasPrefix(name, "_") {
		return letter + name
	}
	return name
}

// className returns the name of a declared type within its own module.
func className(t model.Named) string { return moduleWords.Escape(naming.GoExported(t.Declared().Name)) }

func constantName(c *model.Constant) string {
	return moduleWords.Escape(public("X", naming.UpperSnake(c.Name)))
}

func valueName(value *model.EnumValue) string { return valueWords.Escape(public("X", value.Name)) }

func armName(arm *model.Field) string { return armWords.Escape(naming.GoExported(arm.Name)) }

func fieldName(of *model.Message, field *model.Field) string {
	if isError(of) {
		return errorFieldWords.Escape(public("x", field.JSONName))
	}
	return fieldWords.Escape(public("x", field.JSONName))
}

func methodName(name string) string { return methodWords.Escape(public("x", naming.Snake(name))) }

// yielding returns a name of the generator's own, with as many "_" as set it apart from those taken, and takes it.
func yielding(taken naming.Words, name string) string {
	for taken[name] {
		name += "_"
	}
	taken[name] = true
	return name
}

func isError(m *model.Message) bool { return m.RPC != nil && m.RPC.Error == m }

// unique returns a name that is not yet among those taken, and takes it.
func unique(taken naming.Words, wanted string) string {
	name := wanted
	for n := 2; taken[name]; n++ {
		name = wanted + "_" + strconv.Itoa(n)
	}
	taken[name] = true
	return name
}

func declareNames(p *plan.Plan, clashes *naming.Clashes) {
	module := clashes.Scope("Python", "")
	for _, constant := range p.Constants {
		module.Declare(plan.Origin(constant), constantName(constant))
	}
	for _, enum := range p.Enums {
		module.Declare(plan.Origin(enum), className(enum))
		values := module.Inner()
		for _, value := range enum.Values {
			values.Declare(plan.ValueOrigin(enum, value), valueName(value))
		}
	}
	for _, union := range p.Unions {
		module.Declare(plan.Origin(union), className(union))
		arms := module.Inner()
		for _, arm := range union.Arms {
			arms.Declare(plan.MemberOrigin(union, arm), armName(arm))
		}
	}
	for _, message := range p.Messages {
		module.Declare(plan.Origin(message), className(message))
		fields, keys := module.Inner(), module.Inner()
		for _, field := range message.Fields {
			fields.Declare(plan.MemberOrigin(message, field), fieldName(message, field))
			keys.Declare(plan.MemberOrigin(message, field), field.JSONName)
		}
	}
	for _, s := range services(p) {
		methods := module.Inner()
		for _, rpc := range s.rpcs {
			methods.Declare(plan.Origin(rpc), methodName(rpc.Name))
		}
		for _, event := range s.events {
			methods.Declare(plan.Origin(event.Message), methodName(event.Name))
		}
	}
}
