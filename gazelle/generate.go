package gazelle

import (
	"slices"

	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

func (*rhoLanguage) GenerateRules(args language.GenerateArgs) language.GenerateResult {
	d := directoryOf(args.Config)
	p := d.makePlan(args.RegularFiles, args.GenFiles)
	for _, mistake := range p.mistakes {
		report(d.config, "%v", mistake)
	}
	p.joinGoPackage(args.OtherGen)
	p.dropGoneLabels()
	deleteRules(args.File, p.stale)
	d.reportStaleCopies()

	var result language.GenerateResult
	if len(p.schemas) == 0 {
		return result
	}
	visibility, packageRule := d.chooseVisibility(args.OtherGen)
	if packageRule != nil {
		result.Gen, result.Imports = append(result.Gen, packageRule), append(result.Imports, nil)
	}
	for _, t := range slices.Concat(p.schemas, p.libraries) {
		if visibility != nil {
			t.rule.SetAttr("visibility", visibility)
		}
		needs := t.needs()
		result.Gen, result.Imports = append(result.Gen, t.rule), append(result.Imports, needs)
		if d.config.IndexLazy && t.kind == schemaKind {
			result.RelsToIndex = append(result.RelsToIndex, d.directoriesToIndex(needs.includes)...)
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
