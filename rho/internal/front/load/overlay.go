package load

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// overlay shows unsaved texts in place of files, by whatever path or link they are reached.
type overlay struct {
	fileSystem
	// texts is keyed by absolute path.
	texts map[string][]byte
}

func newOverlay(under fileSystem, texts map[string][]byte) overlay {
	o := overlay{under, make(map[string][]byte, len(texts))}
	for path, text := range texts {
		o.texts[under.absolute(path)] = text
	}
	return o
}

func (o overlay) unsaved(name string) (*unsavedFile, bool) {
	text, ok := o.texts[o.absolute(name)]
	return &unsavedFile{bytes.NewReader(text), filepath.Base(name)}, ok
}

func (o overlay) Open(name string) (fs.File, error) {
	if file, ok := o.unsaved(name); ok {
		return file, nil
	}
	return o.fileSystem.Open(name)
}

func (o overlay) Stat(name string) (fs.FileInfo, error) {
	if file, ok := o.unsaved(name); ok {
		return file, nil
	}
	return o.fileSystem.Stat(name)
}

// ReadDir also lists the texts in a folder that have never been saved.
func (o overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := o.fileSystem.ReadDir(name)
	folder := filepath.FromSlash(o.absolute(name))
	for path := range o.texts {
		isListed := func(entry fs.DirEntry) bool { return entry.Name() == filepath.Base(path) }
		if filepath.Dir(path) == folder && !slices.ContainsFunc(entries, isListed) {
			file, _ := o.unsaved(path)
			entries = append(entries, fs.FileInfoToDirEntry(file))
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

func (o overlay) identify(file string, info fs.FileInfo) string {
	if _, ok := info.(*unsavedFile); ok {
		return "unsaved:" + o.absolute(file)
	}
	return o.fileSystem.identify(file, info)
}

// unsavedFile is both an fs.File and its fs.FileInfo.
type unsavedFile struct {
	*bytes.Reader
	name string
}

func (f *unsavedFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f *unsavedFile) Close() error               { return nil }
func (f *unsavedFile) Name() string               { return f.name }
func (f *unsavedFile) Mode() fs.FileMode          { return 0o444 }
func (f *unsavedFile) ModTime() time.Time         { return time.Time{} }
func (f *unsavedFile) IsDir() bool                { return false }
func (f *unsavedFile) Sys() any                   { return nil }
