package gazelle

import (
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/rule"
	"github.com/bazelbuild/bazel-gazelle/walk"
)

// planCopies gives each library of the languages in rho_checked_in a rule of that kind.
func (p *plan) planCopies() {
	if !p.managesCopies {
		return
	}
	for _, t := range p.libraries {
		folder := p.copyFolder(t)
		outOfReach := folder != "." && p.isPackage(folder)
		if slices.Contains(p.copied, t.kind) && !outOfReach {
			p.addCopy(t, ":"+t.rule.Name(), folder)
			continue
		}
		for _, r := range p.existing(checkedInKind) {
			unwanted := isNamedLikeCopy(r, t.kind) || outOfReach && path.Clean(r.AttrString("directory")) == folder
			if unwanted && p.localName(r.AttrString("library")) == t.rule.Name() && !p.adopted[r] && !r.ShouldKeep() {
				p.stale = append(p.stale, r)
			}
		}
	}
	p.planCopyForParent()
	// A later library may have adopted a rule by its name.
	p.stale = slices.DeleteFunc(p.stale, func(r *rule.Rule) bool { return p.adopted[r] })
	for _, r := range p.existing(checkedInKind) {
		if !p.adopted[r] && !isKept(r, "library") && !slices.Contains(p.stale, r) && p.isGone(r.AttrString("library")) {
			p.stale = append(p.stale, r)
		}
	}
}

func isNamedLikeCopy(r *rule.Rule, k *kind) bool {
	return strings.HasSuffix(r.Name(), "_"+k.language+checkedInKind.suffix)
}

// copyFolder returns where a new rule puts a library's copy. Go's is at its import path. Others
// get a folder of their own, as go build refuses a package with C files, and as the library's name is taken by its outputs.
func (d *directory) copyFolder(library *target) string {
	if library.kind != goKind {
		return library.stem + "_" + library.kind.language
	}
	if folder, ok := d.importFolder(library.rule); ok {
		return folder
	}
	return library.stem
}

// importFolder returns the folder that has a library's import path, if it is this one or below.
func (d *directory) importFolder(library *rule.Rule) (string, bool) {
	rest, ok := strings.CutPrefix(library.AttrString("importpath")+"/", d.importPath()+"/")
	return path.Clean(rest), ok
}

// isPackage reports whether a folder has a BUILD file, or is about to get one.
func (d *directory) isPackage(folder string) bool {
	// A folder that is not there is no package.
	listing, _ := walk.GetDirInfo(path.Join(d.rel, folder))
	return listing.File != nil || slices.ContainsFunc(listing.RegularFiles, func(name string) bool {
		clause, isOutput := d.readGoFile(path.Join(folder, name))
		return isSource(name) || clause != "" && !isOutput
	})
}

// planCopyForParent covers a namespace's folder that is a package, where the parent's rules cannot reach.
func (p *plan) planCopyForParent() {
	if p.parent == nil || !p.parent.managesCopies || !p.isPackage(".") {
		return
	}
	parent := p.parent.makeForecast()
	for _, t := range parent.libraries {
		if t.kind == goKind && slices.Contains(p.copied, goKind) && t.rule.AttrString("importpath") == p.importPath() {
			p.addCopy(t, label.New("", parent.rel, t.rule.Name()).String(), ".")
		}
	}
	if parent.adopted == nil {
		return // The parent's rules stay as they are.
	}
	for _, r := range p.existing(checkedInKind) {
		library := r.AttrString("library")
		isOurs := isNamedLikeCopy(r, goKind)
		if !p.adopted[r] && !isKept(r, "library") && strings.HasPrefix(library, "//"+parent.rel+":") && (isOurs || parent.isGone(library)) {
			p.stale = append(p.stale, r)
		}
	}
}

func (p *plan) addCopy(library *target, libraryLabel, folder string) {
	t := &target{kind: checkedInKind, stem: library.stem + "_" + library.kind.language}
	p.adopt(checkedInKind, []*target{t}, func(_ *target, r *rule.Rule) bool {
		written := r.AttrString("library")
		return written == libraryLabel || ":"+p.localName(written) == libraryLabel
	})
	t.rule.SetAttr("library", libraryLabel)
	if t.old != nil && !p.followsImportPath(t.old, library) {
		t.preserve("directory")
	} else if folder != "." {
		t.rule.SetAttr("directory", folder)
	}
	p.sourceTests = append(p.sourceTests, t)
}

// followsImportPath reports whether an existing rule puts its copy where the library's import path has been.
func (d *directory) followsImportPath(r *rule.Rule, library *target) bool {
	if library.kind != goKind || library.old == nil || isKept(r, "directory") || r.Attr("directory") != nil && r.AttrString("directory") == "" {
		return false
	}
	folder, ok := d.importFolder(library.old)
	return ok && folder == path.Clean(r.AttrString("directory"))
}

// hideCopy keeps a copy that Gazelle maintains from the Go extension, so that the rules are the same before and after it is written.
func (d *directory) hideCopy() {
	if !slices.Contains(d.copied, goKind) || !d.holdsCopy(".") {
		return
	}
	if owner, _ := d.makeForecast().findGoLibrary(); owner != nil {
		d.hideGoOutput()
	}
}
