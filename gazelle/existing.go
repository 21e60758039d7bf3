package gazelle

import (
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/rule"
	bzl "github.com/bazelbuild/buildtools/build"
)

// localName returns the name that a label gives to a file or rule of this package, or "".
func (d *directory) localName(label string) string {
	if name, ok := strings.CutPrefix(label, "//"+d.rel+":"); ok {
		return name
	}
	if strings.HasPrefix(label, "//") || strings.HasPrefix(label, "@") {
		return ""
	}
	return strings.TrimPrefix(label, ":")
}

// localNames returns the names of this package in a list attribute.
func (d *directory) localNames(r *rule.Rule, attr string) []string {
	var names []string
	for _, label := range r.AttrStrings(attr) {
		if name := d.localName(label); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// listedNames is localNames that also takes a glob, over the given files.
func (d *directory) listedNames(r *rule.Rule, attr string, files []string) []string {
	glob, ok := rule.ParseGlobExpr(r.Attr(attr))
	if !ok {
		return d.localNames(r, attr)
	}
	return slices.DeleteFunc(slices.Clone(files), func(name string) bool {
		matches := func(pattern string) bool {
			// The files are those of one directory, so "**" has only to match nothing.
			matched, _ := path.Match(strings.ReplaceAll(pattern, "**/", ""), name)
			return matched
		}
		return !slices.ContainsFunc(glob.Patterns, matches) || slices.ContainsFunc(glob.Excludes, matches)
	})
}

// isKept reports whether "# keep" is on the rule or on the attribute.
func isKept(r *rule.Rule, attr string) bool {
	comments := r.AttrComments(attr)
	return r.ShouldKeep() || comments != nil && rule.ShouldKeep(&bzl.CommentBlock{Comments: *comments})
}

// isPinned reports whether a list attribute is the user's to write: it is kept, or computed, as by a glob.
func isPinned(r *rule.Rule, attr string) bool {
	_, isList := r.Attr(attr).(*bzl.ListExpr)
	return isKept(r, attr) || r.Attr(attr) != nil && !isList
}

// keepsAny reports whether a list attribute is pinned or has an element with "# keep".
func keepsAny(r *rule.Rule, attr string) bool {
	list, isList := r.Attr(attr).(*bzl.ListExpr)
	return isPinned(r, attr) || isList && slices.ContainsFunc(list.List, rule.ShouldKeep)
}

// asWritten is an attribute's value that merges to what the BUILD file has.
type asWritten struct{ value bzl.Expr }

func (a asWritten) BzlExpr() bzl.Expr       { return a.value }
func (a asWritten) Merge(bzl.Expr) bzl.Expr { return a.value }

// preserve makes the merge leave an attribute of the adopted rule as it is.
func (t *target) preserve(attr string) {
	if t.old != nil && t.old.Attr(attr) != nil {
		t.rule.SetAttr(attr, asWritten{t.old.Attr(attr)})
	}
}
