package gazelle

import (
	"path"
	"slices"

	"github.com/bazelbuild/bazel-gazelle/rule"

	"github.com/rules-rho/rules_rho/rho/schema/header"
)

// planLibraries writes a library of one kind for each schema. Only Go and the bus need more than their row.
func (p *plan) planLibraries(k *kind) {
	if k == goKind {
		p.planGoLibraries()
		return
	}
	var libraries []*target
	if p.wants(k) {
		for _, schema := range p.schemas {
			libraries = append(libraries, newLibrary(k, schema.stem, schema))
		}
	}
	p.addLibraries(k, libraries, p.listsSchemaOf)
	if k == cKind {
		p.planBus(libraries)
	}
}

func (p *plan) wants(k *kind) bool { return slices.Contains(p.wanted, k) }

func (p *plan) planBus(libraries []*target) {
	for _, t := range libraries {
		switch p.bus {
		case "true":
			t.rule.SetAttr("bus", true)
		case "":
			t.preserve("bus")
		}
	}
}

// planGoLibraries writes one library a namespace in either mode, as a namespace is a Go package.
func (p *plan) planGoLibraries() {
	var libraries []*target
	if p.wants(goKind) {
		for _, schemas := range groupBy(p.schemas, (*target).namespace) {
			libraries = append(libraries, newLibrary(goKind, header.Prefix(schemas[0].namespace()), schemas...))
		}
	}
	own := p.importPath()
	hasOwnPath := func(r *rule.Rule) bool { return r != nil && r.AttrString("importpath") == own }
	p.addLibraries(goKind, libraries, func(t *target, r *rule.Rule) bool {
		return p.listsSchemaOf(t, r) || r.AttrString("importpath") == path.Join(own, t.stem) ||
			len(libraries) == 1 && hasOwnPath(r) && p.hasOnlyGoneSchemas(r)
	})

	// The namespace of a generated schema shares the directory too, though we cannot read it.
	shared := len(libraries) > 1 || slices.ContainsFunc(p.existing(goKind), func(r *rule.Rule) bool {
		return hasOwnPath(r) && !p.adopted[r] && !slices.Contains(p.stale, r)
	})
	for _, t := range libraries {
		switch {
		case t.old != nil && isKept(t.old, "importpath"):
			t.preserve("importpath")
		case own == "" || shared && !hasOwnPath(t.old):
			t.rule.SetAttr("importpath", path.Join(own, t.stem))
		default:
			t.rule.SetAttr("importpath", own)
		}
		t.preserve("package")
		switch p.goRuntime {
		case "shared":
			t.rule.SetAttr("runtime", p.goRuntime)
		case "":
			t.preserve("runtime")
		}
	}
}

func newLibrary(k *kind, stem string, schemas ...*target) *target {
	t := &target{kind: k, stem: stem, schemas: schemas}
	for _, schema := range schemas {
		t.sources = append(t.sources, schema.sources...)
	}
	return t
}

func (p *plan) listsSchemaOf(t *target, r *rule.Rule) bool {
	listed := p.localNames(r, "schemas")
	return slices.ContainsFunc(t.schemas, func(schema *target) bool { return slices.Contains(listed, schema.rule.Name()) })
}

func (p *plan) addLibraries(k *kind, libraries []*target, fits func(*target, *rule.Rule) bool) {
	p.adopt(k, libraries, fits)
	p.libraries = append(p.libraries, libraries...)
	p.findStaleLibraries(k)
	for _, t := range libraries {
		if t.old != nil && isPinned(t.old, "schemas") {
			t.preserve("schemas")
			continue
		}
		var labels []string
		if t.old != nil {
			// What is left are the schemas that the user wrote and added.
			labels = slices.DeleteFunc(t.old.AttrStrings("schemas"), func(label string) bool {
				return p.names[p.localName(label)] || p.isGone(label)
			})
		}
		for _, schema := range t.schemas {
			labels = append(labels, ":"+schema.rule.Name())
		}
		slices.Sort(labels)
		t.rule.SetAttr("schemas", labels)
	}
}
