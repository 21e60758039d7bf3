// Package compat finds the changes to a schema that boards in the field would misread.
//
// Each old declaration is compared once, with the one that succeeds it. A change
// is therefore reported where it was made, however many messages hold that type.
package compat

import (
	"fmt"
	"regexp"

	"github.com/rules-rho/rules_rho/rho/internal/descriptor"
	"github.com/rules-rho/rules_rho/rho/internal/diag"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// Options adjusts a check.
type Options struct {
	// WireOnly lets a change that keeps every byte pass, such as a rename.
	WireOnly bool
}

// Check compares a schema with its earlier self, which came from the path baseline.
// The error is a diag.List of the breaks.
func Check(baseline string, old *descriptor.Descriptor, current *schema.Schema, options Options) error {
	c := checker{Options: options, baseline: diag.WholeFile(baseline), old: newIndex(old), current: newIndex(descriptor.Of(current))}
	match(c.old, c.current)
	for i := range old.Namespaces {
		c.compareNamespace(&old.Namespaces[i])
	}
	return c.report.Err()
}

type checker struct {
	Options
	baseline     diag.Span
	old, current *index
	report       diag.Reporter
	// remedy says how to make a change to the namespace being compared.
	remedy string
}

func (c *checker) breaksWire(at diag.Span, format string, args ...any) {
	c.report.Errorf(at, "%s; %s", fmt.Sprintf(format, args...), c.remedy)
}

func (c *checker) breaksSource(at diag.Span, format string, args ...any) {
	if !c.WireOnly {
		c.report.Errorf(at, "%s, which keeps the bytes and breaks source and JSON only; undo it, or check the wire alone (--wire-only)",
			fmt.Sprintf(format, args...))
	}
}

var versionSuffix = regexp.MustCompile(`(^|\.)v[0-9]+$`)

func remedyFor(n *descriptor.Namespace) string {
	stem := versionSuffix.ReplaceAllString(n.Name, "")
	if stem == "" || n.Version == 255 {
		return "undo it, or make the change in a namespace with another version, beside this one"
	}
	return fmt.Sprintf("undo it, or make the change in %s.v%d, beside %s", stem, n.Version+1, n.Name)
}
