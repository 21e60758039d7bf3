package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/evolve/compat"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
)

// Guard is a baseline, and how a unit is compared with it.
type Guard struct {
	Baseline string
	Options  compat.Options
}

type baseline struct {
	info fs.FileInfo
	old  *descriptor.Descriptor
	err  error
}

// Baseline reads a descriptor, unless it is as it was last time.
func (w *Workspace) Baseline(path string) (*descriptor.Descriptor, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	b := w.baselines[path]
	if b == nil || b.info.Size() != info.Size() || !b.info.ModTime().Equal(info.ModTime()) {
		b = &baseline{info: info}
		b.old, b.err = descriptor.ReadFile(path)
		w.baselines[path] = b
	}
	return b.old, b.err
}

// IsBaseline reports whether a file has been read as one.
func (w *Workspace) IsBaseline(path string) bool { return w.baselines[path] != nil }

// findGuards takes each rho_breaking_test, and then each wire.json that none of them names.
func (w *Workspace) findGuards() {
	s, g := w.disk, w.graph
	claimed, seen := map[string]bool{}, map[*bazelPackage]bool{}
	guard := func(paths []string, by Guard) {
		claimed[by.Baseline] = true
		if paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return g.files[path] == nil }); len(paths) > 0 && isFile(by.Baseline) {
			u := g.unit(paths...)
			if u.Guards = append(u.Guards, by); len(u.Guards) == 1 {
				g.guarded = append(g.guarded, u)
			}
		}
	}
	for _, file := range slices.Concat(s.schemas, s.descriptors) {
		p := s.packageOf(filepath.Dir(file))
		if p == nil || seen[p] {
			continue
		}
		seen[p] = true
		for _, test := range p.breakingTests {
			paths := s.transitiveSources(p, test.AttrStrings("schemas"))
			options := compat.Options{WireOnly: test.AttrLiteral("wire_only") == "True", Adapt: test.AttrLiteral("adapt") == "True"}
			for _, path := range append(s.filesOf(p, test.Attr("baseline"), nil), s.filesOf(p, test.Attr("baselines"), s.descriptors)...) {
				if len(paths) > 0 {
					guard(paths, Guard{path, options})
				}
			}
		}
	}
	for _, path := range s.descriptors {
		if name := filepath.Base(path); !claimed[path] && isFile(path) && (name == "wire.json" || strings.HasSuffix(name, ".wire.json")) {
			guard(w.recordedIn(path), Guard{Baseline: path})
		}
	}
}

// transitiveSources returns the srcs of rules, and of those that they depend on and do not include.
func (s *survey) transitiveSources(from *bazelPackage, labels []string) (paths []string) {
	rules := s.schemasNamed(from, labels)
	reached := map[string]bool{}
	var reach func(path string)
	reach = func(path string) {
		if file := s.files[path]; file != nil && !reached[path] {
			reached[path] = true
			for _, included := range file.includes {
				reach(included)
			}
		}
	}
	for i := 0; i < len(rules); i++ {
		for _, src := range rules[i].srcs {
			if !reached[src] {
				paths = append(paths, src)
				reach(src)
			}
		}
		for _, dep := range s.schemasNamed(rules[i].from, rules[i].deps) {
			if !slices.Contains(rules, dep) {
				rules = append(rules, dep)
			}
		}
	}
	return paths
}

// recordedIn returns the files under a baseline's folder that declare its namespaces. Where folders have the same one, the shallowest counts.
func (w *Workspace) recordedIn(baseline string) (paths []string) {
	g, folder, missing := w.graph, filepath.Dir(baseline), map[string]bool{}
	old, err := w.Baseline(baseline)
	if err == nil {
		for _, namespace := range old.Namespaces {
			missing[namespace.Name] = true
		}
	}
	byDepth, deepest := map[int][]*File{}, 0
	for _, file := range g.ordered {
		if name, inside := within(folder, file.Path); inside && !file.Tree.IsProgram() {
			depth := strings.Count(name, "/")
			byDepth[depth], deepest = append(byDepth[depth], file), max(deepest, depth)
		}
	}
	for depth := 0; depth <= deepest && len(missing) > 0; depth++ {
		for _, file := range byDepth[depth] {
			if missing[file.Tree.Namespace()] {
				paths = append(paths, file.Path)
			}
		}
		for path := range g.unit(paths...).Files {
			delete(missing, g.files[path].Tree.Namespace())
		}
	}
	// A namespace that is nowhere may have been renamed, which is a break to show.
	if len(missing) > 0 || err != nil {
		for _, file := range byDepth[0] {
			if file.Tree.Namespace() != "" || len(paths) == 0 {
				paths = append(paths, file.Path)
			}
		}
	}
	return paths
}
