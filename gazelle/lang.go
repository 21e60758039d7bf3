// Package gazelle is the Gazelle extension for .rho files. It writes
// rho_schema, rho_c_library and rho_go_library rules, and joins the last to
// hand-written Go, for which it must be listed after the Go extension.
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
