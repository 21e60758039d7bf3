package gazelle

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/pathtools"
	"github.com/bazelbuild/bazel-gazelle/resolve"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

const (
	stripAttr      = "strip_import_prefix"
	stripDirective = "rho_" + stripAttr
)

func (d *directory) setStripPrefix(value string) error {
	prefix := path.Clean("/" + value)
	if value != "" && !path.IsAbs(value) || !pathtools.HasPrefix(d.rel, prefix[1:]) {
		return errors.New("expected this directory or one above it, from the repository's root, such as /" + d.rel)
	}
	d.stripPrefix = prefix
	return nil
}

func (p *plan) planStripPrefix(schema *target) {
	switch {
	case p.stripPrefix == "" || schema.old != nil && isKept(schema.old, stripAttr):
		schema.preserve(stripAttr)
	case p.stripPrefix != "/":
		schema.rule.SetAttr(stripAttr, p.stripPrefix)
	}
	for _, s := range schema.sources {
		s.root = includeRoot(schema.rule, p.rel)
	}
}

// includeRoot returns the folder from which includes of a schema's files are written, which is "" for the repository's root.
func includeRoot(schema *rule.Rule, pkg string) string {
	prefix := schema.AttrString(stripAttr)
	if prefix != "" && !path.IsAbs(prefix) {
		prefix = path.Join(pkg, prefix)
	}
	return path.Clean("/" + prefix)[1:]
}

// strippedSpec indexes a file by its path below a strip_import_prefix.
func strippedSpec(path string) resolve.ImportSpec {
	return resolve.ImportSpec{Lang: stripDirective, Imp: path}
}

// noteFile indexes a file by its name alone, which serves only for advice.
func (l *rhoLanguage) noteFile(file string) {
	l.filesByName[path.Base(file)] = append(l.filesByName[path.Base(file)], file)
}

// adviseOnInclude returns what to do about an include that no schema provides, or "" if no file of this repository seems meant.
func (l *rhoLanguage) adviseOnInclude(c *config.Config, i include) string {
	written := path.Clean(i.written)
	namesakes := l.filesByName[path.Base(written)]
	var roots []string
	for folder := path.Dir(path.Dir(i.from)); folder != "." && folder != i.root && fs.ValidPath(written); folder = path.Dir(folder) {
		if _, err := os.Stat(filepath.Join(c.RepoRoot, folder, written)); err == nil {
			roots = append(roots, folder)
		}
	}
	for _, file := range namesakes {
		if root, ok := strings.CutSuffix(file, "/"+written); ok && root != i.root {
			roots = append(roots, root)
		}
	}
	strip := func(root string) string {
		return fmt.Sprintf("add \"# gazelle:%s /%s\" to %s", stripDirective, root, path.Join(root, c.DefaultBuildFileName()))
	}
	switch {
	case roots != nil && pathtools.HasPrefix(i.from, roots[0]):
		return fmt.Sprintf("for includes that start at %s, %s", roots[0], strip(roots[0]))
	case roots != nil:
		return fmt.Sprintf("include %q, or %s", path.Join(roots[0], written), strip(roots[0]))
	case len(namesakes) == 1 && namesakes[0] != i.from:
		return fmt.Sprintf("if it has moved, include %q", namesakes[0])
	}
	return ""
}
