package gazelle

import (
	"context"
	"slices"

	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

func (l *rhoLanguage) GenerateRules(args language.GenerateArgs) language.GenerateResult {
	d := directoryOf(args.Config)
	p := d.makePlan(args.RegularFiles, args.GenFiles)
	for _, mistake := range p.mistakes {
		report(d.config, "%v", mistake)
	}
	p.joinGoPackage(args.OtherGen)
	p.dropGoneLabels()
	l.notePlan(p)
	deleteRules(args.File, p.stale)
	d.reportStaleCopies()
	d.markStaleFiles()

	result := p.schemasAndLibraries(args.OtherGen)
	for _, t := range p.sourceTests {
		result.Gen, result.Imports = append(result.Gen, t.rule), append(result.Imports, nil)
	}
	if d.parent == nil {
		if update := l.planUpdate(d); update != nil {
			result.Gen, result.Imports = append(result.Gen, update), append(result.Imports, nil)
		}
	}
	// With no index, every library would seem to be gone.
	if d.ccDeps && d.config.IndexLibraries {
		for _, cc := range d.readCCRules(args.OtherGen) {
			l.ccRules, l.hasOwnBus = append(l.ccRules, cc), l.hasOwnBus || cc.hasBusHeader
			if d.config.IndexLazy {
				result.RelsToIndex = append(result.RelsToIndex, cc.directoriesToIndex()...)
			}
		}
	}
	return result
}

// notePlan keeps what other directories need to know of a plan.
func (l *rhoLanguage) notePlan(p *plan) {
	l.moves.note(p)
	before := p.sourceTestLabels()
	p.updated, p.sourceTestRules = true, p.sourceTestsAfter()
	after := p.sourceTestLabels()
	slices.Sort(before)
	slices.Sort(after)
	l.changedSourceTests = l.changedSourceTests || !slices.Equal(before, after)
}

// AfterResolvingDeps edits the rules that depend on other packages' sources or libraries, now that all are known.
func (l *rhoLanguage) AfterResolvingDeps(context.Context) {
	for _, cc := range l.ccRules {
		l.updateCCDeps(cc)
	}
	l.addBuses()
	l.remindOfRoot()
}

func (p *plan) schemasAndLibraries(others []*rule.Rule) (result language.GenerateResult) {
	if len(p.schemas) == 0 {
		return result
	}
	visibility, packageRule := p.chooseVisibility(others)
	if packageRule != nil {
		result.Gen, result.Imports = append(result.Gen, packageRule), append(result.Imports, nil)
	}
	for _, t := range slices.Concat(p.schemas, p.libraries) {
		if visibility != nil {
			t.rule.SetAttr("visibility", visibility)
		}
		needs := t.needs()
		result.Gen, result.Imports = append(result.Gen, t.rule), append(result.Imports, needs)
		if p.config.IndexLazy && t.kind == schemaKind {
			result.RelsToIndex = append(result.RelsToIndex, p.directoriesToIndex(needs.includes)...)
		}
	}
	return result
}

// chooseVisibility returns the visibility of new rules, which is nil if the
// package has a default. It also returns the rule that sets the default in a
// new file, where Gazelle's visibility extension would only on the next run.
func (d *directory) chooseVisibility(others []*rule.Rule) ([]string, *rule.Rule) {
	setsDefault := func(r *rule.Rule) bool { return r.Kind() == "package" && r.Attr("default_visibility") != nil }
	switch {
	case d.file != nil && d.file.HasDefaultVisibility() || slices.ContainsFunc(others, setsDefault):
		return nil, nil
	case d.visibility == nil:
		return []string{rule.CheckInternalVisibility(d.rel, "//visibility:public")}, nil
	case d.file != nil || len(others) > 0:
		// package() has to stand before the other rules, where we cannot put it.
		return d.visibility, nil
	}
	packageRule := rule.NewRule("package", "")
	packageRule.SetAttr("default_visibility", d.visibility)
	return nil, packageRule
}
