package gazelle

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/rule"
	"github.com/bazelbuild/bazel-gazelle/walk"
	bzl "github.com/bazelbuild/buildtools/build"
)

// A checked-in protocol.go is stale once the library that it copied is gone. It
// then looks like the command's output, which is ordinary Go. So the run that
// deletes the library names the copy's folder in a directive, for later runs.
const (
	staleCopyDirective = "rho_stale_copy"
	goOutput           = "protocol.go"
)

// findStaleCopies returns the folders, from this directory, that hold a stale copy of one of its libraries.
func (d *directory) findStaleCopies() []string {
	if d.file == nil || d.mode == disableMode {
		return nil
	}
	// holdsCopy is asked before anything else, as few packages have one and a plan reads every schema.
	marked := slices.DeleteFunc(d.marked(staleCopyDirective), func(folder string) bool { return !d.holdsCopy(folder) })
	copied := map[*rule.Rule][]string{}
	for _, library := range d.existing(goKind) {
		for _, folder := range d.copyFolders(library) {
			if d.holdsCopy(folder) {
				copied[library] = append(copied[library], folder)
			}
		}
	}
	if len(marked) == 0 && len(copied) == 0 {
		return nil
	}
	p := d.makeForecast()
	if p.mistakes != nil {
		return marked
	}
	stale := marked
	for library, folders := range copied {
		// An adopted library may move to another import path.
		if p.adopted[library] || slices.Contains(p.stale, library) && p.hasOnlyGoneSchemas(library) {
			stale = append(stale, folders...)
		}
	}
	slices.Sort(stale)
	return slices.DeleteFunc(slices.Compact(stale), p.generatesInto)
}

// marked returns the paths that the BUILD file's directives of a kind name.
func (d *directory) marked(key string) (paths []string) {
	for _, directive := range d.file.Directives {
		if directive.Key == key && filepath.IsLocal(directive.Value) {
			paths = append(paths, path.Clean(directive.Value))
		}
	}
	return paths
}

// copyFolders returns where a library's output may be checked in: at its import path, or where a rho_checked_in says.
func (d *directory) copyFolders(library *rule.Rule) (folders []string) {
	if folder, ok := d.importFolder(library); ok {
		folders = append(folders, folder)
	}
	for _, r := range d.existing(checkedInKind) {
		if d.localName(r.AttrString("library")) == library.Name() {
			folders = append(folders, path.Clean(r.AttrString("directory")))
		}
	}
	return folders
}

func (d *directory) holdsCopy(folder string) bool {
	_, isOutput := d.readGoFile(path.Join(folder, goOutput))
	return isOutput
}

// generatesInto reports whether some library that stays has its copy in a folder.
func (p *plan) generatesInto(folder string) bool {
	if folder == "." {
		if owner, _ := p.findGoLibrary(); owner != nil {
			return true
		}
	} else if listing, _ := walk.GetDirInfo(path.Join(p.rel, folder)); slices.ContainsFunc(listing.RegularFiles, isSource) ||
		p.goLibraryAt(path.Join(p.importPath(), folder)) != "" {
		return true
	}
	return slices.ContainsFunc(p.existing(checkedInKind), func(r *rule.Rule) bool {
		name := p.localName(r.AttrString("library"))
		library := p.ruleNamed(name)
		stays := p.names[name] || library != nil && !slices.Contains(p.stale, library)
		return stays && path.Clean(r.AttrString("directory")) == folder
	})
}

// hideStaleCopy keeps a stale copy in this directory from the Go extension.
func (d *directory) hideStaleCopy() {
	for owner := d; owner != nil; owner = owner.parent {
		if slices.ContainsFunc(owner.staleCopies, func(folder string) bool { return path.Join(owner.rel, folder) == path.Clean(d.rel) }) ||
			slices.ContainsFunc(owner.staleFiles, func(file string) bool { return path.Join(owner.rel, file) == path.Join(d.rel, goOutput) }) {
			d.hideGoOutput()
		}
	}
}

// hideGoOutput gives protocol.go a name that is not Go's in the listing that the walk
// is about to hand out, since a rule that one extension has made cannot be withdrawn by another.
func (d *directory) hideGoOutput() {
	listing, _ := walk.GetDirInfo(d.rel)
	if i := slices.Index(listing.RegularFiles, goOutput); i >= 0 {
		listing.RegularFiles[i] = "." + goOutput + ".hidden"
	}
}

// reportStaleCopies also makes the BUILD file's directives name them, and no others.
func (d *directory) reportStaleCopies() {
	if d.file == nil || d.mode == disableMode {
		return
	}
	for _, folder := range d.staleCopies {
		report(d.config, "%s: this is a stale copy of a library whose schema is gone; delete it and any rho_checked_in for it, "+
			"or to build it as ordinary Go, remove %q from %s",
			d.abs(path.Join(folder, goOutput)), directiveLine(staleCopyDirective, folder), d.file.Path)
	}
	d.mark(staleCopyDirective, d.staleCopies)
}

func directiveLine(key, value string) string { return "# gazelle:" + key + " " + value }

// mark gives the BUILD file one directive of a kind for each path, and no others.
func (d *directory) mark(key string, paths []string) {
	marked := d.marked(key)
	for _, each := range paths {
		if !slices.Contains(marked, each) {
			line := []bzl.Comment{{Token: directiveLine(key, each)}}
			d.file.File.Stmt = append(d.file.File.Stmt, &bzl.CommentBlock{Comments: bzl.Comments{After: line}})
		}
	}
	for _, each := range marked {
		if !slices.Contains(paths, each) {
			removeComment(d.file, directiveLine(key, each))
		}
	}
}

func removeComment(f *rule.File, text string) {
	f.Sync()
	isIt := func(c bzl.Comment) bool { return strings.TrimSpace(c.Token) == text }
	f.File.Stmt = slices.DeleteFunc(f.File.Stmt, func(statement bzl.Expr) bool {
		comments := statement.Comment()
		comments.Before, comments.After = slices.DeleteFunc(comments.Before, isIt), slices.DeleteFunc(comments.After, isIt)
		_, isBlock := statement.(*bzl.CommentBlock)
		return isBlock && len(comments.Before)+len(comments.After) == 0
	})
	// Rules and loads know their statements by position.
	rescanned := rule.ScanAST(f.Pkg, f.File)
	f.Rules, f.Loads = rescanned.Rules, rescanned.Loads
}
