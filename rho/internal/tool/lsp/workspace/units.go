package workspace

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Unit is files that are compiled together.
type Unit struct {
	// Key is the same for two units exactly if Paths is.
	Key   string
	Paths []string
	// Files holds Paths and all that they include.
	Files  map[string]bool
	Guards []Guard
}

// graph is what follows from the files' header lines.
type graph struct {
	files   map[string]*File
	ordered []*File
	// users holds the files that include one, or share its rho_schema.
	users   map[string][]string
	units   map[string]*Unit
	guarded []*Unit
	unitsOf map[string][]*Unit
}

func (w *Workspace) connect() *graph {
	if w.graph != nil {
		return w.graph
	}
	g := &graph{files: w.survey().files, users: map[string][]string{}, units: map[string]*Unit{}, unitsOf: map[string][]*Unit{}}
	w.graph = g
	for _, path := range slices.Sorted(maps.Keys(g.files)) {
		file := g.files[path]
		g.ordered = append(g.ordered, file)
		for _, needed := range slices.Concat(file.includes, file.mates) {
			g.users[needed] = append(g.users[needed], path)
		}
	}
	w.findGuards()
	return g
}

// unit adds the other srcs of each rho_schema that is reached, as the rules do.
func (g *graph) unit(paths ...string) *Unit {
	u, mates := &Unit{Paths: slices.Clone(paths), Files: map[string]bool{}}, map[string]bool{}
	for queue := slices.Clone(paths); len(queue) > 0; queue = queue[1:] {
		if file := g.files[queue[0]]; file != nil && !u.Files[file.Path] {
			u.Files[file.Path] = true
			queue = append(queue, file.includes...)
			for _, mate := range file.mates {
				if !mates[mate] {
					mates[mate], u.Paths, queue = true, append(u.Paths, mate), append(queue, mate)
				}
			}
		}
	}
	slices.Sort(u.Paths)
	u.Paths = slices.Compact(u.Paths)
	if u.Key = strings.Join(u.Paths, "\x00"); g.units[u.Key] == nil {
		g.units[u.Key] = u
	}
	return g.units[u.Key]
}

// dependents returns the files that need one, through any chain, the nearest first.
func (g *graph) dependents(path string) []string {
	found, seen := []string{path}, map[string]bool{path: true}
	for i := 0; i < len(found); i++ {
		for _, user := range g.users[found[i]] {
			if !seen[user] {
				seen[user], found = true, append(found, user)
			}
		}
	}
	return found[1:]
}

// Units returns all that a change to a file can affect. The first is the file's own, and then come those that a
// baseline guards, the nearest first. Between them they hold each file that includes this one.
func (w *Workspace) Units(path string) []*Unit {
	g := w.connect()
	if g.unitsOf[path] != nil {
		return g.unitsOf[path]
	}
	dependents := g.dependents(path)
	units, covered := []*Unit{}, map[string]bool{}
	add := func(u *Unit) {
		if !slices.Contains(units, u) {
			units = append(units, u)
			maps.Copy(covered, u.Files)
		}
	}
	add(g.unit(g.home(path, dependents)))
	for _, near := range []bool{true, false} {
		for _, u := range g.guarded {
			if u.Files[path] && u.IsGuardedBeside(path) == near {
				add(u)
			}
		}
	}
	// The furthest hold the most, so few compiles cover them all.
	for _, dependent := range slices.Backward(dependents) {
		if !covered[dependent] {
			add(g.unit(dependent))
		}
	}
	g.unitsOf[path] = units
	return units
}

// Reaches reports whether a file needs another, through any chain.
func (w *Workspace) Reaches(from, target string) bool { return w.connect().unit(from).Files[target] }

// home returns a file, or for one with no namespace of its own, the nearest whose namespace it joins.
func (g *graph) home(path string, dependents []string) string {
	for _, candidate := range append([]string{path}, dependents...) {
		if file := g.files[candidate]; file != nil && file.Tree.Namespace() != "" {
			return candidate
		}
	}
	return path
}

// IsGuardedBeside reports whether one of the unit's baselines is in a file's folder, or above it.
func (u *Unit) IsGuardedBeside(path string) bool {
	return slices.ContainsFunc(u.Guards, func(guard Guard) bool {
		_, inside := within(filepath.Dir(guard.Baseline), path)
		return inside
	})
}
