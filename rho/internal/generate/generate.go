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
	declareNames func([]*plan.Plan, *naming.Clashes)
	generate     func(*plan.Plan) ([]plan.Output, error)
	// selfContained is set if the output holds all that it reaches, and refers to no other library.
	selfContained bool
}

var backEnds = map[string]backEnd{
	"c":   {declareNames: cgen.DeclareNames, generate: cgen.Generate},
	"go":  {declareNames: eachAlone(gogen.DeclareNames), generate: gogen.Generate},
	"rho": {declareNames: eachAlone(rhogen.DeclareNames), generate: rhogen.Generate, selfContained: true},
}

// eachAlone serves a language in which one library's names never meet another's.
func eachAlone(declareNames func(*plan.Plan, *naming.Clashes)) func([]*plan.Plan, *naming.Clashes) {
	return func(plans []*plan.Plan, clashes *naming.Clashes) {
		for _, p := range plans {
			alone := *p
			alone.Dependencies = nil
			declareNames(&alone, clashes)
		}
	}
}

// Targets returns the names of the back ends.
func Targets() []string { return slices.Sorted(maps.Keys(backEnds)) }

// Library generates one library. Each other file that it reaches is in one of
// others, unless the target needs no other library. Clashing names are a diag.List.
func Library(target string, library *plan.Library, others []*plan.Library, warn func(diag.List)) ([]plan.Output, error) {
	b, ok := backEnds[target]
	if !ok {
		return nil, fmt.Errorf("there is no back end for %q", target)
	}
	if b.selfContained {
		others = byNamespace(plan.Reach(library.Files))
	}
	outputs, err := b.run([]*plan.Library{library}, append(slices.Clone(others), library), warn)
	if err != nil {
		return nil, err
	}
	return outputs[0], nil
}

// run generates the wanted libraries, or none if any has clashing names.
func (b backEnd) run(wanted, all []*plan.Library, warn func(diag.List)) ([][]plan.Output, error) {
	plans, err := plan.NewSet(all).Plans(wanted)
	if err != nil {
		return nil, err
	}
	clashes := naming.Clashes{Report: &diag.Reporter{}}
	b.declareNames(plans, &clashes)
	if err := clashes.Report.Err(); err != nil {
		return nil, err
	}
	if warn != nil {
		warn(clashes.Report.List())
	}
	outputs := make([][]plan.Output, len(plans))
	for i, p := range plans {
		if outputs[i], err = b.generate(p); err != nil {
			return nil, err
		}
	}
	return outputs, nil
}

// Check is Review for a schema whose libraries have options of their own, and give their own warnings.
func Check(s *schema.Schema) error {
	_, err := Review(s, Options{})
	return err
}

// Review reports, as a diag.List, the names that clash in any target. What an option
// could settle, or only some targets refuse, is a warning: the schema may be in use.
func Review(s *schema.Schema, options Options) (warnings diag.List, err error) {
	report, needs, all := &diag.Reporter{}, namespaceNeeds(s), byNamespace(s.Files)
	for _, cycle := range namespaceCycles(s, needs) {
		cycle.Warning = true
		report.Report(cycle)
	}
	if err := options.apply(all, func(*plan.Library) string { return "" }, false); err != nil {
		return nil, err
	}
	plans, err := plan.NewSet(all).Plans(all)
	if err != nil {
		return nil, err
	}
	inner := innerLibraries(all, needs)
	clashes := naming.Clashes{Report: report, Lenient: true}
	for _, target := range Targets() {
		b, wanted := backEnds[target], plans
		if b.selfContained {
			wanted = slices.DeleteFunc(slices.Clone(plans), func(p *plan.Plan) bool { return inner[p.Library] })
			if len(wanted) > 1 && !b.clashesAsOne(wanted[0], s.Files) {
				continue
			}
		}
		b.declareNames(wanted, &clashes)
	}
	if err := report.Err(); err != nil {
		return nil, err
	}
	return report.List(), nil
}

// clashesAsOne reports whether names would clash if one self-contained library held all the files.
// If none would, that spares listing a shared file's names again for each library that holds it.
func (b backEnd) clashesAsOne(p *plan.Plan, files []*schema.File) bool {
	whole, clashes := *p, naming.Clashes{Report: &diag.Reporter{}}
	whole.Reached = files
	b.declareNames([]*plan.Plan{&whole}, &clashes)
	return len(clashes.Report.List()) > 0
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
