// Package load finds and parses the files of a schema, and follows their includes.
package load

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
)

// MaxDepth is how many levels includes, types and services may each nest.
const MaxDepth = 64

const protobufAdvice = "this is protobuf, which a schema cannot read; declare its messages in a .rho file"

func isProtobuf(path string) bool { return strings.HasSuffix(path, ".proto") }

// File is a parsed file with its includes resolved.
type File struct {
	*syntax.File
	// Includes leaves out what was not found, and what would close a cycle.
	Includes []Include
	// Incomplete is set if this file or one that it reaches was not read in full,
	// so that a name which cannot be found may be no mistake of its own.
	Incomplete bool

	state visitState
	// height counts the files in the longest chain of includes that starts here.
	height int
}

// Include is an include line and the file that it names.
type Include struct {
	Header *syntax.Header
	File   *File
}

// Set reads the files of one run, each once.
type Set struct {
	// Parse makes a file's tree, which the set never changes. Replace it before anything is read.
	Parse func(path string, data []byte) *syntax.File

	files      fileSystem
	searchPath func(file string) []string
	report     *diag.Reporter

	parsed     map[string]*File
	used       []*File
	chain      []*File
	neighbours map[string][]*File
}

// NewSet reads from fsys, or from the operating system if that is nil.
// searchPath gives the folders to try for a file's includes, after its own.
func NewSet(fsys fs.FS, searchPath func(file string) []string, report *diag.Reporter) *Set {
	s := &Set{searchPath: searchPath, report: report, parsed: map[string]*File{}, neighbours: map[string][]*File{}}
	s.Parse = func(path string, data []byte) *syntax.File {
		tree, _ := syntax.Parse(path, data)
		return tree
	}
	if fsys == nil {
		s.files = hostFiles{seen: map[[2]int64][]hostFile{}}
	} else {
		s.files = virtualFiles{fsys}
	}
	return s
}

// Overlay makes the set read texts, such as an editor's buffers, in place of the files
// at their paths, which need not exist. Call it before anything is read.
func (s *Set) Overlay(texts map[string][]byte) {
	if len(texts) > 0 {
		s.files = newOverlay(s.files, texts)
	}
}

// Load reads files, the schemas under folders, and all that they include. The
// order of the result depends on neither the order of paths nor where the files are.
func (s *Set) Load(paths []string) []*File {
	for _, path := range slices.Sorted(slices.Values(paths)) {
		info, err := s.files.Stat(path)
		switch {
		case err != nil:
			s.report.Errorf(diag.WholeFile(path), "%v", cause(err))
		case !info.IsDir():
			s.use(s.parse(path, info))
		default:
			s.Walk(path, s.use)
		}
	}
	if len(s.used) == 0 && !s.report.Failed() {
		s.report.Errorf(diag.Span{}, "no .rho schema in %s", cmp.Or(strings.Join(paths, ", "), "an empty list of paths"))
	}
	slices.SortStableFunc(s.used, func(a, b *File) int {
		return cmp.Or(
			strings.Compare(filepath.Base(a.Source.Path), filepath.Base(b.Source.Path)),
			strings.Compare(a.Source.Text, b.Source.Text))
	})
	return s.used
}

// Walk parses each .rho file under a folder, and visits those that are not
// programs. It skips hidden folders and links to folders, and follows no include.
func (s *Set) Walk(folder string, visit func(*File)) {
	entries, err := s.files.ReadDir(folder)
	if err != nil {
		s.report.Errorf(diag.WholeFile(folder), "%v", cause(err))
	}
	for _, entry := range entries {
		path := s.files.join(folder, entry.Name())
		switch {
		case entry.IsDir() && !strings.HasPrefix(entry.Name(), "."):
			s.Walk(path, visit)
		case IsSchemaName(entry.Name()):
			if info, err := s.files.Stat(path); err != nil {
				s.report.Errorf(diag.WholeFile(path), "%v", cause(err))
			} else if info.Mode().IsRegular() {
				if file := s.parse(path, info); !file.IsProgram() {
					visit(file)
				} else {
					s.report.Report(file.NearMisses()...)
				}
			}
		}
	}
}

// parse reads a file once. Its mistakes are kept until it turns out to be used.
func (s *Set) parse(path string, info fs.FileInfo) *File {
	key := s.files.identify(path, info)
	if file := s.parsed[key]; file != nil {
		return file
	}
	data, err := read(s.files, path)
	tree := s.Parse(path, data)
	if err != nil {
		tree = unreadable(*tree, cause(err).Error())
	} else if len(tree.Mistakes) > 0 && isProtobuf(path) {
		tree = unreadable(syntax.File{Source: tree.Source}, protobufAdvice)
	}
	file := &File{File: tree}
	s.parsed[key] = file
	return file
}

// unreadable puts one mistake of the whole file in place of any others.
func unreadable(tree syntax.File, why string) *syntax.File {
	tree.Damaged = true
	tree.Mistakes = []diag.Finding{{Diagnostic: diag.Diagnostic{Span: diag.WholeFile(tree.Source.Path), Message: why}}}
	return &tree
}

// Read returns the file at a path, or nil if there is none. It follows no include.
func (s *Set) Read(path string) *File { return s.parseRegular(path) }

// Neighbours returns the schemas in a file's folder, used or not, for suggesting an include.
func (s *Set) Neighbours(file *File) []*File {
	return s.Within(s.files.folders(file.Source.Path)[0])
}

// Within returns the schemas directly in a folder, and none if it cannot be listed.
func (s *Set) Within(folder string) []*File {
	found, cached := s.neighbours[folder]
	if cached {
		return found
	}
	entries, _ := s.files.ReadDir(folder)
	for _, entry := range entries {
		if !IsSchemaName(entry.Name()) {
			continue
		}
		if neighbour := s.parseRegular(s.files.join(folder, entry.Name())); neighbour != nil && !neighbour.IsProgram() {
			found = append(found, neighbour)
		}
	}
	s.neighbours[folder] = found
	return found
}
