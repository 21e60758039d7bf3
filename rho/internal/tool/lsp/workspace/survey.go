package workspace

import (
	"cmp"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/front/load"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
)

// MaxEntries is how many files and folders a survey looks at.
const MaxEntries = 1_000_000

// File is a schema, or a program, in the workspace or reached from it.
type File struct {
	Path string
	Tree *syntax.File
	// includes holds the files that it names, and mates the other srcs of its rho_schema.
	includes, mates []string
}

// listing holds the .rho and .json files under the folders, each in order.
type listing struct {
	entries              int
	schemas, descriptors []string
}

// survey is what those files, and the BUILD files around them, have in them.
type survey struct {
	*listing
	files map[string]*File
	// sharedRoots holds the folders from which any file may include, once a dependency is declared.
	sharedRoots []string

	// These keep answers, by the path that was asked about.
	realPaths    map[string]string
	repositories map[string]string
	packages     map[string]*bazelPackage
	externals    map[[2]string]string
	searchPaths  map[string][]string
}

// IsWhole reports whether the folders have no more than MaxEntries, so that every file is known.
func (w *Workspace) IsWhole() bool { return w.survey().entries <= MaxEntries }

func (w *Workspace) survey() *survey {
	if w.disk != nil {
		return w.disk
	}
	s := &survey{
		files: map[string]*File{}, realPaths: map[string]string{}, repositories: map[string]string{},
		packages: map[string]*bazelPackage{}, externals: map[[2]string]string{}, searchPaths: map[string][]string{},
	}
	w.disk = s
	if s.listing = w.listing; s.listing == nil {
		s.listing = &listing{}
		s.list(w.Folders, w.IncludePath, slices.Sorted(maps.Keys(w.unsaved)))
		w.listing = s.listing
	}
	s.findSharedRoots()
	set := w.newSet()
	for _, path := range s.schemas {
		w.read(set, path)
	}
	return s
}

// list walks the repository of each folder, and else the folder. Of a buffer that is in neither, it lists only the neighbours.
func (s *survey) list(folders, includePath, open []string) {
	roots := slices.Clone(includePath)
	for _, folder := range folders {
		roots = append(roots, cmp.Or(s.repositoryOf(folder), folder))
	}
	for _, path := range open {
		if repository := s.repositoryOf(filepath.Dir(path)); repository != "" && !IsBazelOutput(path) {
			roots = append(roots, repository)
		}
	}
	slices.Sort(roots)
	walked := map[string]bool{}
	for _, root := range roots {
		s.walk(root, true, walked)
	}
	for _, path := range open {
		s.walk(filepath.Dir(path), false, walked)
	}
	slices.Sort(s.descriptors)
	s.schemas = slices.Compact(slices.Sorted(slices.Values(append(s.schemas, open...))))
}

func (s *listing) walk(root string, deep bool, walked map[string]bool) {
	// What cannot be listed has no schemas to offer, and a compile that needs one says why.
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if s.entries++; s.entries > MaxEntries {
			return fs.SkipAll
		}
		switch {
		case err != nil:
			return fs.SkipDir
		case entry.IsDir():
			if walked[path] || path != root && (!deep || strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules") {
				return fs.SkipDir
			}
			walked[path] = true
		case strings.HasSuffix(path, ".json"):
			s.descriptors = append(s.descriptors, path)
		case load.IsSchemaName(entry.Name()) && entry.Type().IsRegular():
			s.schemas = append(s.schemas, path)
		case load.IsSchemaName(entry.Name()):
			s.schemas = append(s.schemas, Real(path))
		}
		return nil
	})
}

// read adds a file, and all that it needs. It returns false if there is none.
func (w *Workspace) read(set *load.Set, path string) bool {
	s := w.disk
	if s.files[path] != nil {
		return true
	}
	loaded := set.Read(path)
	if loaded == nil {
		return false
	}
	file := &File{Path: path, Tree: loaded.File}
	s.files[path] = file
	for _, header := range loaded.Headers("include") {
		if header.Name.Text == "" {
			continue
		}
		if found := set.Find(path, header.Name); found != nil {
			if target := Real(found.Source.Path); w.read(set, target) {
				file.includes = append(file.includes, target)
			}
		}
	}
	if rule := s.schemaOf(path); rule != nil {
		for _, mate := range rule.srcs {
			if mate != path && w.read(set, mate) {
				file.mates = append(file.mates, mate)
			}
		}
	}
	return true
}
