package main

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// source is a file in the srcs of a rho_schema.
type source struct {
	// Name is where the file would be if it were not generated, and Path where it is.
	Name, Path string
	// Root is the folder from which includes of it are written: its repository's, or a strip_import_prefix.
	Root string
}

// declaredFiles presents sources by name, and hides the rest of the disk even where there is no sandbox.
type declaredFiles map[string]source

func (d declaredFiles) Open(name string) (fs.File, error) {
	file, declared := d[name]
	if !declared {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return os.Open(file.Path)
}

// ReadDir lists files alone, which is enough to suggest an include.
func (d declaredFiles) ReadDir(folder string) ([]fs.DirEntry, error) {
	var entries []fs.DirEntry
	for name, file := range d {
		if path.Dir(name) != folder {
			continue
		}
		info, err := os.Stat(file.Path)
		if err != nil {
			return nil, err
		}
		entries = append(entries, fs.FileInfoToDirEntry(info))
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}
