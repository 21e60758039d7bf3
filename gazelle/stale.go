package gazelle

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/rule"
	bzl "github.com/bazelbuild/buildtools/build"
)

// findStaleSchemas picks the schemas whose files are gone, and our own whose files have moved to another or need none.
func (p *plan) findStaleSchemas() {
	moved := map[string]bool{}
	for _, name := range p.files {
		moved[name] = true
	}
	for _, t := range p.schemas {
		before := p.listedBefore(t, "srcs")
		for _, s := range t.sources {
			moved[s.name] = !before[s.name]
		}
	}
	for _, r := range p.existing(schemaKind) {
		listed := p.localNames(r, "srcs")
		if p.adopted[r] || len(listed) == 0 || p.holdsUserSources(r) {
			continue
		}
		hasFile := slices.ContainsFunc(listed, func(name string) bool { _, ok := moved[name]; return ok })
		if !hasFile || isLeftOver(schemaKind, r, listed, moved) {
			p.stale = append(p.stale, r)
		}
	}
}

// findStaleLibraries picks the libraries whose schemas are gone, and our own
// whose schemas have moved to another or need none in that language.
func (p *plan) findStaleLibraries(k *kind) {
	moved := map[string]bool{}
	for _, schema := range p.schemas {
		moved[schema.rule.Name()] = true
	}
	for _, t := range p.libraries {
		if t.kind == k {
			before := p.listedBefore(t, "schemas")
			for _, schema := range t.schemas {
				moved[schema.rule.Name()] = !before[schema.rule.Name()]
			}
		}
	}
	for _, r := range p.existing(k) {
		if !p.adopted[r] && !keepsAny(r, "schemas") &&
			(p.hasOnlyGoneSchemas(r) || isLeftOver(k, r, p.localNames(r, "schemas"), moved)) {
			p.stale = append(p.stale, r)
		}
	}
}

// isLeftOver tells a rule that we wrote for an earlier grouping from a variant
// that the user added, which lists only what our rule has listed all along.
func isLeftOver(k *kind, r *rule.Rule, listed []string, moved map[string]bool) bool {
	return strings.HasSuffix(r.Name(), k.suffix) && slices.ContainsFunc(listed, func(name string) bool { return moved[name] })
}

// listedBefore returns the names in an attribute of the rule that a target adopted.
func (p *plan) listedBefore(t *target, attr string) map[string]bool {
	names := map[string]bool{}
	if t.old != nil {
		for _, name := range p.listedNames(t.old, attr, p.files) {
			names[name] = true
		}
	}
	return names
}

func (p *plan) hasOnlyGoneSchemas(library *rule.Rule) bool {
	labels := library.AttrStrings("schemas")
	return len(labels) > 0 && !slices.ContainsFunc(labels, func(label string) bool { return !p.isGone(label) })
}

// isGone reports whether a label names a schema of this package that is stale
// or was deleted by hand. A name that is not like ours may come from a macro.
func (p *plan) isGone(label string) bool {
	name := p.localName(label)
	if name == "" || p.names[name] {
		return false
	}
	if r := p.ruleNamed(name); r != nil {
		return slices.Contains(p.stale, r)
	}
	return strings.HasSuffix(name, schemaKind.suffix)
}

// dropGoneLabels takes what is gone out of the rules that stay only for what the user put in them, as no merge reaches those.
func (p *plan) dropGoneLabels() {
	if p.adopted == nil {
		return // The directory's rules stay as they are.
	}
	drop := func(k *kind, attr string, isGone func(label string) bool) {
		for _, r := range p.existing(k) {
			list, isList := r.Attr(attr).(*bzl.ListExpr)
			if !isList || p.adopted[r] || isPinned(r, attr) || slices.Contains(p.stale, r) {
				continue
			}
			rest := slices.DeleteFunc(slices.Clone(list.List), func(element bzl.Expr) bool {
				label, isText := element.(*bzl.StringExpr)
				return isText && !rule.ShouldKeep(element) && isGone(label.Value)
			})
			if len(rest) < len(list.List) {
				list.List = rest
				r.SetAttr(attr, list)
			}
		}
	}
	drop(schemaKind, "srcs", p.isDeletedFile)
	for _, k := range libraryKinds {
		drop(k, "schemas", p.isGone)
	}
}

func (p *plan) isDeletedFile(label string) bool {
	name := p.localName(label)
	if !strings.HasSuffix(name, ".rho") || slices.Contains(p.generatedFiles, name) {
		return false
	}
	_, err := os.Lstat(p.abs(name))
	return errors.Is(err, fs.ErrNotExist)
}

// deleteRules removes rules and the symbols that only they used. Gazelle's own
// way, a merge with an empty rule, leaves a husk of a rule under alias_kind.
func deleteRules(f *rule.File, stale []*rule.Rule) {
	if len(stale) == 0 {
		return
	}
	unused := map[string]bool{}
	for _, r := range stale {
		unused[r.Kind()] = true
		if leaveDirectives(f, r.Index()) {
			f.Rules = slices.DeleteFunc(f.Rules, func(other *rule.Rule) bool { return other == r })
		} else {
			r.Delete()
		}
	}
	f.Sync()

	for _, statement := range f.File.Stmt {
		if _, isLoad := statement.(*bzl.LoadStmt); !isLoad {
			bzl.Walk(statement, func(e bzl.Expr, _ []bzl.Expr) {
				if ident, ok := e.(*bzl.Ident); ok {
					delete(unused, ident.Name)
				}
			})
		}
	}
	f.Loads = slices.DeleteFunc(f.Loads, func(load *rule.Load) bool {
		for symbol := range unused {
			load.Remove(symbol)
		}
		if !load.IsEmpty() {
			return false
		}
		load.Delete()
		return leaveDirectives(f, load.Index())
	})
	f.Sync()
}

// leaveDirectives replaces a statement that has directives directly above it
// with those comments alone, and reports whether it did.
func leaveDirectives(f *rule.File, index int) bool {
	above := f.File.Stmt[index].Comment().Before
	if !slices.ContainsFunc(above, func(c bzl.Comment) bool { return strings.Contains(c.Token, "gazelle:") }) {
		return false
	}
	f.File.Stmt[index] = &bzl.CommentBlock{Comments: bzl.Comments{After: above}}
	return true
}
