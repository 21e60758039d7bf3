package gazelle

import (
	"encoding/json"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/rule"

	"github.com/rules-rho/rules_rho/rho/schema/header"
)

const baselineSuffix = ".wire.json"

// planBaselines keeps the schemas of each rho_breaking_test right, and adds one for each namespace that has none.
func (p *plan) planBaselines() {
	if p.breaking == "" {
		return
	}
	namespaces := groupBy(p.schemas, (*target).namespace)
	guarded := map[string]bool{}
	for _, r := range p.existing(breakingKind) {
		labels := slices.DeleteFunc(r.AttrStrings("schemas"), func(label string) bool { return p.names[p.localName(label)] || p.isGone(label) })
		unwanted := false
		for _, schemas := range namespaces {
			namespace := schemas[0].namespace()
			usualName := header.Prefix(namespace) + breakingKind.suffix
			hasUsualName := r.Name() == usualName
			// A file that changes its namespace may join one that has a test already.
			yields := isOurBreakingTest(r) && (guarded[namespace] || p.ruleNamed(usualName) != nil)
			if hasUsualName || !yields && p.guards(r, schemas) {
				guarded[namespace], labels = true, append(labels, labelsOf(schemas)...)
			}
			unwanted = unwanted || hasUsualName && p.breaking == "false"
		}
		switch {
		case isPinned(r, "schemas"):
		case (unwanted || len(labels) == 0) && !keepsAny(r, "schemas"):
			p.stale = append(p.stale, r)
		default:
			t := &target{kind: breakingKind, old: r, rule: rule.NewRule(breakingKind.rule, r.Name())}
			t.rule.SetAttr("schemas", slices.Sorted(slices.Values(labels)))
			t.preserve("baseline")
			p.adopted[r], p.sourceTests = true, append(p.sourceTests, t)
		}
	}
	for _, schemas := range namespaces {
		if namespace := schemas[0].namespace(); p.breaking == "true" && !guarded[namespace] {
			t := &target{kind: breakingKind, stem: header.Prefix(namespace)}
			t.rule = rule.NewRule(breakingKind.rule, p.freeName(t))
			t.rule.SetAttr("schemas", labelsOf(schemas))
			t.rule.SetAttr("baseline", p.chooseBaseline(namespace))
			p.names[t.rule.Name()], p.sourceTests = true, append(p.sourceTests, t)
		}
	}
}

func isOurBreakingTest(r *rule.Rule) bool {
	stem, ok := strings.CutSuffix(r.Name(), breakingKind.suffix)
	return ok && r.AttrString("baseline") == stem+baselineSuffix
}

func labelsOf(targets []*target) (labels []string) {
	for _, t := range targets {
		labels = append(labels, ":"+t.rule.Name())
	}
	slices.Sort(labels)
	return labels
}

// guards reports whether a test lists one of the schemas, or the rule that has had one of their files until now.
func (p *plan) guards(test *rule.Rule, schemas []*target) bool {
	labels, complete := p.evaluate(test.Attr("schemas"))
	return !complete || slices.ContainsFunc(labels, func(label string) bool {
		name := p.localName(label)
		old := p.ruleNamed(name)
		return slices.ContainsFunc(schemas, func(t *target) bool {
			return t.rule.Name() == name || slices.Contains(p.stale, old) && t.hasAny(p.localNames(old, "srcs"))
		})
	})
}

// chooseBaseline prefers a file that records the namespace and that no test has, as one that has moved with its schema.
func (p *plan) chooseBaseline(namespace string) string {
	usual := header.Prefix(namespace) + baselineSuffix
	if slices.Contains(p.files, usual) {
		return usual
	}
	taken := p.filesOf(p.sourceTestsAfter())
	for _, name := range p.files {
		if path.Ext(name) == ".json" && !slices.Contains(taken, name) && p.records(name, namespace) {
			return name
		}
	}
	return usual
}

// records reports whether a file is a descriptor that has a namespace.
func (d *directory) records(name, namespace string) bool {
	type entry struct{ Name string }
	var descriptor struct {
		Format     int
		Namespaces []entry
	}
	text, err := os.ReadFile(d.abs(name))
	return err == nil && json.Unmarshal(text, &descriptor) == nil && descriptor.Format > 0 && slices.Contains(descriptor.Namespaces, entry{namespace})
}
