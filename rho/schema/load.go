// Package schema loads .rho files into one resolved model: types, their layout
// on the wire, and message ids. Code generators and run-time tools all read this model.
//
// A loaded Schema is safe for concurrent use. Its fields are for reading only.
package schema

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rules-rho/rules_rho/rho/internal/diag"
	"github.com/rules-rho/rules_rho/rho/internal/load"
)

type (
	// Span is a range of text in a .rho file. Its Position method gives the path, line and column.
	Span = diag.Span
	// Position is a path with a line and column, which count from 1.
	Position = diag.Position
	// Diagnostic is a mistake or a warning: a Span, a Message, a Warning flag, and Notes on other places.
	Diagnostic = diag.Diagnostic
	// Diagnostics is the error that loading returns. It lists every independent mistake, up to 50.
	Diagnostics = diag.List
)

// Loader says where schemas are read from. The zero value reads the operating
// system's files, and finds an include beside the including file alone.
type Loader struct {
	// FS, if set, is read in place of the operating system's files.
	FS fs.FS
	// SearchPath holds the folders tried, in order, for an include that is not beside its file.
	SearchPath []string
	// FileSearchPath, if set, gives folders to try before SearchPath for the
	// includes of one file. It serves build systems with several source roots.
	FileSearchPath func(file string) []string
}

// Load reads the given files, the schemas under the given folders, and all
// that they include. Its error is a Diagnostics.
func (l Loader) Load(paths ...string) (*Schema, error) {
	var report diag.Reporter
	set := load.NewSet(l.FS, l.searchPath, &report)
	s := resolve(set, set.Load(paths), &report)
	if err := report.Err(); err != nil {
		return nil, err
	}
	s.Warnings = report.List()
	return s, nil
}

func (l Loader) searchPath(file string) []string {
	if l.FileSearchPath == nil {
		return l.SearchPath
	}
	return append(append([]string(nil), l.FileSearchPath(file)...), l.SearchPath...)
}

// Load loads files and folders as the rho command does, with RHOPATH as the search path.
func Load(paths ...string) (*Schema, error) {
	return Loader{SearchPath: EnvSearchPath()}.Load(paths...)
}

// EnvSearchPath returns the folders that the environment variable RHOPATH lists.
func EnvSearchPath() []string {
	var folders []string
	for _, folder := range filepath.SplitList(os.Getenv("RHOPATH")) {
		if folder != "" {
			folders = append(folders, folder)
		}
	}
	return folders
}
