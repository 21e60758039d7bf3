package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/startup"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/tool/output"
)

// staleMark matches the directives with which Gazelle names a file, or the folder of a protocol.go, whose rule it has removed.
var staleMark = startup.Regexp(`^#\s*gazelle:rho_stale_(file|copy)\s+(.*\S)\s*$`)

// staleFiles is what the marks of a repository name.
type staleFiles struct {
	copies, baselines []string
	// buildFiles holds the text of each that has marks, without them.
	buildFiles map[string]string
}

func findStaleFiles(workspace string) (*staleFiles, error) {
	// Most repositories have no such file.
	ignoreList, _ := os.ReadFile(filepath.Join(workspace, ".bazelignore"))
	ignored := map[string]bool{}
	for line := range strings.Lines(string(ignoreList)) {
		ignored[filepath.Clean(strings.TrimSpace(line))] = true
	}
	s := &staleFiles{buildFiles: map[string]string{}}
	return s, fs.WalkDir(os.DirFS(workspace), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(workspace, name)
		switch {
		case err != nil || name == ".":
			// Gazelle has left no mark where it cannot read.
		case entry.IsDir() && (entry.Name() == ".git" || ignored[filepath.FromSlash(name)] || exists(filepath.Join(path, "MODULE.bazel"))):
			return fs.SkipDir
		case entry.Type().IsRegular() && (entry.Name() == "BUILD" || entry.Name() == "BUILD.bazel"):
			return s.readMarks(path)
		}
		return nil
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (s *staleFiles) readMarks(buildFile string) error {
	text, err := os.ReadFile(buildFile)
	if err != nil || !strings.Contains(string(text), "gazelle:rho_stale_") {
		return err
	}
	isBlank := func(line string) bool { return strings.TrimSpace(line) == "" }
	var kept []string
	afterMark := false
	for line := range strings.Lines(string(text)) {
		mark := staleMark().FindStringSubmatch(line)
		if mark != nil && filepath.IsLocal(mark[2]) {
			file := filepath.Join(filepath.Dir(buildFile), mark[2])
			if mark[1] == "copy" {
				file = filepath.Join(file, "protocol.go")
			}
			if err := s.add(file); err != nil {
				return fmt.Errorf("%w\nNothing was written. Delete that file, or remove %q from %s", err, strings.TrimSpace(line), buildFile)
			}
			afterMark = true
		} else if !afterMark || !isBlank(line) || len(kept) > 0 && !isBlank(kept[len(kept)-1]) {
			// The blank line that set a mark apart goes with it, so the file stays formatted.
			kept, afterMark = append(kept, line), false
		}
	}
	if afterMark && len(kept) > 0 && isBlank(kept[len(kept)-1]) {
		kept = kept[:len(kept)-1]
	}
	s.buildFiles[buildFile] = strings.Join(kept, "")
	return nil
}

// add refuses a file that is neither generated nor a descriptor.
func (s *staleFiles) add(file string) error {
	switch {
	case !exists(file):
	case isGeneratedFile(file):
		s.copies = append(s.copies, file)
	default:
		if _, err := readRecord(file); err != nil {
			return errors.New(file + " is marked as stale, but is neither generated code nor a baseline")
		}
		s.baselines = append(s.baselines, file)
	}
	return nil
}

func isGeneratedFile(path string) bool {
	text, _ := os.ReadFile(path)
	firstLine, _, _ := strings.Cut(string(text), "\n")
	return strings.Contains(firstLine, emit.Banner)
}

// remove deletes the files that were not just written, then the marks, and the folders that held nothing else.
func (s *staleFiles) remove(written map[string]bool, log io.Writer) error {
	for _, file := range slices.Concat(s.copies, s.baselines) {
		if written[file] || !exists(file) {
			continue
		}
		if err := removeFile(file, log); err != nil {
			return err
		}
	}
	for file, text := range s.buildFiles {
		// Beside other files, even an empty BUILD file decides which package they are in.
		neighbours, err := os.ReadDir(filepath.Dir(file))
		if err == nil && text == "" && len(neighbours) == 1 {
			err = removeFile(file, log)
		} else if err == nil {
			err = output.Replace(file, []byte(text))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func removeFile(path string, log io.Writer) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	// This fails, as it should, unless the folder is now empty.
	_ = os.Remove(filepath.Dir(path))
	_, err := fmt.Fprintln(log, "removed", path)
	return err
}
