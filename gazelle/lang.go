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
// Go's own imports of generated packages are answered by CrossResolve, as are a C++ extension's of headers.
//
// Where directives ask, the plan also has a rho_checked_in for each library and a rho_breaking_test
// for each namespace, and the root gets a rho_update that lists them all. Under rho_cc_deps, GenerateRules
// reads the #include lines of hand-written C rules, and AfterResolvingDeps edits their deps.
package gazelle

import (
	"fmt"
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
	// ccName is that of gazelle_cc.
	ccName = "cc"
)

type rhoLanguage struct {
	language.BaseLang
	language.BaseLifecycleManager

	// symbols are those whose loads Gazelle manages.
	symbols []string
	// directories holds those that the walk has reached, by package.
	directories map[string]*directory
	moves       moves
	reported    map[string]bool

	// importPaths holds that of each indexed rho_go_library.
	importPaths map[label.Label]string
	// filesByName holds the paths of indexed .rho files.
	filesByName      map[string][]string
	cLibraries       map[label.Label]*cLibrary
	cLibrariesByName map[string][]label.Label

	// wantsUpdate is set once a directive asks for copies or baselines, and changedSourceTests once such a rule comes or goes.
	wantsUpdate, changedSourceTests bool

	ccRules []*ccRule
	// hasOwnBus is set if one of ccRules has a copy of the bus's interface.
	hasOwnBus bool
	// busUsers gives a place that includes each library's protocol_bus.h.
	busUsers map[label.Label]string
}

var (
	_ language.ModuleAwareLanguage = (*rhoLanguage)(nil)
	_ language.LifecycleManager    = (*rhoLanguage)(nil)
	_ resolve.CrossResolver        = (*rhoLanguage)(nil)
)

// NewLanguage returns the extension. gazelle_binary calls it.
func NewLanguage() language.Language {
	return &rhoLanguage{
		directories:      map[string]*directory{},
		moves:            moves{map[label.Label][]trait{}, map[trait][]label.Label{}, map[string]formerImport{}},
		reported:         map[string]bool{},
		importPaths:      map[label.Label]string{},
		filesByName:      map[string][]string{},
		cLibraries:       map[label.Label]*cLibrary{},
		cLibrariesByName: map[string][]label.Label{},
		busUsers:         map[label.Label]string{},
	}
}

func (*rhoLanguage) Name() string { return rhoName }

// report tells the user of a mistake. Like Gazelle's own, it ends the run only under -strict.
func report(c *config.Config, format string, args ...any) {
	if c.Strict {
		log.Fatalf(format, args...)
	}
	log.Printf(format, args...)
}

// reportOnce is for a line of a file, which several rules may list.
func (l *rhoLanguage) reportOnce(c *config.Config, format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !l.reported[text] {
		l.reported[text] = true
		report(c, "%s", text)
	}
}
