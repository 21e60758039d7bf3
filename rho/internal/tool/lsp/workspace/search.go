package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/startup"
)

var repositoryMarkers = []string{"MODULE.bazel", "REPO.bazel", "WORKSPACE.bazel", "WORKSPACE"}

// bazelOutput matches what lies in an output base, whose name is a hash, or in a tree of built files.
var bazelOutput = startup.Regexp(`/[0-9a-f]{32}/external/|/execroot/[^/]+/bazel-out/`)

// IsBazelOutput reports whether Bazel fetched or generated a file, so that a change to it would not last.
func IsBazelOutput(path string) bool { return bazelOutput().MatchString(filepath.ToSlash(path)) }

// SearchPath returns the folders to try for a file's includes, after its own: those of the command, and then those of the rules.
func (w *Workspace) SearchPath(file string) []string {
	s := w.survey()
	if s.searchPaths[file] == nil {
		seen := map[string]bool{"": true}
		s.searchPaths[file] = slices.DeleteFunc(slices.Concat(w.IncludePath, s.bazelRoots(Real(file)), w.Folders, s.sharedRoots), func(folder string) bool {
			repeats := seen[folder]
			seen[folder] = true
			return repeats
		})
	}
	return s.searchPaths[file]
}

func (s *survey) bazelRoots(file string) (roots []string) {
	repository := s.repositoryOf(filepath.Dir(file))
	if repository == "" {
		return nil
	}
	rule := s.schemaOf(file)
	if rule != nil {
		roots = append(roots, rule.root)
	}
	roots = append(roots, repository)
	if rule != nil {
		for _, dep := range s.schemasNamed(rule.from, rule.deps) {
			roots = append(roots, dep.root)
		}
	}
	return append(roots, s.built(filepath.Dir(file)), s.built(repository))
}

// findSharedRoots lets an include be found before its dependency is declared, as Gazelle finds it.
func (s *survey) findSharedRoots() {
	for _, path := range s.schemas {
		if rule := s.schemaOf(path); rule != nil {
			s.sharedRoots = append(s.sharedRoots, rule.root)
		}
	}
	slices.Sort(s.sharedRoots)
	s.sharedRoots = slices.Compact(s.sharedRoots)
}

// built returns where Bazel writes the generated files of a folder in the source tree, or "" before any build.
func (s *survey) built(path string) string {
	repository := s.repositoryOf(path)
	relative, _ := within(repository, path)
	if bin := filepath.Join(repository, "bazel-bin"); repository != "" && exists(bin) {
		return Real(filepath.Join(bin, filepath.FromSlash(relative)))
	}
	return ""
}

// repositoryOf returns the root of the Bazel repository that holds a folder, or "".
func (s *survey) repositoryOf(folder string) string {
	root, known := s.repositories[folder]
	if known {
		return root
	}
	isRoot := slices.ContainsFunc(repositoryMarkers, func(name string) bool { return isFile(filepath.Join(folder, name)) })
	if parent := filepath.Dir(folder); isRoot {
		root = folder
	} else if parent != folder {
		root = s.repositoryOf(parent)
	}
	s.repositories[folder] = root
	return root
}

// external returns the root of the repository that another calls by a name, or "" if Bazel has not fetched it.
func (s *survey) external(from, name string) string {
	key := [2]string{from, name}
	if _, known := s.externals[key]; !known {
		s.externals[key] = findExternal(from, name)
	}
	return s.externals[key]
}

func findExternal(from, name string) string {
	if module := parseStarlark(filepath.Join(from, "MODULE.bazel")); module != nil {
		for _, dep := range module.Rules("bazel_dep") {
			if dep.AttrString("repo_name") == name {
				name = dep.AttrString("name")
			}
		}
		for _, override := range module.Rules("local_path_override") {
			if path := filepath.FromSlash(override.AttrString("path")); override.AttrString("module_name") == name {
				if !filepath.IsAbs(path) {
					path = filepath.Join(from, path)
				}
				return Real(path)
			}
		}
	}
	fetched := filepath.Dir(from)
	if !IsBazelOutput(from) {
		// The link leads to OUTPUT_BASE/execroot/_main/bazel-out.
		out, err := filepath.EvalSymlinks(filepath.Join(from, "bazel-out"))
		if err != nil {
			return ""
		}
		fetched = filepath.Join(out, "..", "..", "..", "external")
	}
	entries, _ := os.ReadDir(fetched)
	for _, entry := range entries {
		// A module's folder is NAME+, and an extension's ends in +NAME. Bazel 7 has "~" for "+".
		canonical := strings.ReplaceAll(entry.Name(), "~", "+")
		if canonical == name || canonical == name+"+" || strings.HasSuffix(canonical, "+"+name) {
			return Real(filepath.Join(fetched, entry.Name()))
		}
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
