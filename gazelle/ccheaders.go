package gazelle

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/resolve"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

const (
	busHeader    = "protocol_bus.h"
	busInterface = "robohub/core/event.h"
)

var (
	busFlag      = label.New("", "rho", "event_bus")
	busProviders = []label.Label{busFlag, runtimeLibrary("event_bus_api"), runtimeLibrary("event_bus")}

	// runtimeHeaders gives the targets of rules_rho that provide each header. The first is the one to add.
	runtimeHeaders = map[string][]label.Label{
		"rho/bus.h":            {runtimeLibrary("event_bus")},
		"rho/channel.h":        {runtimeLibrary("channel")},
		"rho/frame.h":          {runtimeLibrary("frame")},
		"rho/frame2.h":         {runtimeLibrary("frame2"), runtimeLibrary("channel")},
		"rho/link.h":           {runtimeLibrary("link")},
		"rho/lock.h":           {runtimeLibrary("link"), runtimeLibrary("channel"), runtimeLibrary("event_bus")},
		"robohub/core/error.h": busProviders,
		busInterface:           busProviders,
	}
)

func runtimeLibrary(name string) label.Label { return label.New("", "rho/runtime", name) }

// runtimeProviders returns a row of runtimeHeaders as this repository spells it.
func runtimeProviders(c *config.Config, header string) []label.Label {
	providers := slices.Clone(runtimeHeaders[header])
	for i := range providers {
		providers[i].Repo = cmp.Or(c.ModuleToApparentName("rules_rho"), "rules_rho")
		providers[i] = plainLabel(c, providers[i], "")
	}
	return providers
}

// plainLabel gives a label one spelling: absolute, and with no name for this repository.
func plainLabel(c *config.Config, l label.Label, pkg string) label.Label {
	if l = l.Abs("", pkg); l.Repo == c.RepoName || l.Repo == "@" {
		return label.New("", l.Pkg, l.Name)
	}
	return l
}

func isGeneratedHeader(header string) bool {
	return path.Ext(header) == ".h" && slices.Contains(cKind.files, path.Base(header))
}

// libraryOf returns the rho_c_library that would have a header, which is included as PACKAGE/NAME/FILE.
func libraryOf(header string) label.Label {
	pkg, name := path.Split(path.Dir(header))
	return label.New("", strings.TrimSuffix(pkg, "/"), name)
}

// noteForeignLibrary learns of another module's headers from a directive "resolve rho c PATH LABEL".
func (s *settings) noteForeignLibrary(directive string) {
	words := strings.Fields(directive)
	if len(words) != 4 || words[0] != rhoName || words[1] != cKind.language {
		return
	}
	// Gazelle reports a label that does not parse.
	if library, err := label.Parse(words[3]); err == nil && library.Repo != "" {
		known := map[label.Label]label.Label{label.New("", library.Pkg, library.Name): library}
		maps.Insert(known, maps.All(s.foreignLibraries))
		s.foreignLibraries = known
	}
}

// providersOf returns the targets that have a generated or runtime header, best first.
func (l *rhoLanguage) providersOf(c *config.Config, header string) []label.Label {
	if !isGeneratedHeader(header) {
		return runtimeProviders(c, header)
	}
	library := libraryOf(header)
	if l.cLibraries[library] != nil {
		return []label.Label{library}
	}
	if foreign, ok := directoryOf(c).foreignLibraries[library]; ok {
		return []label.Label{foreign}
	}
	return nil
}

// resolveHeader answers another extension, which has found no rule of its own for a header.
func (l *rhoLanguage) resolveHeader(c *config.Config, header string) []resolve.FindResult {
	providers := l.providersOf(c, path.Clean(header))
	if len(providers) == 0 {
		return nil
	}
	if d := directoryOf(c); d.ccDeps && path.Base(header) == busHeader {
		l.busUsers[providers[0]] = d.abs("")
	}
	// The index names this repository, and the asker makes the label relative to that name.
	providers[0].Repo = cmp.Or(providers[0].Repo, c.RepoName)
	return []resolve.FindResult{{Label: providers[0]}}
}

// cLibrary is an indexed rho_c_library.
type cLibrary struct {
	*directory
	// buildFile is the directory's, even if this run has made it.
	buildFile *rule.File
}

// addBuses sets bus on the libraries whose protocol_bus.h is included.
func (l *rhoLanguage) addBuses() {
	for _, name := range slices.SortedFunc(maps.Keys(l.busUsers), compareLabels) {
		library := l.cLibraries[name]
		if library == nil {
			continue
		}
		r := firstRule(library.buildFile.Rules, func(r *rule.Rule) bool { return r.Name() == name.Name })
		// What is neither absent nor False may be computed.
		if bus := r.Attr("bus"); bus != nil && !isIdent(bus, "False") {
			continue
		}
		problem := fmt.Sprintf("%s: %s needs bus = True on %s", l.busUsers[name], busHeader, name)
		switch {
		case library.bus == "false":
			report(library.config, `%s, which "# gazelle:rho_c_bus false" forbids`, problem)
		case library.mode == disableMode || isKept(r, "bus"):
			report(library.config, "%s, which Gazelle is told to leave alone; set it there", problem)
		case !library.updated:
			report(library.config, "%s; run Gazelle on both directories at once", problem)
		default:
			r.SetAttr("bus", true)
		}
	}
}

func compareLabels(a, b label.Label) int { return cmp.Compare(a.String(), b.String()) }
