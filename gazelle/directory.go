package gazelle

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/rule"

	"github.com/rules-rho/rules_rho/rho/schema/header"
)

// directory is the extension's part of the configuration of one directory.
type directory struct {
	settings
	config *config.Config
	parent *directory
	rel    string
	// file is nil if there is no BUILD file yet.
	file *rule.File

	// forecast is the plan that subdirectories consult, as their turn comes first.
	forecast *plan
	// staleCopies are the folders, from this one, whose protocol.go has outlived its library here.
	staleCopies []string
	// staleFiles are the copies and baselines, from this directory, that have outlived their rules.
	staleFiles []string
	// updated is set if this run writes the BUILD file, which then has these rho_checked_in and rho_breaking_test rules.
	updated         bool
	sourceTestRules []*rule.Rule
	// goPackages holds the package clauses of hand-written Go, by import path.
	goPackages map[string]string
	// onlyOutput is set if other extensions are kept out, and languages is then the filter that was replaced.
	onlyOutput bool
	languages  []string
}

func directoryOf(c *config.Config) *directory {
	d, _ := c.Exts[rhoName].(*directory)
	return d
}

// existing returns the rules of a kind that the BUILD file has.
func (d *directory) existing(k *kind) []*rule.Rule {
	if d.file == nil {
		return nil
	}
	var rules []*rule.Rule
	for _, r := range d.file.Rules {
		if k.matches(d.config, r) {
			rules = append(rules, r)
		}
	}
	return rules
}

// ruleNamed returns the BUILD file's rule of that name, whatever its kind, or nil.
func (d *directory) ruleNamed(name string) *rule.Rule {
	if d.file == nil || name == "" {
		return nil
	}
	return firstRule(d.file.Rules, func(r *rule.Rule) bool { return r.Name() == name })
}

func firstRule(rules []*rule.Rule, test func(*rule.Rule) bool) *rule.Rule {
	if i := slices.IndexFunc(rules, test); i >= 0 {
		return rules[i]
	}
	return nil
}

func (d *directory) abs(name string) string {
	return filepath.Join(d.config.RepoRoot, d.rel, name)
}

// source is a .rho file.
type source struct {
	header.Header
	// name is the path within the package, and path that within the repository.
	name, path string
	// root is the folder that its strip_import_prefix names, or "".
	root string
	// siblings are the files of the same package that it includes.
	siblings []*source
	// joined is the namespace that the file is compiled in, which it may not declare.
	joined string
	// needed is set for every file but the programs that no schema includes.
	needed bool
}

// isSource leaves out hidden files, which editors and file systems make for themselves.
func isSource(name string) bool {
	return strings.HasSuffix(name, ".rho") && !strings.HasPrefix(path.Base(name), ".")
}

// readSources parses the .rho files among names, and returns the mistakes of those that do not parse.
func (d *directory) readSources(names []string) (sources []*source, mistakes []error) {
	byPath := map[string]*source{}
	for _, name := range names {
		if !isSource(name) {
			continue
		}
		h, err := header.Read(d.abs(name))
		if err != nil {
			mistakes = append(mistakes, err)
		}
		s := &source{Header: h, name: name, path: path.Join(d.rel, name), root: strings.TrimPrefix(d.stripPrefix, "/")}
		sources = append(sources, s)
		byPath[s.path] = s
	}
	for _, s := range sources {
		for _, written := range s.Includes {
			for _, candidate := range (include{s.path, s.root, written}).candidates() {
				if sibling := byPath[candidate]; sibling != nil {
					s.siblings = append(s.siblings, sibling)
					break
				}
			}
		}
	}
	return sources, mistakes
}

// include is an include line of the file at the path from, whose own includes start at the folder root.
type include struct{ from, root, written string }

// candidates returns the paths that the compiler tries: beside the file, from its root, then from a repository's.
func (i include) candidates() []string {
	return slices.Compact([]string{path.Join(path.Dir(i.from), i.written), path.Join(i.root, i.written), path.Clean(i.written)})
}
