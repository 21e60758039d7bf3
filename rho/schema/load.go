// Package schema loads .rho files into one resolved model: types, their layout
// on the wire, and message ids. Code generators and run-time tools all read this model.
//
// A loaded Schema is safe for concurrent use. Its fields are for reading only.
package schema

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rules-rho/rules_rho/rho/internal/front/resolve"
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
	return resolve.Load(resolve.Input{FS: l.FS, SearchPath: l.searchPath, Paths: paths})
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
