package gazelle

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/repo"
	"github.com/bazelbuild/bazel-gazelle/resolve"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

// needs is what Resolve has to know of a target.
type needs struct {
	kind     *kind
	includes []include
	old      *rule.Rule
}

func (t *target) needs() needs {
	n := needs{kind: t.kind, old: t.old}
	own := make(map[string]bool, len(t.sources))
	for _, s := range t.sources {
		own[s.path] = true
	}
	for _, s := range t.sources {
		for _, written := range s.Includes {
			if i := (include{s.path, s.root, written}); !own[i.candidates()[0]] {
				n.includes = append(n.includes, i)
			}
		}
	}
	return n
}

// errNoSchema is the same for all three rules, so only the schema's reports it.
var errNoSchema = errors.New("no rho_schema has this file")

func (l *rhoLanguage) Resolve(c *config.Config, ix *resolve.RuleIndex, _ *repo.RemoteCache, r *rule.Rule, imports any, from label.Label) {
	n, hasDeps := imports.(needs)
	if !hasDeps {
		return
	}
	if n.old != nil && isPinned(n.old, "deps") {
		(&target{old: n.old, rule: r}).preserve("deps")
		return
	}
	var deps []string
	for _, i := range n.includes {
		dep, err := l.resolveInclude(c, ix, n.kind, i)
		switch {
		case err == nil && !dep.IsSelfImport(from):
			deps = append(deps, dep.Label.Rel(from.Repo, from.Pkg).String())
		case err == nil:
		case n.old != nil && keepsAny(n.old, "deps"):
			// The user has supplied what we cannot find.
		default:
			if n.kind == schemaKind || !errors.Is(err, errNoSchema) {
				report(c, "%s: include %q: %v; %s", filepath.Join(c.RepoRoot, i.from), i.written, err, l.advise(c, n.kind, i))
			}
			// Any of the old ones may be the one that we cannot find.
			if n.old != nil {
				deps = append(deps, n.old.AttrStrings("deps")...)
			}
		}
	}
	if len(deps) > 0 {
		slices.Sort(deps)
		r.SetAttr("deps", slices.Compact(deps))
	}
}

func (l *rhoLanguage) advise(c *config.Config, k *kind, i include) string {
	directive := fmt.Sprintf("add \"# gazelle:resolve %s %s LABEL\"", directiveLanguages(k), i.written)
	if k == schemaKind {
		if advice := l.adviseOnInclude(c, i); advice != "" {
			return advice + "; only if another module has it, " + directive
		}
	}
	return directive
}

func directiveLanguages(k *kind) string {
	if k == schemaKind {
		return rhoName
	}
	return rhoName + " " + k.language
}

// resolveInclude finds the rule of a kind that provides an included file.
func (l *rhoLanguage) resolveInclude(c *config.Config, ix *resolve.RuleIndex, k *kind, i include) (resolve.FindResult, error) {
	candidates := i.candidates()
	for n, file := range candidates {
		if dep, ok := override(c, k, file); ok {
			return resolve.FindResult{Label: dep}, nil
		}
		schema, ok := override(c, schemaKind, file)
		if !ok {
			found := findRules(ix, fileSpec(file), rhoName)
			if len(found) == 0 && n == len(candidates)-1 {
				found = findRules(ix, strippedSpec(file), rhoName)
			}
			if len(found) == 0 {
				continue
			}
			schema = preferred(found, schemaKind).Label
		}
		if k == schemaKind {
			return resolve.FindResult{Label: schema}, nil
		}
		return l.findLibrary(c, ix, k, schema)
	}
	return resolve.FindResult{}, errNoSchema
}

// override returns the label that a resolve directive gives to a file's rule of a kind.
func override(c *config.Config, k *kind, file string) (label.Label, bool) {
	dep, ok := resolve.FindRuleWithOverride(c, fileSpec(file), k.language)
	if ok && k != schemaKind {
		// A resolve_regexp that names no language matches every one, but means the schema.
		schema, _ := override(c, schemaKind, file)
		ok = dep != schema
	}
	return dep, ok
}

func (l *rhoLanguage) findLibrary(c *config.Config, ix *resolve.RuleIndex, k *kind, schema label.Label) (resolve.FindResult, error) {
	spec := librarySpec(k, schema)
	found := findRules(ix, spec, rhoName)
	if len(found) == 0 {
		if schema.Repo == c.RepoName {
			schema.Repo = ""
		}
		return resolve.FindResult{}, fmt.Errorf("found no %s for %s", k.rule, schema)
	}
	library := preferred(found, k)
	// Depending on a library beside its embedder would link two packages with one import path.
	// The index misses an embed from another package, as its label lacks the module's name.
	byImportPath := resolve.ImportSpec{Lang: goName, Imp: l.importPaths[library.Label]}
	for _, embedder := range append(findRules(ix, spec, goName), findRules(ix, byImportPath, goName)...) {
		if embedder.IsSelfImport(library.Label) || embedder.IsSelfImport(label.New("", library.Label.Pkg, library.Label.Name)) {
			return embedder, nil
		}
	}
	return library, nil
}

// preferred picks our rule over the variants that a user has added: the shortest
// name that ends like ours, or else the first.
func preferred(found []resolve.FindResult, k *kind) resolve.FindResult {
	rank := func(r resolve.FindResult) int {
		if strings.HasSuffix(r.Label.Name, k.suffix) {
			return len(r.Label.Name)
		}
		return math.MaxInt
	}
	return slices.MinFunc(found, func(a, b resolve.FindResult) int { return cmp.Compare(rank(a), rank(b)) })
}
