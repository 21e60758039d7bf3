package gazelle

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/resolve"
	"github.com/bazelbuild/bazel-gazelle/rule"
	bzl "github.com/bazelbuild/buildtools/build"
)

const privateDeps = "implementation_deps"

var ccDepsAttrs = []string{"deps", privateDeps}

func (cc *ccRule) parseLabel(text string) label.Label {
	// Bazel reports a label that does not parse.
	parsed, _ := label.Parse(text)
	return plainLabel(cc.config, parsed, cc.rel)
}

// listedDeps gives the attribute that has each dependency, in any configuration.
func (cc *ccRule) listedDeps() map[label.Label]string {
	listed := map[label.Label]string{}
	for _, attr := range slices.Backward(ccDepsAttrs) {
		labels, _ := cc.evaluate(cc.ruleNamed(cc.name).Attr(attr))
		for _, text := range labels {
			listed[cc.parseLabel(text)] = attr
		}
	}
	return listed
}

// ccNeeds works out the dependencies of one rule.
type ccNeeds struct {
	*rhoLanguage
	*ccRule
	listed map[label.Label]string
	// used holds what provides an included header, and public those of them that the rule's own headers include.
	used, public map[label.Label]bool
	// formerly holds the libraries that are included, but are there no more.
	formerly map[label.Label]bool
}

// updateCCDeps edits a rule in place. Claiming its kind, as a merge would need, would take it from a C++ extension.
func (l *rhoLanguage) updateCCDeps(cc *ccRule) {
	r := cc.ruleNamed(cc.name)
	if r == nil {
		return
	}
	n := ccNeeds{l, cc, cc.listedDeps(), map[label.Label]bool{}, map[label.Label]bool{}, map[label.Label]bool{}}
	// A header that several targets have comes last, as another header may bring one of them.
	slices.SortStableFunc(cc.includes, func(a, b ccInclude) int {
		return max(len(runtimeHeaders[a.Path]), 1) - max(len(runtimeHeaders[b.Path]), 1)
	})
	for _, i := range cc.includes {
		n.use(i)
	}
	if isKept(r, "deps") {
		return
	}
	for _, attr := range ccDepsAttrs {
		removeElements(r, attr, func(text string) bool {
			dep := cc.parseLabel(text)
			return n.isUnused(dep) || attr == privateDeps && n.public[dep]
		})
	}
	left := cc.listedDeps()
	for _, dep := range slices.SortedFunc(maps.Keys(left), compareLabels) {
		if !n.used[dep] && n.isGone(dep) && !keepsAnyElement(r) {
			report(cc.config, "%s: %s depends on %s, which is gone; Gazelle edits no select or variable, so change it there", cc.file.Path, cc.name, dep)
		}
	}
	var missing []string
	for dep := range n.used {
		if left[dep] == "" {
			missing = append(missing, dep.Rel("", cc.rel).String())
		}
	}
	slices.Sort(missing)
	cc.addDeps(r, missing)
}

func keepsAnyElement(r *rule.Rule) bool {
	return slices.ContainsFunc(ccDepsAttrs, func(attr string) bool {
		return isKept(r, attr) || slices.ContainsFunc(plainLists(r.Attr(attr)), func(list *bzl.ListExpr) bool {
			return slices.ContainsFunc(list.List, rule.ShouldKeep)
		})
	})
}

func (n *ccNeeds) use(i ccInclude) {
	providers := n.findProviders(i)
	if len(providers) == 0 {
		return
	}
	listed := slices.DeleteFunc(slices.Clone(providers), func(dep label.Label) bool { return n.listed[dep] == "" && !n.used[dep] })
	if len(listed) == 0 {
		listed = providers[:1]
	}
	for _, dep := range listed {
		if dep != label.New("", n.rel, n.name) {
			n.used[dep], n.public[dep] = true, n.public[dep] || i.public
		}
		if path.Base(i.Path) == busHeader {
			n.busUsers[dep] = n.place(i)
		}
	}
}

func (cc *ccRule) place(i ccInclude) string {
	return fmt.Sprintf("%s:%d", filepath.Join(cc.config.RepoRoot, i.file), i.Line)
}

// findProviders returns the targets that would each do for an include, best first.
func (n *ccNeeds) findProviders(i ccInclude) []label.Label {
	if dep, ok := resolve.FindRuleWithOverride(n.config, resolve.ImportSpec{Lang: ccName, Imp: i.Path}, ccName); ok {
		return []label.Label{plainLabel(n.config, dep, "")}
	}
	spellings := []string{path.Join(path.Dir(i.file), i.Path), i.Path}
	for _, folder := range n.ruleNamed(n.name).AttrStrings("includes") {
		spellings = append(spellings, path.Join(n.rel, folder, i.Path))
	}
	for _, header := range spellings {
		if providers := n.providersOf(n.config, header); providers != nil {
			if n.hasOwnBus && slices.Equal(runtimeHeaders[header], busProviders) {
				// The header may be the repository's own, on which ours must not be forced.
				return slices.DeleteFunc(providers, func(dep label.Label) bool { return n.listed[dep] == "" })
			}
			return providers
		}
		if _, err := os.Stat(filepath.Join(n.config.RepoRoot, header)); err == nil {
			return nil
		}
	}
	return n.findLost(i)
}

// findLost deals with a generated header that no known library has, and names the line to change if it was one of ours.
func (n *ccNeeds) findLost(i ccInclude) []label.Label {
	old := libraryOf(i.Path)
	for dep := range n.listed {
		// It is in another module, or a macro declares it.
		if dep.Pkg == old.Pkg && dep.Name == old.Name && (dep.Repo != "" || !n.isMissing(dep)) {
			return []label.Label{dep}
		}
	}
	// Any dependency may be the one that has this header.
	n.complete = false
	isOurs := strings.HasSuffix(old.Name, cKind.suffix) || n.moves.removed[old] != nil || n.listed[old] != ""
	if !isOurs || !n.isMissing(old) {
		return nil
	}
	n.formerly[old] = true
	found := n.moves.successors(old)
	if len(found) == 0 {
		found = n.cLibrariesByName[old.Name]
	}
	var headers []string
	for _, library := range found {
		headers = append(headers, fmt.Sprintf("%q", path.Join(library.Pkg, library.Name, path.Base(i.Path))))
	}
	if len(found) == 0 {
		n.reportOnce(n.config, "%s: no rho_c_library generates %q; remove this #include, or if another module has it add \"# gazelle:resolve cc %s LABEL\"",
			n.place(i), i.Path, i.Path)
		return nil
	}
	n.reportOnce(n.config, "%s: the schema has moved; change #include %q to %s", n.place(i), i.Path, strings.Join(headers, " or "))
	if len(found) > 1 {
		return nil
	}
	return found
}

func (n *ccNeeds) isUnused(dep label.Label) bool {
	return !n.used[dep] && (n.complete && n.isOurs(dep) || n.isGone(dep))
}

// isOurs reports whether a target is a rho_c_library or part of the runtime.
func (n *ccNeeds) isOurs(dep label.Label) bool {
	if n.cLibraries[dep] != nil || n.foreignLibraries[label.New("", dep.Pkg, dep.Name)] == dep && dep.Repo != "" {
		return true
	}
	for header, providers := range runtimeHeaders {
		if slices.Contains(providers, label.New("", dep.Pkg, dep.Name)) && slices.Contains(runtimeProviders(n.config, header), dep) {
			// A bus of the repository's own passes the interface on, whether or not it includes it.
			return dep.Name != "event_bus_api"
		}
	}
	return false
}

// isGone reports whether a label names a rho_c_library that is there no more.
func (n *ccNeeds) isGone(dep label.Label) bool {
	movedWithItsName := false
	for used := range n.used {
		movedWithItsName = movedWithItsName || used.Name == dep.Name && n.cLibraries[used] != nil
	}
	wasOurs := strings.HasSuffix(dep.Name, cKind.suffix) || n.moves.removed[dep] != nil || n.formerly[dep] || movedWithItsName
	return wasOurs && dep.Repo == "" && n.isMissing(dep)
}

// isMissing reports whether this repository surely has no such target.
func (n *ccNeeds) isMissing(target label.Label) bool {
	d := n.directories[target.Pkg]
	if d == nil {
		_, err := os.Stat(filepath.Join(n.config.RepoRoot, target.Pkg))
		return errors.Is(err, fs.ErrNotExist)
	}
	return n.cLibraries[target] == nil && (d.file == nil || !slices.ContainsFunc(d.file.Rules, func(r *rule.Rule) bool {
		mayBeMacro := !slices.ContainsFunc([]string{"cc_", "go_", "rho_"}, func(family string) bool { return strings.HasPrefix(r.Kind(), family) })
		return r.Name() == target.Name || mayBeMacro && r.Name() != "" && strings.HasPrefix(target.Name, r.Name()+"_")
	}))
}

// plainLists returns the lists that an expression is the sum of, apart from its other terms.
func plainLists(e bzl.Expr) []*bzl.ListExpr {
	switch e := e.(type) {
	case *bzl.ListExpr:
		return []*bzl.ListExpr{e}
	case *bzl.BinaryExpr:
		if e.Op == "+" {
			return append(plainLists(e.X), plainLists(e.Y)...)
		}
	}
	return nil
}

// removeElements takes strings out of an attribute's plain lists, unless they are kept.
func removeElements(r *rule.Rule, attr string, unwanted func(string) bool) {
	if isKept(r, attr) {
		return
	}
	for _, list := range plainLists(r.Attr(attr)) {
		before := len(list.List)
		list.List = slices.DeleteFunc(list.List, func(element bzl.Expr) bool {
			text, isText := element.(*bzl.StringExpr)
			return isText && !rule.ShouldKeep(element) && unwanted(text.Value)
		})
		if before == 0 || len(list.List) > 0 {
			continue
		}
		if rest := withoutTerm(r.Attr(attr), list); rest != nil {
			r.SetAttr(attr, rest)
		} else {
			r.DelAttr(attr)
		}
	}
}

func withoutTerm(e, term bzl.Expr) bzl.Expr {
	if e == term {
		return nil
	}
	if sum, ok := e.(*bzl.BinaryExpr); ok {
		if sum.X, sum.Y = withoutTerm(sum.X, term), withoutTerm(sum.Y, term); sum.X == nil {
			return sum.Y
		} else if sum.Y == nil {
			return sum.X
		}
	}
	return e
}

func (cc *ccRule) addDeps(r *rule.Rule, labels []string) {
	if len(labels) == 0 {
		return
	}
	deps := r.Attr("deps")
	if _, known := cc.evaluate(deps); !known {
		// Bazel refuses a label that is listed twice.
		report(cc.config, "%s: %s needs %s, but Gazelle cannot tell what its deps hold; add what they lack, or mark them with \"# keep\"",
			cc.file.Path, cc.name, strings.Join(labels, " and "))
		return
	}
	added := rule.ExprFromValue(labels).(*bzl.ListExpr)
	switch lists := plainLists(deps); {
	case lists != nil:
		// At the front, no comment of the user's comes to stand above them. Formatting sorts the list.
		lists[0].List = append(added.List, lists[0].List...)
	case deps == nil || isIdent(deps, "None"):
		r.SetAttr("deps", added)
	default:
		r.SetAttr("deps", &bzl.BinaryExpr{X: added, Op: "+", Y: deps})
	}
}
