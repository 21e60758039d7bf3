package gazelle

import (
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/rule"
	bzl "github.com/bazelbuild/buildtools/build"
)

// findStaleSchemas picks the schemas that no target took. One that the user
// named stays while it has a file: it is a second view of that file.
func (p *plan) findStaleSchemas() {
	for _, r := range p.existing(schemaKind) {
		listed := p.localNames(r, "srcs")
		if p.adopted[r] || len(listed) == 0 || keepsAny(r, "srcs") || len(p.unreadSources(r)) > 0 {
			continue
		}
		if strings.HasSuffix(r.Name(), schemaKind.suffix) ||
			!slices.ContainsFunc(listed, func(name string) bool { return slices.Contains(p.files, name) }) {
			p.stale = append(p.stale, r)
		}
	}
}

// findStaleLibraries picks the libraries whose schemas are gone, and our own in a language that is switched off.
func (p *plan) findStaleLibraries() {
	for k, wanted := range map[kind]bool{cKind: p.c, goKind: p.golang} {
		for _, r := range p.existing(k) {
			if p.adopted[r] || keepsAny(r, "schemas") {
				continue
			}
			ours := strings.HasSuffix(r.Name(), k.suffix) && p.listsSchemaOf(&target{schemas: p.schemas}, r)
			if p.hasOnlyGoneSchemas(r) || ours && !wanted {
				p.stale = append(p.stale, r)
			}
		}
	}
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
