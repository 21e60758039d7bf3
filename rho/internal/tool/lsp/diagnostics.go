package lsp

import (
	"cmp"
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/compat"
	"github.com/rules-rho/rules_rho/rho/internal/gen"
	"github.com/rules-rho/rules_rho/rho/internal/tool/lsp/workspace"
)

// checker keeps the diagnostics of every unit that an open file is in.
type checker struct {
	// checks is by the key of the unit, and queue holds the stale ones in the order to run them.
	checks map[string]*check
	queue  []*check
	// edited is the file that last changed. Planned is unset if the queue is older than that.
	edited  string
	planned bool
	// affectsOthers is set if what the editor shows in other buffers may be out of date.
	affectsOthers bool

	published map[string]publication
	// dirty holds the files whose findings may differ from what was published.
	dirty map[string]bool
}

type check struct {
	unit  *workspace.Unit
	stale bool
	// urgent is set for a check that the edited file's diagnostics wait for, so that they do not flicker.
	urgent   bool
	findings map[string][]finding
}

type finding struct {
	diag.Finding
	// command is the one that would report it.
	command string
}

type publication struct {
	uri         string
	version     int
	diagnostics []diagnostic
}

// markStale takes the file that changed, or "" for any.
func (c *checker) markStale(path string) {
	if c.dirty == nil {
		c.dirty, c.published = map[string]bool{}, map[string]publication{}
	}
	for _, k := range c.checks {
		if path == "" || k.unit.Files[path] {
			k.stale = true
			// Their places are in a text that is gone.
			delete(k.findings, path)
		}
	}
	if c.planned = false; path != "" {
		c.edited, c.dirty[path] = path, true
	} else {
		c.affectsOthers = true
	}
}

// plan works out which checks are needed now, and drops the others.
func (s *server) plan() {
	old := s.checks
	s.checks, s.queue, s.planned = map[string]*check{}, nil, true
	open := slices.Sorted(maps.Keys(s.documents))
	if i := slices.Index(open, s.edited); i > 0 {
		open[0], open[i] = open[i], open[0]
	}
	// What the user can see comes first.
	for _, inSight := range []bool{true, false} {
		for _, path := range open {
			for i, unit := range s.workspace.Units(path) {
				s.affectsOthers = s.affectsOthers || i == 0 && path != s.edited && unit.Files[s.edited]
				if s.checks[unit.Key] != nil || inSight != (i == 0 || unit.IsGuardedBeside(path)) {
					continue
				}
				k := cmp.Or(old[unit.Key], &check{stale: true})
				k.stale = k.stale || len(k.unit.Guards) != len(unit.Guards)
				k.unit, k.urgent = unit, inSight && path == s.edited
				if s.checks[unit.Key] = k; k.stale {
					s.queue = append(s.queue, k)
				}
				delete(old, unit.Key)
			}
		}
	}
	for key, k := range old {
		s.setFindings(k, nil)
		delete(s.views, key)
	}
}

func (c *checker) setFindings(k *check, findings map[string][]finding) {
	for _, byPath := range []map[string][]finding{k.findings, findings} {
		for path := range byPath {
			c.dirty[path] = true
		}
	}
	k.findings = findings
}

// checkNext runs one stale check, and returns false once there is nothing left to do.
func (s *server) checkNext() (more bool) {
	s.log("checking", survive(func() error {
		if !s.planned {
			s.plan()
		}
		if len(s.queue) > 0 {
			k := s.queue[0]
			s.queue = s.queue[1:]
			s.run(k)
		}
		if len(s.queue) == 0 || !s.queue[0].urgent {
			s.publish()
		}
		if len(s.queue) == 0 && s.affectsOthers && len(s.documents) > 0 {
			s.affectsOthers = false
			s.refreshOthers()
		}
		return nil
	}))
	return len(s.queue) > 0
}

func (s *server) run(k *check) {
	if !k.stale {
		return
	}
	k.stale = false
	v, byPath := s.view(k.unit), map[string][]finding{}
	add := func(command string, findings []diag.Finding) {
		for _, f := range findings {
			if f.Span.Source == nil || f.Span.Start < 0 && command == "breaking" {
				f.Span, f.Notes = s.headOf(v), noteOfBaseline(f.Span)
			}
			path := s.workspace.PathOf(f.Span)
			byPath[path] = append(byPath[path], finding{f, command})
		}
	}
	breaks := make(chan []diag.Finding, 1)
	s.compare(v, k.unit.Guards, breaks)
	add("check", mistakesOf(v))
	add("breaking", <-breaks)
	s.setFindings(k, byPath)
}

// mistakesOf returns what check would report.
func mistakesOf(v *view) []diag.Finding {
	if v.Failed() {
		return v.Findings
	}
	warnings, err := gen.Review(v.Schema, nil)
	return slices.Concat(v.Findings, diag.Findings(slices.Concat(compat.Twins(v.Schema), warnings, listOf(err))))
}

// compare sends what breaking would report. It works beside the caller, as both only read the model.
func (s *server) compare(v *view, guards []workspace.Guard, breaks chan<- []diag.Finding) {
	if v.Failed() {
		guards = nil
	}
	var list diag.List
	var comparisons []func() error
	for _, guard := range guards {
		old, err := s.workspace.Baseline(guard.Baseline)
		if list = append(list, listOf(err)...); err == nil {
			guard.Options.Warn = func(warnings diag.List) { list = append(list, warnings...) }
			comparisons = append(comparisons, func() error { return compat.Check(guard.Baseline, old, v.Schema, guard.Options) })
		}
	}
	go func() {
		for _, compare := range comparisons {
			var err error
			if fault := survive(func() error { err = compare(); return nil }); fault != nil {
				err = fault
			}
			list = append(list, listOf(err)...)
		}
		breaks <- diag.Findings(list)
	}()
}

func listOf(err error) (list diag.List) {
	if err != nil && !errors.As(err, &list) {
		return diag.List{{Message: err.Error()}}
	}
	return list
}

// headOf returns a place for what has none in a schema, such as a version that was removed: the namespace of a file that is open.
func (s *server) headOf(v *view) (head diag.Span) {
	head = diag.WholeFile(v.unit.Paths[0])
	for _, file := range v.Schema.Files {
		start := cmp.Or(file.NamespaceSpan, diag.Span{Source: v.Trees[file].Source})
		if path := s.workspace.PathOf(start); path == s.edited {
			return start
		} else if s.documents[path] != nil {
			head = start
		}
	}
	return head
}

func noteOfBaseline(at diag.Span) []diag.Note {
	if at.Source == nil {
		return nil
	}
	return []diag.Note{{Span: at, Message: "the baseline is here"}}
}

// findingsIn gives each once, however many units have the file. They may word one mistake differently, and its own unit's wording is kept.
func (s *server) findingsIn(path string) (all []finding) {
	keys, finders := slices.Sorted(maps.Keys(s.checks)), map[[2]int]string{}
	if s.documents[path] != nil {
		keys = append([]string{s.workspace.Units(path)[0].Key}, keys...)
	}
	for _, key := range keys {
		for _, f := range cmp.Or(s.checks[key], &check{}).findings[path] {
			at := [2]int{f.Span.Start, f.Span.End}
			if f.command == "check" && !f.Warning && finders[at] == "" {
				finders[at] = key
			}
			if finders[at] == "" || finders[at] == key {
				all = append(all, f)
			}
		}
	}
	order := func(a, b finding) int {
		return cmp.Or(a.Span.Start-b.Span.Start, a.Span.End-b.Span.End, cmp.Compare(a.Message, b.Message))
	}
	slices.SortFunc(all, order)
	return slices.CompactFunc(all, func(a, b finding) bool { return order(a, b) == 0 })
}

func (s *server) diagnosticOf(f finding) diagnostic {
	d := diagnostic{Range: s.ruler(f.Span.Source).rangeOf(f.Span), Severity: 1, Source: "rho " + f.command, Message: diag.Shortened(f.Message)}
	if f.Warning {
		d.Severity = 2
	}
	for _, note := range f.Notes {
		if note.Span.Source != nil {
			d.Related = append(d.Related, related{s.locate(note.Span), note.Message})
		}
	}
	return d
}

// publish sends what has changed, and answers each new version of a buffer even if nothing has.
func (s *server) publish() {
	for _, path := range slices.Sorted(maps.Keys(s.dirty)) {
		delete(s.dirty, path)
		now, params := publication{uri: s.uriOf(path), diagnostics: []diagnostic{}}, object{}
		for _, f := range s.findingsIn(path) {
			now.diagnostics = append(now.diagnostics, s.diagnosticOf(f))
		}
		before, wasPublished := s.published[path]
		d := s.documents[path]
		if d != nil {
			now.version, params["version"] = d.version, d.version
		}
		if wasPublished && before.uri != now.uri {
			s.notify("textDocument/publishDiagnostics", object{"uri": before.uri, "diagnostics": []diagnostic{}})
		}
		isClear := d == nil && len(now.diagnostics) == 0
		if params["uri"], params["diagnostics"] = now.uri, now.diagnostics; !reflect.DeepEqual(before, now) && (wasPublished || !isClear) {
			s.notify("textDocument/publishDiagnostics", params)
		}
		if s.published[path] = now; isClear {
			delete(s.published, path)
		}
	}
}
