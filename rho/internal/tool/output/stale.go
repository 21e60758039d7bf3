package output

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
)

// QuickSearch is a limit for Stale that keeps it cheap when the output folder is the root of a large tree.
const QuickSearch = 10_000

// Stale returns the files that an earlier run for the same target and folder
// generated, and that are not among those just written. It reads up to limit
// entries of folders, the nearest first, and follows no link.
func Stale(folder string, written []plan.Output, limit int) []string {
	s := search{root: folder, written: written, paths: map[string]bool{}}
	for _, file := range written {
		s.paths[file.Path] = true
		if name := path.Base(file.Path); !slices.Contains(s.names, name) {
			s.names = append(s.names, name)
		}
	}
	var stale []string
	for queue := []string{"."}; len(queue) > 0 && limit > 0; queue = queue[1:] {
		stale = append(stale, s.staleIn(queue[0])...)
		entries := list(s.abs(queue[0]), limit)
		limit -= len(entries)
		for _, entry := range entries {
			// No other name can be part of a namespace.
			if entry.IsDir() && naming.IsIdentifier(entry.Name()) {
				queue = append(queue, path.Join(queue[0], entry.Name()))
			}
		}
	}
	slices.Sort(stale)
	return stale
}

// list gives what it can, as a folder that cannot be read holds no output of ours.
func list(folder string, limit int) []fs.DirEntry {
	file, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer file.Close()
	entries, _ := file.ReadDir(limit)
	return entries
}

type search struct {
	root    string
	written []plan.Output
	// names are the target's file names, and paths the files that were written, from the root.
	names []string
	paths map[string]bool
	// bySize holds the written files, once it is needed.
	bySize map[int64][]fs.FileInfo
}

func (s *search) abs(rel string) string { return filepath.Join(s.root, filepath.FromSlash(rel)) }

func (s *search) staleIn(folder string) (stale []string) {
	ours := folder == "."
	for _, name := range s.names {
		rel := path.Join(folder, name)
		if s.paths[rel] {
			continue
		}
		info, err := os.Lstat(s.abs(rel))
		if err != nil || !info.Mode().IsRegular() || s.wasWritten(info) {
			continue
		}
		if content, err := os.ReadFile(s.abs(rel)); err == nil && isGenerated(content) {
			stale = append(stale, s.abs(rel))
			ours = ours || belongsIn(folder, content, s.written[0].Content)
		}
	}
	if !ours {
		return nil
	}
	return stale
}

// wasWritten finds a file that was written under another path: through a link, or in another case.
func (s *search) wasWritten(info fs.FileInfo) bool {
	if s.bySize == nil {
		s.bySize = map[int64][]fs.FileInfo{}
		for _, file := range s.written {
			if written, err := os.Stat(s.abs(file.Path)); err == nil {
				s.bySize[written.Size()] = append(s.bySize[written.Size()], written)
			}
		}
	}
	return slices.ContainsFunc(s.bySize[info.Size()], func(written fs.FileInfo) bool { return os.SameFile(written, info) })
}

// Remove removes a file that Stale found under folder, and the folders between them that it leaves empty.
func Remove(folder, path string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	parent := filepath.Dir(path)
	for parent != filepath.Clean(folder) && os.Remove(parent) == nil {
		parent = filepath.Dir(parent)
	}
	return nil
}
