// Package gomod finds the import path of a folder.
package gomod

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"golang.org/x/mod/modfile"
)

// ImportPath returns the import path that the enclosing go.mod gives a folder, which need not exist yet.
func ImportPath(folder string) (string, error) {
	dir, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	for below := ""; ; below, dir = path.Join(filepath.Base(dir), below), filepath.Dir(dir) {
		file := filepath.Join(dir, "go.mod")
		text, err := os.ReadFile(file)
		switch {
		case err == nil && modfile.ModulePath(text) == "":
			return "", fmt.Errorf("%s has no module line", file)
		case err == nil:
			return path.Join(modfile.ModulePath(text), below), nil
		case !errors.Is(err, fs.ErrNotExist):
			return "", err
		case filepath.Dir(dir) == dir:
			return "", fmt.Errorf("the Go packages import each other, and no go.mod encloses %s; give its import path with --import-prefix", folder)
		}
	}
}
