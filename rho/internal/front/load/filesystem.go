package load

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
)

// fileSystem hides whether paths are the operating system's or an fs.FS's.
type fileSystem interface {
	fs.StatFS
	fs.ReadDirFS
	// join finds a slash-separated name in a folder, as the operating system would.
	join(folder, name string) string
	// joinAsWritten differs from join where ".." follows a link: it undoes the link's name.
	joinAsWritten(folder, name string) string
	// folders returns the folders that count as beside a file.
	folders(file string) []string
	// absolute returns one path for all the spellings of a file's name, even if there is no such file.
	absolute(file string) string
	// identify returns one key for all the paths of a file.
	identify(file string, info fs.FileInfo) string
}

type virtualFiles struct{ fs.FS }

func (v virtualFiles) Open(name string) (fs.File, error) { return v.FS.Open(path.Clean(name)) }

func (v virtualFiles) Stat(name string) (fs.FileInfo, error) { return fs.Stat(v.FS, path.Clean(name)) }

func (v virtualFiles) ReadDir(name string) ([]fs.DirEntry, error) {
	return fs.ReadDir(v.FS, path.Clean(name))
}

func (virtualFiles) join(folder, name string) string { return path.Join(folder, name) }

func (v virtualFiles) joinAsWritten(folder, name string) string { return v.join(folder, name) }

func (virtualFiles) folders(file string) []string { return []string{path.Dir(file)} }

func (virtualFiles) absolute(file string) string { return path.Clean(file) }

func (virtualFiles) identify(file string, _ fs.FileInfo) string { return path.Clean(file) }

type hostFiles struct {
	// seen groups files by size and time, so that os.SameFile has few to compare.
	seen map[[2]int64][]hostFile
}

type hostFile struct {
	path string
	info fs.FileInfo
}

func (hostFiles) Open(name string) (fs.File, error) { return os.Open(name) }

func (hostFiles) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

func (hostFiles) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }

func (hostFiles) join(folder, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	parent, base := filepath.Split(cmp.Or(folder, ".") + string(filepath.Separator) + filepath.FromSlash(name))
	return filepath.Join(cleanFolder(parent), base)
}

// cleanFolder is filepath.Clean, unless that would name another folder.
func cleanFolder(folder string) string {
	clean := filepath.Clean(folder)
	if !strings.Contains(folder, "..") {
		return clean
	}
	actual, err := filepath.EvalSymlinks(folder)
	if err != nil || sameFile(actual, clean) {
		return clean
	}
	return actual
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func (hostFiles) joinAsWritten(folder, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(folder, filepath.FromSlash(name))
}

// folders includes where a link leads, so that it does not matter which path reached the file first.
func (hostFiles) folders(file string) []string {
	parent, _ := filepath.Split(file)
	folders := []string{cleanFolder(parent)}
	if target, err := filepath.EvalSymlinks(file); err == nil && filepath.Dir(target) != folders[0] {
		folders = append(folders, filepath.Dir(target))
	}
	return folders
}

func (h hostFiles) absolute(file string) string {
	// Abs fails only without a current folder, where no relative path can be read either.
	file, _ = filepath.Abs(h.join(".", file))
	if target, err := filepath.EvalSymlinks(file); err == nil {
		return target
	}
	if parent := filepath.Dir(file); parent != file {
		return filepath.Join(h.absolute(parent), filepath.Base(file))
	}
	return file
}

// Absolute returns one path for all the spellings of a file's name, even if there is no such file.
func Absolute(file string) string { return hostFiles{}.absolute(file) }

func (h hostFiles) identify(file string, info fs.FileInfo) string {
	key := [2]int64{info.Size(), info.ModTime().UnixNano()}
	for _, other := range h.seen[key] {
		if os.SameFile(info, other.info) {
			return other.path
		}
	}
	h.seen[key] = append(h.seen[key], hostFile{file, info})
	return file
}

// read stops just past the size limit, which the parser then reports.
func read(files fileSystem, name string) ([]byte, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, syntax.MaxFileSize+1))
	return data, errors.Join(err, file.Close())
}

// IsSchemaName leaves out the lock files of Emacs and the resource forks of macOS.
func IsSchemaName(name string) bool {
	return strings.HasSuffix(name, ".rho") && !strings.HasPrefix(name, ".#") && !strings.HasPrefix(name, "._")
}

// cause drops the operation and path from an error, as a diagnostic has its own place.
func cause(err error) error {
	var pathError *fs.PathError
	if errors.As(err, &pathError) {
		return pathError.Err
	}
	return err
}
