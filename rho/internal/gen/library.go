package gen

import (
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/backend"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
)

// Library generates one library, as a build system asks. Each other file that it reaches is
// in one of others, unless the back end needs no other library. Clashing names are a diag.List.
func Library(b *backend.BackEnd, library *plan.Library, others []*plan.Library, warn func(diag.List)) ([]plan.Output, error) {
	if b.Linking == nil {
		others = byNamespace(plan.Reach(library.Files))
	}
	outputs, err := run(b, []*plan.Library{library}, append(slices.Clone(others), library), warn)
	if err != nil {
		return nil, err
	}
	return outputs[0], nil
}

// run generates the wanted libraries, or none if any has clashing names.
func run(b *backend.BackEnd, wanted, all []*plan.Library, warn func(diag.List)) ([][]plan.Output, error) {
	plans, err := plan.NewSet(all).Plans(wanted)
	if err != nil {
		return nil, err
	}
	clashes := naming.Clashes{Report: &diag.Reporter{}}
	b.Declare(plans, &clashes)
	if err := clashes.Report.Err(); err != nil {
		return nil, err
	}
	if warn != nil {
		warn(clashes.Report.List())
	}
	outputs := make([][]plan.Output, len(plans))
	for i, p := range plans {
		contents, err := b.Generate(p)
		if err != nil {
			return nil, err
		}
		for j, name := range b.Files {
			outputs[i] = append(outputs[i], plan.Output{Path: name, Content: contents[j]})
		}
	}
	return outputs, nil
}
