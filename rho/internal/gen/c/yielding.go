package c

import (
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// The endings of the names that a message gains with a default, a range or extensions.
const (
	initSuffix         = "_init"
	validateSuffix     = "_validate"
	invalidFieldSuffix = "_invalid_field"
	minSizeSuffix      = "_MIN_WIRE_SIZE"
)

// gainedFunction returns a name such as Status_init.
func (n *names) gainedFunction(message *model.Message, suffix string) string {
	return n.yielding(message, n.global(message, stem(message)+suffix))
}

// gainedFunctions returns those that a message has.
func (n *names) gainedFunctions(message *model.Message) (functions []string) {
	if hasDefaults(message) {
		functions = append(functions, n.gainedFunction(message, initSuffix))
	}
	if hasRanges(message) {
		functions = append(functions, n.gainedFunction(message, validateSuffix), n.gainedFunction(message, invalidFieldSuffix))
	}
	return functions
}

func hasDefaults(message *model.Message) bool { return layout.Of(message).HasDefaults }

func hasRanges(message *model.Message) bool { return len(layout.Of(message).Tests) > 0 }

// minSize returns the macro for the least that a reader needs.
func (n *names) minSize(message *model.Message) string {
	if !message.Extensible {
		return n.wireSize(message)
	}
	return n.yielding(message, n.macro(message, minSizeSuffix))
}

// yielding adds "_" to a gained name while the schema has it for something else. Only what
// the message's own library sees counts, so that every library that uses it agrees on the name.
func (n *names) yielding(message *model.Message, name string) string {
	library := n.Owner(message)
	if n.rivals[library] == nil {
		n.rivals[library] = naming.Words{}
		for _, file := range plan.Reach(library.Files) {
			for _, rival := range n.rivalsIn(file) {
				n.rivals[library][rival] = true
			}
		}
	}
	for rivals := n.rivals[library]; rivals[name] || len(rivals) > 0 && rivals[n.symbol(message, name)]; {
		name += "_"
	}
	return name
}

// rivalsIn returns the C names of a file that end as a gained name does.
func (n *names) rivalsIn(file *model.File) []string {
	found, known := n.fileRivals[file]
	// No library may own a file that this build does not need.
	if known || n.Owner(&model.Declaration{File: file}) == nil {
		return found
	}
	consider := func(names ...string) {
		for _, name := range names {
			bare := strings.TrimRight(name, "_")
			if slices.ContainsFunc([]string{initSuffix, validateSuffix, invalidFieldSuffix, minSizeSuffix}, func(suffix string) bool { return strings.HasSuffix(bare, suffix) }) {
				found = append(found, name)
			}
		}
	}
	considerValues := func(enum enumeration) {
		for _, value := range enum.values {
			consider(value.constants...)
		}
	}
	for _, constant := range file.Constants {
		consider(n.constantName(constant))
	}
	for _, t := range plan.Types(file.Declarations) {
		consider(n.typeName(t.(model.Named)))
		for _, member := range model.Members(t) {
			consider(memberName(member))
		}
	}
	for _, enum := range file.Enums {
		considerValues(n.enumOf(enum))
	}
	for _, union := range file.Unions {
		considerValues(n.tagsOf(union))
	}
	for _, message := range file.Messages {
		consider(n.wireSize(message))
	}
	n.fileRivals[file] = found
	return found
}

// unknownArm returns the member of an open union that holds the bytes of an arm which the schema lacks.
func unknownArm(union *model.Union) string {
	name := "unknown"
	for slices.ContainsFunc(union.Arms, func(arm *model.Field) bool { return memberName(arm) == name }) {
		name += "_"
	}
	return name
}
