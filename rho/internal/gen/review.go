package gen

import (
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/backend"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// Check is Review for a schema whose libraries have options of their own, and give their own warnings.
func Check(s *model.Schema) error {
	_, err := Review(s, nil)
	return err
}

// Review reports, as a diag.List, the names that clash in any back end that is Checked. What an
// option could settle, or only some back ends refuse, is a warning: the schema may be in use.
func Review(s *model.Schema, flags Flags) (warnings diag.List, err error) {
	report, needs, all := &diag.Reporter{}, namespaceNeeds(s), byNamespace(s.Files)
	for _, cycle := range namespaceCycles(s, needs) {
		cycle.Warning = true
		report.Report(cycle)
	}
	if err := flags.checkNamespaces(s); err != nil {
		return nil, err
	}
	plans, err := plan.NewSet(all).Plans(all)
	if err != nil {
		return nil, err
	}
	inner := innerLibraries(all, needs)
	outermost := slices.DeleteFunc(slices.Clone(plans), func(p *plan.Plan) bool { return inner[p.Library] })
	clashes := naming.Clashes{Report: report, Lenient: true}
	for _, b := range BackEnds {
		if !b.Checked {
			continue
		}
		flags.configure(b, all)
		if b.Linking != nil {
			b.Declare(plans, &clashes)
		} else if len(outermost) == 1 || clashesAsOne(b, outermost[0], s.Files) {
			b.Declare(outermost, &clashes)
		}
	}
	if err := report.Err(); err != nil {
		return nil, err
	}
	return report.List(), nil
}

// clashesAsOne reports whether names would clash if one self-contained library held all the files.
// If none would, that spares listing a shared file's names again for each library that holds it.
func clashesAsOne(b *backend.BackEnd, p *plan.Plan, files []*model.File) bool {
	clashes := naming.Clashes{Report: &diag.Reporter{}}
	b.Declare([]*plan.Plan{p.Reaching(files)}, &clashes)
	return len(clashes.Report.List()) > 0
}
