package main

import (
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// checkSplit reports a file that joins a namespace here but none in its own
// target, whose libraries would give it other names and another version byte.
func (s *sources) checkSplit(r *request, report *diag.Reporter) {
	known := map[string]bool{}
	var hasNamespace func(label string) bool
	hasNamespace = func(label string) bool {
		if _, done := known[label]; !done {
			known[label] = slices.ContainsFunc(s.filesOf([]string{label}), declaresNamespace) ||
				slices.ContainsFunc(s.targets[label].Deps, hasNamespace)
		}
		return known[label]
	}
	for _, target := range r.schemas {
		if hasNamespace(target.Label) {
			continue
		}
		for _, file := range s.filesOf([]string{target.Label}) {
			if file.Namespace.Name != "" && len(plan.Types(file.Declarations))+len(file.Constants)+len(file.Services) > 0 {
				report.Errorf(diag.WholeFile(file.Path),
					"this file has no namespace in %s, but would join %s in %s; give it a namespace line",
					target.Label, file.Namespace.Name, r.label)
			}
		}
	}
}

func declaresNamespace(file *schema.File) bool { return file.NamespaceSpan != schema.Span{} }
