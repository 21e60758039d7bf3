package compat

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// Old is an earlier schema.
type Old struct {
	// Path is where it came from.
	Path string
	*descriptor.Descriptor
	// files is empty if it was read from a descriptor.
	files []*schema.File
}

// ReadOld reads baselines. Each descriptor is one. The .rho files and folders are together one more, or with apart one each.
func ReadOld(loader schema.Loader, paths []string, apart bool) (baselines []Old, err error) {
	var sources [][]string
	for _, path := range paths {
		switch {
		case isDescriptor(path):
			d, err := descriptor.ReadFile(path)
			if err != nil {
				return nil, err
			}
			baselines = append(baselines, Old{Path: path, Descriptor: d})
		case apart || sources == nil:
			sources = append(sources, []string{path})
		default:
			sources[0] = append(sources[0], path)
		}
	}
	for _, paths := range sources {
		s, err := loader.Load(paths...)
		if err != nil {
			return nil, err
		}
		baselines = append(baselines, Old{paths[0], descriptor.Of(s), s.Files})
	}
	return baselines, nil
}

// Unseen warns of each file that the old schema includes and the current one
// reads too. Its earlier text is gone, so no check can see a change to it.
func (o Old) Unseen(current *schema.Schema) diag.List {
	read := map[string]bool{}
	for _, file := range current.Files {
		read[realPath(file.Path)] = true
	}
	shared := map[*schema.File]bool{}
	for _, file := range o.files {
		shared[file] = read[realPath(file.Path)]
	}
	var report diag.Reporter
	for _, file := range o.files {
		for _, include := range file.Includes {
			if shared[include.File] {
				delete(shared, include.File)
				report.Warnf(include.Span, "the old and the new schema both read %s, so a change to it cannot be seen; "+
					`compare with a descriptor, which "rho protocol describe --json" writes from the old files`, include.File.Path)
			}
		}
	}
	return report.List()
}

// realPath is the same for all the paths of a file.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return path
}

// isDescriptor goes by a file's name, or else by how it begins. A pipe cannot be read twice, and is taken for one.
func isDescriptor(path string) bool {
	switch info, err := os.Stat(path); {
	case err != nil || info.IsDir() || strings.HasSuffix(path, ".rho"):
		return false
	case strings.HasSuffix(path, ".json") || !info.Mode().IsRegular():
		return true
	}
	text, _ := os.ReadFile(path)
	text = bytes.TrimLeft(text, "\uFEFF \t\r\n")
	// An empty file would pass as a schema that promises nothing.
	return len(text) == 0 || text[0] == '{'
}

// CheckFile is Check against the descriptor in a file.
func CheckFile(baseline string, current *schema.Schema, options Options) error {
	old, err := descriptor.ReadFile(baseline)
	if err != nil {
		return err
	}
	return Check(baseline, old, current, options)
}

// NextBaseline returns the text that should replace a baseline file. It fails
// as CheckFile does, unless there is no baseline yet or a break is accepted.
func NextBaseline(baseline string, current *schema.Schema, options Options, acceptBreak bool) ([]byte, error) {
	info, err := os.Stat(baseline)
	isFirst := errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0
	if !isFirst && !acceptBreak {
		if err := CheckFile(baseline, current, options); err != nil {
			return nil, err
		}
	}
	return descriptor.Of(current).JSON(), nil
}
