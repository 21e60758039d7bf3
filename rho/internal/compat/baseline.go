package compat

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/descriptor"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// ReadOld reads an earlier schema: one descriptor, or else .rho files and folders of them.
func ReadOld(loader schema.Loader, paths []string) (*descriptor.Descriptor, error) {
	if len(paths) == 1 && isDescriptor(paths[0]) {
		return descriptor.ReadFile(paths[0])
	}
	old, err := loader.Load(paths...)
	if err != nil {
		return nil, err
	}
	return descriptor.Of(old), nil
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
