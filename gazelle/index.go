package gazelle

import (
	"io/fs"
	"path"
	"slices"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/pathtools"
	"github.com/bazelbuild/bazel-gazelle/resolve"
	"github.com/bazelbuild/bazel-gazelle/rule"
	"github.com/bazelbuild/bazel-gazelle/walk"
)

// A schema is indexed by its files, and a library by its schemas' labels, so
// the two need not be in one package, or one repository.
func fileSpec(path string) resolve.ImportSpec { return resolve.ImportSpec{Lang: rhoName, Imp: path} }

func librarySpec(k *kind, schema label.Label) resolve.ImportSpec {
	return resolve.ImportSpec{Lang: k.rule, Imp: schema.Repo + "//" + schema.Pkg + ":" + schema.Name}
}

// Imports is given rules under their unmapped kind.
func (l *rhoLanguage) Imports(c *config.Config, r *rule.Rule, f *rule.File) []resolve.ImportSpec {
	var specs []resolve.ImportSpec
	if r.Kind() == schemaKind.rule {
		for _, file := range directoryOf(c).providedFiles(r) {
			file = path.Join(f.Pkg, file)
			specs = append(specs, fileSpec(file))
			if root := includeRoot(r, f.Pkg); root != "" {
				specs = append(specs, strippedSpec(pathtools.TrimPrefix(file, root)))
			}
			l.noteFile(file)
		}
	}
	if r.Kind() == cKind.rule {
		library := label.New("", f.Pkg, r.Name())
		l.cLibraries[library] = &cLibrary{directoryOf(c), f}
		l.cLibrariesByName[r.Name()] = append(l.cLibrariesByName[r.Name()], library)
	}
	for _, k := range libraryKinds {
		if r.Kind() == k.rule {
			specs = librarySpecs(c, k, r, f)
		}
	}
	if r.Kind() == goKind.rule {
		l.importPaths[label.New(c.RepoName, f.Pkg, r.Name())] = r.AttrString("importpath")
		specs = append(specs, resolve.ImportSpec{Lang: goName, Imp: r.AttrString("importpath")})
	}
	return specs
}

func librarySpecs(c *config.Config, k *kind, r *rule.Rule, f *rule.File) []resolve.ImportSpec {
	var specs []resolve.ImportSpec
	for _, written := range r.AttrStrings("schemas") {
		// Bazel reports a label that does not parse.
		if schema, err := label.Parse(written); err == nil {
			schema = schema.Abs(c.RepoName, f.Pkg)
			if schema.Repo == "" {
				schema.Repo = c.RepoName
			}
			specs = append(specs, librarySpec(k, schema))
		}
	}
	return specs
}

// providedFiles returns a schema's files in this package, with a generating rule's outputs in place of its name.
func (d *directory) providedFiles(schema *rule.Rule) []string {
	var listing walk.DirInfo
	if isPinned(schema, "srcs") {
		listing, _ = walk.GetDirInfo(d.rel)
	}
	var files []string
	for _, name := range d.listedNames(schema, "srcs", listing.RegularFiles) {
		if isSource(name) {
			files = append(files, name)
		} else if generator := d.ruleNamed(name); generator != nil {
			files = append(append(files, generator.AttrStrings("outs")...), generator.AttrString("out"))
		}
	}
	return slices.DeleteFunc(files, func(name string) bool { return !isSource(name) })
}

// CrossResolve answers Go's imports of generated packages, and C's of headers.
// The index shows an extension only its own rules, and asks here if it has none.
func (l *rhoLanguage) CrossResolve(c *config.Config, ix *resolve.RuleIndex, spec resolve.ImportSpec, lang string) []resolve.FindResult {
	if spec.Lang == ccName {
		return l.resolveHeader(c, spec.Imp)
	}
	if lang != goName || spec.Lang != goName {
		return nil
	}
	found := findRules(ix, spec, rhoName)
	if d := directoryOf(c); len(found) == 0 && (d.ccDeps || d.managesSourceTests()) {
		return l.resolveMovedImport(d, ix, spec.Imp)
	}
	return found
}

// findRules avoids FindRulesByImportWithConfig, which would call CrossResolve again.
func findRules(ix *resolve.RuleIndex, spec resolve.ImportSpec, owner string) []resolve.FindResult {
	return ix.FindRulesByImport(spec, owner)
}

// directoriesToIndex returns where lazy indexing has to look for what provides the includes.
func (d *directory) directoriesToIndex(includes []include) []string {
	var rels []string
	for _, i := range includes {
		for _, candidate := range i.candidates() {
			rel := path.Dir(candidate)
			if schema, ok := override(d.config, schemaKind, candidate); ok && schema.Repo == d.config.RepoName {
				rel = path.Clean(schema.Pkg)
			}
			if fs.ValidPath(rel) {
				rels = append(append(rels, rel), namespaceFolders(rel)...)
			}
		}
	}
	return rels
}

// namespaceFolders returns the subdirectories whose Go may embed a library of
// the directory rel, which need not exist.
func namespaceFolders(rel string) []string {
	listing, _ := walk.GetDirInfo(rel)
	if listing.File == nil {
		return nil
	}
	var folders []string
	for _, r := range listing.File.Rules {
		if folder := path.Base(r.AttrString("importpath")); slices.Contains(listing.Subdirs, folder) {
			folders = append(folders, path.Join(rel, folder))
		}
	}
	return folders
}
