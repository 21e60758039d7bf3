package nanopb

import (
	"testing"

	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/draft"
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

func TestPatternsMatchAsInFnmatch(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{"*id", "p.M.node_id", true}, {"*.id", "p.M.node_id", false}, {"M.id", "p.M.id", false}, {"M", "M", true},
		{"p.*", "p.M.N.f", true}, {"*.proto", "dir/a.proto", true}, {"M.?", "M.ab", false}, {"M?a", "M.a", true}, {"M.a", "Mxa", false},
		{"M.[a-c]", "M.b", true}, {"M.[!a-c]", "M.b", false}, {"M.[!a-c]", "M.d", true}, {"M[._]a", "M_a", true},
		{"m.a", "M.a", false}, {"M.[a", "M.[a", true}, {"M.[^a]", "M.b", false}, {"M.[]a]", "M.a", true},
	} {
		var rules Rules
		var report draft.Report
		rules.Add(diag.NewSource("a.options", []byte(c.pattern+" max_size:1")), &report)
		if got := rules.For(c.name).Is("max_size"); got != c.want || report.Failed() {
			t.Errorf("%s matches %s: %v %v", c.pattern, c.name, got, report.List())
		}
	}
}
