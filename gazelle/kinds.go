package gazelle

import (
	"cmp"
	"slices"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

// kind is a rule that the extension writes or reads, or a back end that has no rule of its own.
type kind struct {
	rule string
	// suffix ends the names that the extension makes up.
	suffix string
	// language stands for the kind in directives, and byDefault has it written where none says otherwise.
	language  string
	byDefault bool
	// attrs are those that the extension keeps up to date, apart from deps. The first holds the rule's sources.
	attrs []string
	// files are what its back end generates.
	files []string
}

var (
	schemaKind = &kind{rule: "rho_schema", suffix: "_rho", language: rhoName, attrs: []string{"srcs"}}

	cKind = &kind{
		rule: "rho_c_library", suffix: "_c_rho", language: "c", byDefault: true, attrs: []string{"schemas", "bus"},
		files: []string{"protocol.h", "protocol.c", "protocol_bus.h", "protocol_bus.c"},
	}
	goKind = &kind{
		rule: "rho_go_library", suffix: "_go_rho", language: "go", byDefault: true, attrs: []string{"schemas", "importpath", "package"},
		files: []string{"protocol.go"},
	}

	// backEnds has a row for each of the generator's. A test holds it to the generator's own list.
	backEnds = []*kind{
		cKind,
		goKind,
		{language: "rho", files: []string{"protocol.rho"}},
	}

	libraryKinds = slices.DeleteFunc(slices.Clone(backEnds), func(k *kind) bool { return k.rule == "" })
	kinds        = append([]*kind{schemaKind}, libraryKinds...)
)

// Kinds sets no MatchAttrs: rules refer to each other by name, so the names of
// existing ones are adopted before Gazelle merges.
func (*rhoLanguage) Kinds() map[string]rule.KindInfo {
	infos := map[string]rule.KindInfo{}
	for _, k := range kinds {
		mergeable := map[string]bool{}
		for _, attr := range k.attrs {
			mergeable[attr] = true
		}
		infos[k.rule] = rule.KindInfo{
			NonEmptyAttrs:  map[string]bool{k.attrs[0]: true},
			MergeableAttrs: mergeable,
			ResolveAttrs:   map[string]bool{"deps": true},
		}
	}
	return infos
}

func (*rhoLanguage) ApparentLoads(apparentName func(module string) string) []rule.LoadInfo {
	load := rule.LoadInfo{Name: "@" + cmp.Or(apparentName("rules_rho"), "rules_rho") + "//rho:defs.bzl"}
	for _, k := range kinds {
		load.Symbols = append(load.Symbols, k.rule)
	}
	return []rule.LoadInfo{load}
}

// matches reports whether a rule in a BUILD file is of this kind, which there
// may go by a name from alias_kind or from a chain of map_kind directives.
func (k *kind) matches(c *config.Config, r *rule.Rule) bool {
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
