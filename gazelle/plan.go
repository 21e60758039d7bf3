package gazelle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/rule"
)

// plan is what the rules of a directory should be. Making one changes and reports nothing.
type plan struct {
	*directory
	files, generatedFiles []string

	schemas, libraries []*target
	// sourceTests are the rho_checked_in and rho_breaking_test rules.
	sourceTests []*target
	stale       []*rule.Rule
	// mistakes, if any, are why the directory's rules stay as they are.
	mistakes []error

	// adopted holds the existing rules that have a target, and names every target's name.
	adopted map[*rule.Rule]bool
	names   map[string]bool
}

// target is a rule to write.
type target struct {
	kind *kind
	// stem is the name that the extension would choose, without the kind's suffix.
	stem    string
	sources []*source
	// schemas are what a library is generated from.
	schemas []*target
	// old is the existing rule that this one updates, or nil.
	old  *rule.Rule
	rule *rule.Rule
}

func (d *directory) makePlan(files, generatedFiles []string) *plan {
	p := &plan{directory: d, files: files, generatedFiles: generatedFiles}
	if d.mode == disableMode {
		return p
	}
	var sources []*source
	if sources, p.mistakes = d.readSources(files); p.mistakes != nil {
		return p
	}
	if err := d.joinNamespaces(sources); err != nil {
		p.mistakes = []error{err}
		return p
	}
	p.adopted, p.names = map[*rule.Rule]bool{}, map[string]bool{}
	p.planSchemas(sources)
	p.findStaleSchemas()
	for _, k := range libraryKinds {
		p.planLibraries(k)
	}
	p.planCopies()
	p.planBaselines()
	if p.mistakes != nil {
		return &plan{directory: d, mistakes: p.mistakes}
	}
	return p
}

// adopt starts the rule of each target, under the name of an existing rule
// where there is one: first that of the usual name, then any other that fits.
func (p *plan) adopt(k *kind, targets []*target, fits func(*target, *rule.Rule) bool) {
	existing := p.existing(k)
	hasUsualName := func(t *target, r *rule.Rule) bool { return r.Name() == t.stem+k.suffix }
	for _, test := range []func(*target, *rule.Rule) bool{hasUsualName, fits} {
		for _, t := range targets {
			if t.old == nil {
				t.old = firstRule(existing, func(r *rule.Rule) bool { return !p.adopted[r] && test(t, r) })
			}
			if t.old != nil {
				p.adopted[t.old] = true
			}
		}
	}
	for _, t := range targets {
		if t.old != nil {
			t.rule = rule.NewRule(k.rule, t.old.Name())
		} else {
			t.rule = rule.NewRule(k.rule, p.freeName(t))
		}
		p.names[t.rule.Name()] = true
	}
}

// freeName numbers a name that another of our rules has, as when motor_c.rho lies beside motor.rho.
func (p *plan) freeName(t *target) string {
	name := t.stem + t.kind.suffix
	for n := 2; ; n++ {
		holder := p.ruleNamed(name)
		if holder == nil && !p.names[name] {
			return name
		}
		if holder != nil && !slices.ContainsFunc(allKinds, func(k *kind) bool { return k.matches(p.config, holder) }) {
			p.mistakes = append(p.mistakes, fmt.Errorf(
				"%s: the name %s is taken by a rule of kind %s; rename it, or if it wraps %s add \"# gazelle:alias_kind %[3]s %[4]s\"",
				p.file.Path, name, holder.Kind(), t.kind.rule))
			return name
		}
		name = fmt.Sprintf("%s_%d%s", t.stem, n, t.kind.suffix)
	}
}

// fileStem makes the stem of a rule's name from a file's name.
func fileStem(name string) string {
	return strings.Map(func(c rune) rune {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' {
			return c
		}
		return '_'
	}, strings.TrimSuffix(name, ".rho"))
}
