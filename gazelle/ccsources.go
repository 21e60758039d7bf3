package gazelle

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/rule"
	bzl "github.com/bazelbuild/buildtools/build"

	"github.com/rules-rho/rules_rho/gazelle/internal/cinclude"
)

var ccKinds = []*kind{{rule: "cc_library"}, {rule: "cc_binary"}, {rule: "cc_test"}}

// ccRule is what the sources of a hand-written C or C++ rule include.
type ccRule struct {
	*directory
	name     string
	includes []ccInclude
	// complete is set if it has sources, and all that they include is known. Only then can a dependency be called unused.
	complete bool
	// hasBusHeader is set if it has a copy of the bus's interface.
	hasBusHeader bool
}

// ccInclude is an #include of what may be a generated or runtime header.
type ccInclude struct {
	cinclude.Include
	// file is the path within the repository.
	file string
	// public is set if the file is a header that the rule exports.
	public bool
}

// readCCRules leaves out the rules that another extension writes, which asks CrossResolve.
func (d *directory) readCCRules(others []*rule.Rule) (rules []*ccRule) {
	for _, k := range ccKinds {
		for _, r := range d.existing(k) {
			if r.Name() != "" && !slices.ContainsFunc(others, func(other *rule.Rule) bool { return other.Name() == r.Name() }) {
				rules = append(rules, d.readCCRule(r))
			}
		}
	}
	return rules
}

func (d *directory) readCCRule(r *rule.Rule) *ccRule {
	cc := &ccRule{directory: d, name: r.Name(), complete: true}
	seen := map[string]bool{}
	for _, attr := range []string{"hdrs", "textual_hdrs", "srcs"} {
		cc.readFiles(r.Attr(attr), attr != "srcs", seen)
	}
	cc.complete = cc.complete && len(seen) > 0
	return cc
}

func (cc *ccRule) readFiles(list bzl.Expr, public bool, seen map[string]bool) {
	names, complete := cc.evaluate(list)
	cc.complete = cc.complete && complete
	for _, name := range names {
		source, err := label.Parse(name)
		if local := cc.localName(name); local != "" {
			source, err = label.New("", cc.rel, local), nil
		}
		file := path.Join(source.Pkg, source.Name)
		if err != nil || source.Repo != "" {
			cc.complete = false
		} else if !seen[file] {
			seen[file] = true
			if group := cc.ruleNamed(cc.localName(name)); group != nil && group.Kind() == "filegroup" {
				cc.readFiles(group.Attr("srcs"), public, seen)
			} else {
				cc.readFile(file, public)
			}
		}
	}
}

var compiledExtensions = []string{".a", ".dll", ".dylib", ".lib", ".lo", ".o", ".obj", ".so"}

func (cc *ccRule) readFile(file string, public bool) {
	if slices.Contains(compiledExtensions, path.Ext(file)) {
		return
	}
	cc.hasBusHeader = cc.hasBusHeader || strings.HasSuffix("/"+file, "/"+busInterface)
	text, err := os.ReadFile(filepath.Join(cc.config.RepoRoot, file))
	if err != nil {
		// It is generated, or else Bazel reports it.
		cc.complete = false
	}
	for _, i := range cinclude.Scan(text) {
		if i.Path == "" {
			cc.complete = false
		} else if i.Path = path.Clean(i.Path); runtimeHeaders[i.Path] != nil || isGeneratedHeader(i.Path) {
			cc.includes = append(cc.includes, ccInclude{i, file, public})
		}
	}
}

// directoriesToIndex returns where lazy indexing has to look for the libraries that the rule has or needs.
func (cc *ccRule) directoriesToIndex() (rels []string) {
	for _, i := range cc.includes {
		if rel := libraryOf(i.Path).Pkg; isGeneratedHeader(i.Path) && fs.ValidPath(rel) {
			rels = append(rels, rel)
		}
	}
	for dep := range cc.listedDeps() {
		if dep.Repo == "" && strings.HasSuffix(dep.Name, cKind.suffix) {
			rels = append(rels, dep.Pkg)
		}
	}
	return rels
}
