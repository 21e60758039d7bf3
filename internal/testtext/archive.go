package testtext

import (
	"fmt"
	"os"
	"regexp"
	"testing/fstest"
)

// An Archive is a .txtar file: a comment, and then files, each under a line "-- NAME --".
type Archive struct {
	Comment []byte
	Files   []File
}

// A File is one part of an Archive.
type File struct {
	Name string
	Data []byte
}

var marker = regexp.MustCompile(`(?m)^-- (.+) --\n`)

// ReadArchive reads the archive at a path.
func ReadArchive(path string) (*Archive, error) {
	data, err := os.ReadFile(path)
	return parseArchive(string(data)), err
}

func parseArchive(text string) *Archive {
	parts := marker.Split(text, -1)
	archive := &Archive{Comment: []byte(parts[0])}
	for i, match := range marker.FindAllStringSubmatch(text, -1) {
		archive.Files = append(archive.Files, File{Name: match[1], Data: []byte(parts[i+1])})
	}
	return archive
}

// Bytes returns the archive's text.
func (a *Archive) Bytes() []byte {
	out := append([]byte{}, a.Comment...)
	for _, file := range a.Files {
		out = fmt.Appendf(out, "-- %s --\n%s", file.Name, file.Data)
	}
	return out
}

// FS returns the archive's files.
func (a *Archive) FS() fstest.MapFS {
	files := fstest.MapFS{}
	for _, file := range a.Files {
		files[file.Name] = &fstest.MapFile{Data: file.Data, Mode: 0o666}
	}
	return files
}
