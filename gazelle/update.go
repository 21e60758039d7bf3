package gazelle

import (
	"log"
	"slices"

	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/rule"
	"github.com/bazelbuild/bazel-gazelle/walk"
)

func (d *directory) root() *directory {
	for d.parent != nil {
		d = d.parent
	}
	return d
}

// updateRule returns the root's rho_update, or nil.
func (d *directory) updateRule() *rule.Rule {
	return firstRule(d.existing(updateKind), func(*rule.Rule) bool { return true })
}

func (d *directory) updateName() string {
	if r := d.updateRule(); r != nil {
		return r.Name()
	}
	return updateKind.rule
}

// sourceTestLabels returns the package's rho_checked_in and rho_breaking_test rules.
func (d *directory) sourceTestLabels() (labels []string) {
	rules := d.sourceTestRules
	if !d.updated {
		rules = d.existingSourceTests()
	}
	for _, r := range rules {
		if r.Name() != "" {
			labels = append(labels, label.New("", d.rel, r.Name()).Rel("", "").String())
		}
	}
	return labels
}

// planUpdate returns the rho_update that lists every copy and baseline, or nil. The root's turn comes last, so all are known.
func (l *rhoLanguage) planUpdate(root *directory) *rule.Rule {
	t := &target{old: root.updateRule(), rule: rule.NewRule(updateKind.rule, root.updateName())}
	if t.old == nil && !l.wantsUpdate || t.old != nil && isPinned(t.old, "targets") {
		return nil
	}
	if holder := root.ruleNamed(t.rule.Name()); holder != t.old {
		report(root.config, "%s: the name %s is taken by a rule of kind %s; rename it, or declare a %[2]s of another name",
			root.file.Path, updateKind.rule, holder.Kind())
		return nil
	}
	var labels []string
	for _, d := range l.directories {
		labels = append(labels, d.sourceTestLabels()...)
	}
	if t.old != nil {
		labels = append(labels, slices.DeleteFunc(t.old.AttrStrings("targets"), func(text string) bool { return !l.isUnvisitedRule(text) })...)
	}
	if len(labels) > 0 {
		slices.Sort(labels)
		t.rule.SetAttr("targets", labels)
	}
	return t.rule
}

// isUnvisitedRule reports whether a label names a rule in a package that this run has passed by.
func (l *rhoLanguage) isUnvisitedRule(text string) bool {
	target, err := label.Parse(text)
	if err != nil || l.directories[target.Pkg] != nil {
		return false
	}
	// A package that is gone has no file.
	listing, _ := walk.GetDirInfo(target.Pkg)
	return listing.File != nil && slices.ContainsFunc(listing.File.Rules, func(r *rule.Rule) bool { return r.Name() == target.Name })
}

// remindOfRoot speaks up after a run that has added or removed such rules, but was not allowed to touch the root.
func (l *rhoLanguage) remindOfRoot() {
	if root := l.directories[""]; l.changedSourceTests && !root.updated {
		log.Printf("//:%s is now out of date; run Gazelle on the root too", root.updateName())
	}
}
