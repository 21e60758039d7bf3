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
	// bzl is the file that has the rule, if that is not defs.bzl.
	bzl string
}

var (
	schemaKind = &kind{rule: "rho_schema", suffix: "_rho", language: rhoName, attrs: []string{"srcs", stripAttr}}

	cKind = &kind{
		rule: "rho_c_library", suffix: "_c_rho", language: "c", byDefault: true, attrs: []string{"schemas", "bus"},
		files: []string{"protocol.h", "protocol.c", "protocol_bus.h", "protocol_bus.c"},
	}
	goKind = &kind{
		rule: "rho_go_library", suffix: "_go_rho", language: "go", byDefault: true, attrs: []string{"schemas", "importpath", "package", "runtime"},
		files: []string{"protocol.go"},
	}

	// backEnds has a row for each of the generator's. A test holds it to the generator's own list.
	backEnds = []*kind{
		cKind,
		goKind,
		{language: "rho", files: []string{"protocol.rho"}},
		{rule: "rho_py_library", bzl: "python.bzl", suffix: "_py_rho", language: "python", attrs: []string{"schemas"}, files: []string{"protocol.py"}},
		{language: "ts", files: []string{"protocol.ts"}},
		{language: "wireshark", files: []string{"protocol.lua"}},
		{language: "markdown", files: []string{"protocol.md"}},
	}

	libraryKinds = slices.DeleteFunc(slices.Clone(backEnds), func(k *kind) bool { return k.rule == "" })
	kinds        = append([]*kind{schemaKind}, libraryKinds...)

	checkedInKind = &kind{rule: "rho_checked_in", suffix: "_checked_in", attrs: []string{"library", "directory"}}
	breakingKind  = &kind{rule: "rho_breaking_test", suffix: "_breaking_test", attrs: []string{"schemas"}}
	updateKind    = &kind{rule: "rho_update", attrs: []string{"targets"}}

	// sourceTreeKinds are written only where a directive asks.
	sourceTreeKinds = []*kind{checkedInKind, breakingKind, updateKind}
	allKinds        = slices.Concat(kinds, sourceTreeKinds)
)

// Kinds sets no MatchAttrs: rules refer to each other by name, so the names of
// existing ones are adopted before Gazelle merges.
func (*rhoLanguage) Kinds() map[string]rule.KindInfo {
	infos := map[string]rule.KindInfo{}
	for _, k := range allKinds {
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

// ApparentLoads is called before any directive is read, and its result is used after the last. So that the loads of
// sourceTreeKinds stay the user's where no directive asks for them, their places repeat a symbol until manageLoads fills them.
func (l *rhoLanguage) ApparentLoads(apparentName func(module string) string) []rule.LoadInfo {
	l.symbols = slices.Repeat([]string{schemaKind.rule}, len(allKinds))
	l.manageLoads(kinds)
	folder := "@" + cmp.Or(apparentName("rules_rho"), "rules_rho") + "//rho:"
	loads := []rule.LoadInfo{{Name: folder + "defs.bzl", Symbols: l.symbols}}
	for _, k := range kinds {
		if k.bzl != "" {
			loads = append(loads, rule.LoadInfo{Name: folder + k.bzl, Symbols: []string{k.rule}})
		}
	}
	return loads
}

func (l *rhoLanguage) manageLoads(managed []*kind) {
	for i := range min(len(managed), len(l.symbols)) {
		if managed[i].bzl == "" {
			l.symbols[i] = managed[i].rule
		}
	}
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
