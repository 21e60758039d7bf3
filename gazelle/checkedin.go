package gazelle

import (
	"path"
	"slices"

	"github.com/bazelbuild/bazel-gazelle/walk"
)

// isOutputBesideGo reports whether a file has the name of one that another back end generates.
func isOutputBesideGo(name string) bool {
	return slices.ContainsFunc(backEnds, func(k *kind) bool { return k != goKind && slices.Contains(k.files, name) })
}

// passOverIfOnlyOutput keeps the other extensions out of a folder that holds
// nothing but checked-in output of a package above. A BUILD file there would
// put the folder beyond the reach of that package's rho_checked_in.
func (d *directory) passOverIfOnlyOutput() {
	onlyRho := []string{rhoName}
	if d.parent == nil {
		return
	}
	if d.parent.onlyOutput && slices.Equal(d.config.Langs, onlyRho) {
		d.config.Langs = d.parent.languages
	}
	if d.file == nil && (d.isNamedForCopies() && d.holdsOnlyOutput() || d.isNamespaceFolderOfOutput()) {
		d.onlyOutput, d.languages, d.config.Langs = true, d.config.Langs, onlyRho
	}
}

// isNamedForCopies reports whether a rho_checked_in of the enclosing package has this directory, or has left files in it.
func (d *directory) isNamedForCopies() bool {
	owner := d.parent
	for owner.file == nil && owner.parent != nil {
		owner = owner.parent
	}
	for _, r := range owner.existing(checkedInKind) {
		if path.Join(owner.rel, r.AttrString("directory")) == d.rel {
			return true
		}
	}
	return slices.ContainsFunc(owner.staleFiles, func(file string) bool { return path.Join(owner.rel, path.Dir(file)) == d.rel })
}

// isNamespaceFolderOfOutput needs no rho_checked_in, which a macro may hide.
func (d *directory) isNamespaceFolderOfOutput() bool {
	if d.parent.existing(goKind) == nil || !d.holdsOnlyOutput() {
		return false
	}
	owner, _ := d.findGoLibraryInParent()
	return owner != nil
}

func (d *directory) holdsOnlyOutput() bool {
	// The walk has reported a directory that it cannot read.
	listing, _ := walk.GetDirInfo(d.rel)
	return len(listing.RegularFiles) > 0 && !slices.ContainsFunc(listing.RegularFiles, func(name string) bool {
		_, isOutput := d.readGoFile(name)
		return !isOutput && !isOutputBesideGo(name)
	})
}
