package workspace

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"
)

// bazelPackage is the rules of ours in a BUILD file, as far as their attributes are written out.
type bazelPackage struct {
	folder        string
	schemas       []*schemaRule
	breakingTests []*build.Rule
}

// schemaRule is a rho_schema.
type schemaRule struct {
	from       *bazelPackage
	name       string
	srcs, deps []string
	// root is the folder from which others include its files.
	root string
}

// parseStarlark returns nil for a file that is missing or half typed.
func parseStarlark(path string) *build.File {
	if !isFile(path) {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	file, _ := build.Parse(path, data)
	return file
}

// packageOf returns the package that holds a folder, or nil.
func (s *survey) packageOf(folder string) *bazelPackage {
	found, known := s.packages[folder]
	if known {
		return found
	}
	repository := s.repositoryOf(folder)
	if repository == "" {
		return nil
	}
	if file := cmp.Or(parseStarlark(filepath.Join(folder, "BUILD.bazel")), parseStarlark(filepath.Join(folder, "BUILD"))); file != nil {
		found = s.readPackage(folder, file)
	} else if folder != repository {
		found = s.packageOf(filepath.Dir(folder))
	}
	s.packages[folder] = found
	return found
}

func (s *survey) readPackage(folder string, file *build.File) *bazelPackage {
	p := &bazelPackage{folder: folder, breakingTests: file.Rules("rho_breaking_test")}
	for _, rule := range file.Rules("rho_schema") {
		root := s.repositoryOf(folder)
		if prefix := rule.AttrString("strip_import_prefix"); strings.HasPrefix(prefix, "/") {
			root = filepath.Join(root, filepath.FromSlash(prefix))
		} else if prefix != "" {
			root = filepath.Join(folder, filepath.FromSlash(prefix))
		}
		p.schemas = append(p.schemas, &schemaRule{
			from: p, name: rule.Name(), root: root, srcs: s.filesOf(p, rule.Attr("srcs"), s.schemas), deps: rule.AttrStrings("deps"),
		})
	}
	return p
}

// filesOf works out a label, a list of them, a glob among known files, or a sum of those.
func (s *survey) filesOf(p *bazelPackage, value build.Expr, known []string) (files []string) {
	switch value := value.(type) {
	case *build.StringExpr:
		if folder, name := s.locate(p, value.Value); folder != "" {
			file := filepath.Join(folder, filepath.FromSlash(name))
			if _, isKnown := slices.BinarySearch(known, file); !isKnown && !exists(file) {
				file = cmp.Or(s.built(file), file)
			}
			files = append(files, Real(file))
		}
	case *build.ListExpr:
		for _, item := range value.List {
			files = append(files, s.filesOf(p, item, known)...)
		}
	case *build.BinaryExpr:
		files = append(s.filesOf(p, value.X, known), s.filesOf(p, value.Y, known)...)
	case *build.CallExpr:
		if call := build.NewRule(value); call.Kind() == "glob" && len(value.List) > 0 {
			wanted, excluded := globPattern(append(build.Strings(value.List[0]), call.AttrStrings("include")...)), globPattern(call.AttrStrings("exclude"))
			for _, file := range known {
				if name, inside := within(p.folder, file); inside && wanted.MatchString(name) && !excluded.MatchString(name) && !inSubpackage(p.folder, file) {
					files = append(files, file)
				}
			}
		}
	}
	return files
}

var globWildcards = strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`)

func globPattern(globs []string) *regexp.Regexp {
	for i, glob := range globs {
		globs[i] = globWildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(glob, "")))
	}
	return regexp.MustCompile("^(" + strings.Join(globs, "|") + ")$")
}

func inSubpackage(folder, file string) bool {
	for dir := filepath.Dir(file); len(dir) > len(folder); dir = filepath.Dir(dir) {
		if isFile(filepath.Join(dir, "BUILD.bazel")) || isFile(filepath.Join(dir, "BUILD")) {
			return true
		}
	}
	return false
}

// locate returns the folder of a label's package, or "" if its repository is not at hand.
func (s *survey) locate(from *bazelPackage, label string) (folder, name string) {
	repository, rest, isAbsolute := strings.Cut(label, "//")
	if !isAbsolute {
		return from.folder, strings.TrimPrefix(label, ":")
	}
	root := s.repositoryOf(from.folder)
	if repository = strings.TrimLeft(repository, "@"); repository != "" {
		if root = s.external(root, repository); root == "" {
			return "", ""
		}
	}
	folder, name, _ = strings.Cut(rest, ":")
	return filepath.Join(root, filepath.FromSlash(folder)), cmp.Or(name, path.Base(folder))
}

// schemasNamed leaves out the labels that name no rho_schema that can be read.
func (s *survey) schemasNamed(from *bazelPackage, labels []string) (rules []*schemaRule) {
	for _, label := range labels {
		folder, name := s.locate(from, label)
		if folder == "" {
			continue
		}
		if p := s.packageOf(folder); p != nil {
			if i := slices.IndexFunc(p.schemas, func(rule *schemaRule) bool { return rule.name == name }); i >= 0 {
				rules = append(rules, p.schemas[i])
			}
		}
	}
	return rules
}

// schemaOf returns the first rho_schema of a file's package that has it in srcs, or nil.
func (s *survey) schemaOf(file string) *schemaRule {
	if p := s.packageOf(filepath.Dir(file)); p != nil {
		for _, rule := range p.schemas {
			if slices.Contains(rule.srcs, file) {
				return rule
			}
		}
	}
	return nil
}
