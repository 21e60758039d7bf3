package gazelle

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/label"
	golang "github.com/bazelbuild/bazel-gazelle/language/go"
	"github.com/bazelbuild/bazel-gazelle/pathtools"
	"github.com/bazelbuild/bazel-gazelle/rule"
	"golang.org/x/mod/modfile"

	"github.com/rules-rho/rules_rho/rho/schema/header"
)

// The values of the directive "rho".
const (
	namespaceMode = "namespace"
	fileMode      = "file"
	disableMode   = "disable"
)

// settings is what directives say. A directory inherits its parent's.
type settings struct {
	mode       string
	wanted     []*kind
	visibility []string
	// bus is "" where no directive has decided, and else "true" or "false".
	bus string
	// goRuntime is likewise "", "inline" or "shared".
	goRuntime string
	// prefix is the import path of the directory prefixRel.
	prefix, prefixRel string
	// stripPrefix starts with "/", or is "" where no directive has decided.
	stripPrefix string

	// copied are the libraries to check in, if a directive has set managesCopies.
	copied        []*kind
	managesCopies bool
	// breaking is like bus.
	breaking string

	ccDeps bool
	// foreignLibraries gives the C libraries of other modules, by their labels without the module.
	foreignLibraries map[label.Label]label.Label
}

func (s *settings) managesSourceTests() bool { return s.managesCopies || s.breaking != "" }

var defaultLibraries = slices.DeleteFunc(slices.Clone(libraryKinds), func(k *kind) bool { return !k.byDefault })

func (*rhoLanguage) KnownDirectives() []string {
	// "prefix" is the Go extension's, which may be absent.
	return []string{
		"rho", "rho_languages", "rho_c_bus", "rho_go_runtime", "rho_checked_in", "rho_breaking", "rho_cc_deps",
		stripDirective, staleCopyDirective, staleFileDirective, "prefix",
	}
}

func (l *rhoLanguage) Configure(c *config.Config, rel string, f *rule.File) {
	d := &directory{config: c, rel: rel, file: f, settings: settings{mode: namespaceMode, wanted: defaultLibraries}}
	if d.parent = directoryOf(c); d.parent != nil {
		d.settings = d.parent.settings
	}
	c.Exts[rhoName], l.directories[rel] = d, d
	if _, haveGo := c.Exts[goName]; !haveGo && d.prefix == "" {
		// Without a go.mod there is no prefix yet, which is no mistake.
		goMod, _ := os.ReadFile(filepath.Join(c.RepoRoot, rel, "go.mod"))
		if module := modfile.ModulePath(goMod); module != "" {
			d.prefix, d.prefixRel = module, rel
		}
	}
	if f != nil {
		d.applyDirectives()
	}
	if d.managesSourceTests() {
		l.manageLoads(allKinds)
		l.wantsUpdate = l.wantsUpdate || len(d.copied) > 0 || d.breaking == "true"
	}
	d.passOverIfOnlyOutput()
	d.staleCopies = d.findStaleCopies()
	d.staleFiles = d.findStaleFiles()
	d.hideStaleCopy()
	d.hideCopy()
}

func (d *directory) applyDirectives() {
	var visibility []string
	for _, directive := range d.file.Directives {
		var err error
		switch directive.Key {
		case "rho":
			err = choose(&d.mode, directive.Value, namespaceMode, fileMode, disableMode)
		case "rho_c_bus":
			err = choose(&d.bus, directive.Value, "true", "false")
		case "rho_go_runtime":
			err = choose(&d.goRuntime, directive.Value, "inline", "shared")
		case "rho_languages":
			err = chooseLanguages(&d.wanted, directive.Value)
		case "rho_checked_in":
			err = chooseLanguages(&d.copied, directive.Value)
			d.managesCopies = d.managesCopies || err == nil
		case "rho_breaking":
			err = choose(&d.breaking, directive.Value, "true", "false")
		case "rho_cc_deps":
			value := strconv.FormatBool(d.ccDeps)
			err = choose(&value, directive.Value, "true", "false")
			d.ccDeps = value == "true"
		case stripDirective:
			err = d.setStripPrefix(directive.Value)
		case "resolve":
			d.noteForeignLibrary(directive.Value)
		case "prefix":
			d.prefix, d.prefixRel = directive.Value, d.rel
		case "default_visibility":
			visibility = append(visibility, splitList(directive.Value)...)
			d.visibility = visibility
		}
		if err != nil {
			report(d.config, "%s: gazelle:%s %q: %v", d.file.Path, directive.Key, directive.Value, err)
		}
	}
}

func choose(setting *string, value string, allowed ...string) error {
	if !slices.Contains(allowed, value) {
		return errors.New("expected one of " + strings.Join(allowed, ", "))
	}
	*setting = value
	return nil
}

func chooseLanguages(setting *[]*kind, list string) error {
	var known []string
	for _, k := range libraryKinds {
		known = append(known, k.language)
	}
	var libraries []*kind
	for _, name := range splitList(list) {
		i := slices.Index(known, name)
		if i < 0 {
			return errors.New("expected any of " + strings.Join(known, ", ") + ", or nothing")
		}
		libraries = append(libraries, libraryKinds[i])
	}
	*setting = libraries
	return nil
}

func splitList(list string) []string {
	return strings.FieldsFunc(list, func(c rune) bool { return c == ',' || unicode.IsSpace(c) })
}

// importPath returns the import path of the directory's own Go package. It is
// "" at the root of a repository that has no prefix.
func (d *directory) importPath() string {
	if _, haveGo := d.config.Exts[goName]; haveGo {
		return header.GoImportPath(golang.InferImportPath(d.config, d.rel))
	}
	return header.GoImportPath(path.Join(d.prefix, pathtools.TrimPrefix(d.rel, d.prefixRel)))
}
