// Package compat finds the changes to a schema that boards in the field would misread.
//
// Each old declaration is compared once, with the one that succeeds it. A change
// is therefore reported where it was made, however many messages hold that type.
package compat

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/startup"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// Options adjusts a check.
type Options struct {
	// WireOnly lets a change that keeps the bytes and their meaning pass, such as a rename.
	WireOnly bool
	// Adapt passes all that a channel's host can translate for a node of the old schema, and looks at the wire alone.
	Adapt bool
	// Warn, if set, is given the warnings of a check that passes. Those of one that fails are in its error.
	Warn func(diag.List)
}

// Check compares a schema with its earlier self, which came from the path baseline.
// The error is a diag.List of the breaks.
func Check(baseline string, old *descriptor.Descriptor, current *schema.Schema, options Options) error {
	return CheckAll([]Old{{Path: baseline, Descriptor: old}}, current, options)
}

// CheckAll is Check against each of several baselines.
func CheckAll(baselines []Old, current *schema.Schema, options Options) error {
	var report diag.Reporter
	seen := map[[2]any]bool{}
	for _, old := range baselines {
		var own diag.Reporter
		if options.Adapt {
			checkAdapted(&own, old.Path, old.Descriptor, current)
		} else {
			checkAsItIs(&own, old.Path, old.Descriptor, current, options)
		}
		if len(baselines) == 1 {
			report = own
			break
		}
		// Several baselines often break in the same way.
		for _, finding := range own.List() {
			if key := [2]any{finding.Span, finding.Message}; !seen[key] {
				seen[key] = true
				report.Report(finding)
			}
		}
	}
	if !report.Failed() && options.Warn != nil {
		options.Warn(report.List())
	}
	return report.Err()
}

func checkAsItIs(report *diag.Reporter, baseline string, old *descriptor.Descriptor, current *schema.Schema, options Options) {
	c := checker{
		Options: options, baseline: diag.WholeFile(baseline), report: report,
		old: newIndex(old), current: newIndex(descriptor.Of(current)),
		copies: map[[2]*declaration]bool{}, fallbacks: map[[2]*declaration]bool{}, inherited: map[diag.Span]bool{}, written: writtenFields{},
	}
	match(c.old, c.current)
	// Comparing shows which types were replaced, so removals come after it.
	for _, pass := range []func(*descriptor.Namespace){c.checkFallbacks, c.compareKept, c.reportRemovals} {
		for i := range old.Namespaces {
			c.remedy = remedyFor(&old.Namespaces[i])
			pass(&old.Namespaces[i])
		}
	}
	c.checkNewIDs()
}

type checker struct {
	Options
	baseline     diag.Span
	old, current *index
	report       *diag.Reporter
	// remedy says how to make a change to the namespace being compared.
	remedy string
	// copies holds the answers of isCopy, as a pair of types may be reached along very many paths.
	copies map[[2]*declaration]bool
	// fallbacks holds the pairs of messages whose defaults have been compared for an extension, and inherited the fields reported.
	fallbacks map[[2]*declaration]bool
	inherited map[diag.Span]bool
	written   writtenFields
	mover     syntax.Mover
	// renamedMember is set once a field, an arm or a value has been found under another name.
	renamedMember bool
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

const sameBytes = ", so the bytes are the same and their meaning is not"

func (c *checker) reportChange(at diag.Span, subject string, change change) {
	const remedy = "undo it, or check the wire alone (--wire-only)"
	switch {
	case change.verdict == breaksMeaning:
		c.breaksWire(at, "%s %s%s", subject, change.what, sameBytes)
	case c.WireOnly:
	case change.verdict == breaksUse:
		c.report.Errorf(at, "%s %s, though the bytes are kept; %s", subject, change.what, remedy)
	default:
		c.report.Errorf(at, "%s %s, which keeps the bytes and breaks source only; %s", subject, change.what, remedy)
	}
}

var versionSuffix = startup.Regexp(`(^|\.)v[0-9]+$`)

func remedyFor(n *descriptor.Namespace) string {
	stem := versionSuffix().ReplaceAllString(n.Name, "")
	if stem == "" || n.Version == 255 {
		return "undo it, or make the change in a namespace with another version, beside this one"
	}
	return fmt.Sprintf("undo it, or make the change in %s.v%d, beside %s", stem, n.Version+1, n.Name)
}
