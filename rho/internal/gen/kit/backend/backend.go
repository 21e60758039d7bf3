// Package backend says what a back end is. Each is one value of this type, which package gen lists.
package backend

import (
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
)

// BackEnd generates one language.
type BackEnd struct {
	// Name is what --target and rho_generate take, and Language what people call it.
	Name, Language string
	// Files names what it writes for a library.
	Files   []string
	Options []Option
	// Reserved holds the words that it escapes wherever a schema uses one as a name.
	Reserved naming.Words
	// Checked is set if check and rho_schema look for its clashes. Setting it
	// for a back end that was released without it would refuse schemas that build.
	Checked bool
	// Linking says how one library refers to another. Without it, the output holds all that it reaches.
	Linking *Linking

	// Configure, if set, returns a library's Settings, from its options by attribute and its Reference.
	Configure func(options map[string]string, reference string) any
	// Declare lists the names that Generate would print, so that clashes are reported before anything is written.
	Declare func([]*plan.Plan, *naming.Clashes)
	// Generate returns the content of each of Files.
	Generate func(*plan.Plan) ([][]byte, error)
}

// Apply gives a library, which has its Reference by then, the Settings for its options.
func (b *BackEnd) Apply(library *plan.Library, options map[string]string) {
	if b.Configure != nil {
		library.Settings = b.Configure(options, library.Reference)
	}
}

// Option is a flag of the command, and an attribute of the rules.
type Option struct {
	Flag, Attribute string
	// Usage is the flag's help, with the name of its value in backquotes.
	Usage string
	// Choices, if set, holds the only values, with Default first.
	Choices []string
	Default string
	// Check, if set, refuses a value. Its error follows the option's name.
	Check func(value string) error

	// Renames is set for an option that settles clashes of names. Its flag may repeat, as NAMESPACE=VALUE, and check takes it too.
	Renames bool
	// Shared is set if libraries that use each other must agree on it.
	Shared bool
}

// Linking is how the libraries of a language find each other.
type Linking struct {
	// Reference returns the Reference of a library that the command writes into a folder under its output.
	Reference func(importPrefix, folder string) string
	// NeedsImportPrefix is set if references begin with the import path of the output folder.
	NeedsImportPrefix bool
	// ReservedFolders holds the names that a namespace's folder cannot have.
	ReservedFolders naming.Words
	// Rules names the Bazel rules that make a library to depend on, if that is not rho_NAME_library.
	Rules string
	// CheckReference, if set, refuses a reference that a rule was given. One that others may depend on is needed.
	CheckReference func(reference string, needed bool) error
}

// EachAlone makes a Declare for a language in which one library's names never meet another's.
func EachAlone(declare func(*plan.Plan, *naming.Clashes)) func([]*plan.Plan, *naming.Clashes) {
	return func(plans []*plan.Plan, clashes *naming.Clashes) {
		for _, p := range plans {
			declare(p, clashes)
		}
	}
}
