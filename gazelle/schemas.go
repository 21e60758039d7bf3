package gazelle

import (
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/rule"

	"github.com/rules-rho/rules_rho/rho/schema/header"
)

func (t *target) namespace() string { return t.sources[0].joined }

func (p *plan) planSchemas(sources []*source) {
	sources = p.planPinnedSchemas(sources)
	sources = slices.DeleteFunc(sources, func(s *source) bool { return !s.needed })
	for _, files := range groupBy(sources, func(s *source) string { return s.joined }) {
		if p.mode == namespaceMode {
			p.addSchema(header.Prefix(files[0].joined), files)
			continue
		}
		for _, part := range splitByFile(files) {
			p.addSchema(fileStem(part[0].name), part)
		}
	}
	p.adopt(schemaKind, p.schemas, p.schemaFits)

	for _, t := range p.schemas {
		p.planStripPrefix(t)
		if t.old != nil && isPinned(t.old, "srcs") {
			t.preserve("srcs")
			continue
		}
		var srcs []string
		for _, s := range t.sources {
			srcs = append(srcs, s.name)
		}
		if t.old != nil {
			srcs = append(srcs, p.unreadSources(t.old)...)
		}
		slices.Sort(srcs)
		t.rule.SetAttr("srcs", slices.Compact(srcs))
	}
}

// planPinnedSchemas makes a target of each rule whose srcs the user writes, and returns the other files.
func (p *plan) planPinnedSchemas(sources []*source) []*source {
	for _, r := range p.existing(schemaKind) {
		if !isPinned(r, "srcs") {
			continue
		}
		listed := p.listedNames(r, "srcs", p.files)
		t := &target{kind: schemaKind, stem: strings.TrimSuffix(r.Name(), schemaKind.suffix), old: r}
		sources = slices.DeleteFunc(sources, func(s *source) bool {
			isListed := slices.Contains(listed, s.name)
			if isListed && s.needed {
				t.sources = append(t.sources, s)
			}
			return isListed
		})
		if t.sources != nil {
			p.schemas = append(p.schemas, t)
		}
		p.adopted[r] = true
	}
	return sources
}

func (p *plan) addSchema(stem string, files []*source) {
	// A pinned rule of the usual name is the rule for these files, and the user has left them out.
	if !p.adopted[p.ruleNamed(stem+schemaKind.suffix)] {
		p.schemas = append(p.schemas, &target{kind: schemaKind, stem: stem, sources: files})
	}
}

// schemaFits accepts a rule that lists a file of the target, unless the
// other mode named it for a grouping that no longer holds.
func (p *plan) schemaFits(t *target, r *rule.Rule) bool {
	listed := p.localNames(r, "srcs")
	if !t.hasAny(listed) {
		return false
	}
	if p.holdsUserSources(r) {
		return true
	}
	if p.mode == fileMode {
		return r.Name() != header.Prefix(t.namespace())+schemaKind.suffix || len(listed) <= len(t.sources)
	}
	namedForFile := slices.ContainsFunc(listed, func(name string) bool { return r.Name() == fileStem(name)+schemaKind.suffix })
	return !namedForFile || !slices.ContainsFunc(p.existing(schemaKind), func(other *rule.Rule) bool {
		return other != r && t.hasAny(p.localNames(other, "srcs"))
	})
}

func (t *target) hasAny(names []string) bool {
	return slices.ContainsFunc(t.sources, func(s *source) bool { return slices.Contains(names, s.name) })
}

// holdsUserSources reports whether a schema lists what we could not write again, so that it must stay.
func (p *plan) holdsUserSources(r *rule.Rule) bool {
	return keepsAny(r, "srcs") || len(p.unreadSources(r)) > 0
}

// unreadSources returns the srcs that are generated or lie in another package, which only the user can know of.
func (p *plan) unreadSources(r *rule.Rule) []string {
	return slices.DeleteFunc(r.AttrStrings("srcs"), func(label string) bool {
		name := p.localName(label)
		return strings.HasSuffix(name, ".rho") && !slices.Contains(p.generatedFiles, name)
	})
}
