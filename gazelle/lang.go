// Package gazelle is the Gazelle extension for .rho files. It writes rho_schema rules, and a
// library of each language for them. List it after the Go extension, whose rules it joins.
//
// Configure gives each folder a directory, which inherits its parent's directives.
//
// GenerateRules reads only the namespace and include lines of each file, through schema/header,
// and makes a plan: which files form which schema, which libraries those get, and which
// existing rule each one updates or leaves stale. A folder with a mistake is left as it is.
//
// Imports indexes a schema by its files, and a library by its schemas. Resolve then turns each
// include into the schema that has the file, and that schema into its library of the same kind.
// Go's own imports of generated packages are answered by CrossResolve.
package gazelle

import (
	"log"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/resolve"
)

// The names of extensions, which are also those of their kinds of import.
const (
	rhoName = "rho"
	goName  = "go"
)

type rhoLanguage struct {
	language.BaseLang
	// importPaths holds that of each indexed rho_go_library.
	importPaths map[label.Label]string
}

var (
	_ language.ModuleAwareLanguage = (*rhoLanguage)(nil)
	_ resolve.CrossResolver        = (*rhoLanguage)(nil)
)

// NewLanguage returns the extension. gazelle_binary calls it.
func NewLanguage() language.Language { return &rhoLanguage{importPaths: map[label.Label]string{}} }

func (*rhoLanguage) Name() string { return rhoName }

// report tells the user of a mistake. Like Gazelle's own, it ends the run only under -strict.
func report(c *config.Config, format string, args ...any) {
	if c.Strict {
		log.Fatalf(format, args...)
	}
	log.Printf(format, args...)
}
