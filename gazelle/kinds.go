package gazelle

import (
	"cmp"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

// kind is one of the rules that the extension writes.
type kind struct {
	rule string
	// suffix ends the names that the extension makes up.
	suffix string
	// language stands for the kind in directives.
	language string
}

var (
	schemaKind = kind{"rho_schema", "_rho", rhoName}
	cKind      = kind{"rho_c_library", "_c_rho", "c"}
	goKind     = kind{"rho_go_library", "_go_rho", goName}
	kinds      = []kind{schemaKind, cKind, goKind}
)

// Kinds sets no MatchAttrs: rules refer to each other by name, so the names of
// existing ones are adopted before Gazelle merges.
func (*rhoLanguage) Kinds() map[string]rule.KindInfo {
	info := func(sources string, others ...string) rule.KindInfo {
		mergeable := map[string]bool{sources: true}
		for _, attr := range others {
			mergeable[attr] = true
		}
		return rule.KindInfo{
			NonEmptyAttrs:  map[string]bool{sources: true},
			MergeableAttrs: mergeable,
			ResolveAttrs:   map[string]bool{"deps": true},
		}
	}
	return map[string]rule.KindInfo{
		schemaKind.rule: info("srcs"),
		cKind.rule:      info("schemas", "bus"),
		goKind.rule:     info("schemas", "importpath", "package"),
	}
}

func (*rhoLanguage) ApparentLoads(apparentName func(module string) string) []rule.LoadInfo {
	return []rule.LoadInfo{{
		Name:    "@" + cmp.Or(apparentName("rules_rho"), "rules_rho") + "//rho:defs.bzl",
		Symbols: []string{schemaKind.rule, cKind.rule, goKind.rule},
	}}
}

// matches reports whether a rule in a BUILD file is of this kind, which there
// may go by a name from alias_kind or from a chain of map_kind directives.
func (k kind) matches(c *config.Config, r *rule.Rule) bool {
	written := cmp.Or(c.AliasMap[r.Kind()], r.Kind())
	name := k.rule
	for range len(c.KindMap) + 1 {
		if name == written {
			return true
		}
		name = c.KindMap[name].KindName
	}
	return false
}
