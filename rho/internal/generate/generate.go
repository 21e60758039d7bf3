// Package generate runs the back ends, for the command and for Bazel alike.
package generate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/cgen"
	"github.com/rules-rho/rules_rho/rho/internal/diag"
	"github.com/rules-rho/rules_rho/rho/internal/gogen"
	"github.com/rules-rho/rules_rho/rho/internal/naming"
	"github.com/rules-rho/rules_rho/rho/internal/plan"
	"github.com/rules-rho/rules_rho/rho/internal/rhogen"
	"github.com/rules-rho/rules_rho/rho/schema"
)

type backEnd struct {
	// declareNames lists the names that generate would print, so that clashes are found first.
	declareNames func(*plan.Plan, *naming.Clashes)
	generate     func(*plan.Plan) ([]plan.Output, error)
	// selfContained is set if the output holds all that it reaches, and refers to no other library.
	selfContained bool
}

var backEnds = map[string]backEnd{
	"c":   {declareNames: cgen.DeclareNames, generate: cgen.Generate},
	"go":  {declareNames: gogen.DeclareNames, generate: gogen.Generate},
	"rho": {declareNames: rhogen.DeclareNames, generate: rhogen.Generate, selfContained: true},
}

// Targets returns the names of the back ends.
func Targets() []string { return slices.Sorted(maps.Keys(backEnds)) }

// Library generates one library. Each other file that it reaches is in one of
// others, unless the target needs no other library. Clashing names are a diag.List.
func Library(target string, library *plan.Library, others []*plan.Library) ([]plan.Output, error) {
	b, ok := backEnds[target]
	if !ok {
		return nil, fmt.Errorf("there is no back end for %q", target)
	}
	if b.selfContained {
		others = byNamespace(plan.Reach(library.Files))
	}
	outputs, err := b.run([]*plan.Library{library}, func(*plan.Library) []*plan.Library { return others })
	if err != nil {
		return nil, err
	}
	return outputs[0], nil
}

// run generates each library, or none if any has clashing names.
func (b backEnd) run(libraries []*plan.Library, others func(*plan.Library) []*plan.Library) ([][]plan.Output, error) {
	clashes := naming.Clashes{Report: &diag.Reporter{}}
	var plans []*plan.Plan
	for _, library := range libraries {
		p, err := plan.New(library, others(library))
		if err != nil {
			return nil, err
		}
		b.declareNames(p, &clashes)
		plans = append(plans, p)
	}
	if err := clashes.Report.Err(); err != nil {
		return nil, err
	}
	outputs := make([][]plan.Output, len(plans))
	for i, p := range plans {
		var err error
		if outputs[i], err = b.generate(p); err != nil {
			return nil, err
		}
	}
	return outputs, nil
}

// Check reports, as a diag.List, the names that clash in any target. It leaves
// out clashes between namespaces, which a C prefix settles.
func Check(s *schema.Schema) error {
	clashes := naming.Clashes{Report: &diag.Reporter{}}
	libraries := byNamespace(s.Files)
	for _, library := range libraries {
		p, err := plan.New(library, libraries)
		if err != nil {
			return err
		}
		p.Dependencies = nil
		for _, target := range Targets() {
			backEnds[target].declareNames(p, &clashes)
		}
	}
	return clashes.Report.Err()
}

// byNamespace makes a library of each namespace among files, with the default options.
func byNamespace(files []*schema.File) []*plan.Library {
	var libraries []*plan.Library
	found := map[*schema.Namespace]*plan.Library{}
	for _, file := range files {
		if found[file.Namespace] == nil {
			found[file.Namespace] = &plan.Library{}
			libraries = append(libraries, found[file.Namespace])
		}
		found[file.Namespace].Files = append(found[file.Namespace].Files, file)
	}
	return libraries
}
