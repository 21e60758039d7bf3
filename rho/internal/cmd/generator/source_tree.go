package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/evolve/compat"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
	"github.com/rules-rho/rules_rho/rho/internal/gen"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/tool/output"
)

// The commands here are not actions. They run as a test, which reads the source
// tree's files from its runfiles, or as the test's NAME.update, which writes them.

// inWorkspace returns where `bazel run` may write a path of the source tree.
func inWorkspace(path string) (string, error) {
	workspace := os.Getenv("BUILD_WORKSPACE_DIRECTORY")
	if workspace == "" {
		return "", errors.New("this writes to the source tree, so start it with bazel run")
	}
	return filepath.Join(workspace, path), nil
}

func readGenerated(r *request) ([]plan.Output, error) {
	var files []plan.Output
	for _, path := range r.generated {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files = append(files, plan.Output{Path: filepath.Base(path), Content: content})
	}
	return files, nil
}

func testCopy(r *request, _ io.Writer) error {
	files, err := readGenerated(r)
	if err != nil {
		return err
	}
	var stale []error
	for _, file := range files {
		path := filepath.Join(r.path, file.Path)
		switch copied, err := os.ReadFile(path); {
		case errors.Is(err, fs.ErrNotExist):
			stale = append(stale, fmt.Errorf("%s is missing", path))
		case err != nil:
			return err
		case !bytes.Equal(bytes.ReplaceAll(copied, []byte("\r\n"), []byte("\n")), file.Content): // git may convert line ends.
			stale = append(stale, fmt.Errorf("%s is out of date", path))
		}
	}
	if len(stale) > 0 {
		return fmt.Errorf("%w\nTo mend this: bazel run %s.update", errors.Join(stale...), r.label)
	}
	return nil
}

func updateCopy(r *request, log io.Writer) error {
	_, err := writeCopy(r, log)
	return err
}

// writeCopy returns the paths of the copy's files.
func writeCopy(r *request, log io.Writer) ([]string, error) {
	folder, err := inWorkspace(r.path)
	if err != nil {
		return nil, err
	}
	files, err := readGenerated(r)
	if err != nil {
		return nil, err
	}
	paths, err := output.Write(folder, files)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		fmt.Fprintln(log, path)
	}
	// A library that has lost its bus leaves no copy of it.
	for _, backEnd := range gen.BackEnds {
		for _, name := range backEnd.Files {
			path := filepath.Join(folder, name)
			if slices.Contains(backEnd.Files, files[0].Path) && !slices.Contains(paths, path) && isGeneratedFile(path) {
				err = errors.Join(err, removeFile(path, log))
			}
		}
	}
	return paths, err
}

func testBaseline(r *request, _ io.Writer) error {
	s, err := loadSources(r)
	if err != nil {
		return err
	}
	var baselines []compat.Old
	for _, path := range r.against {
		d, err := descriptor.ReadFile(path)
		if err != nil {
			return err
		}
		baselines = append(baselines, compat.Old{Path: path, Descriptor: d})
	}
	if err = compat.CheckAll(baselines, s.Schema, r.compat); err != nil {
		err = fmt.Errorf("%w\nIf no board in the field has that firmware, take its file out of the baselines of %s", err, r.label)
	}
	if r.path == "" {
		return err
	}
	if _, missing := os.Stat(r.path); errors.Is(missing, fs.ErrNotExist) {
		return errors.Join(err, fmt.Errorf("%s is missing\nTo write it: bazel run %s.update", r.path, r.label))
	}
	return errors.Join(err, r.explainBreak(compat.CheckFile(r.path, s.Schema, r.compat)))
}

func updateBaseline(r *request, log io.Writer) error {
	if r.path == "" {
		return fmt.Errorf("%s has no baseline to write, as those in `baselines` are only read; give it a `baseline` too", r.label)
	}
	path, err := inWorkspace(r.path)
	if err != nil {
		return err
	}
	s, err := loadSources(r)
	if err != nil {
		return err
	}
	text, err := compat.NextBaseline(path, s.Schema, r.compat, r.acceptBreak)
	if err != nil {
		return r.explainBreak(err)
	}
	if err := output.Replace(path, text); err != nil {
		return err
	}
	_, err = fmt.Fprintln(log, path)
	return err
}

func (r *request) explainBreak(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w\nIf no board in the field has the old schema: bazel run %s.update -- --accept-break", err, r.label)
}
