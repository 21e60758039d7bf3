package gazelle

import (
	"fmt"
	"slices"
)

// joinNamespaces decides which files are needed, and the namespace that each
// is compiled in. A file that declares none takes that of the files that
// include it, or else the directory's only one: built alone it would get
// another version byte.
func (d *directory) joinNamespaces(sources []*source) error {
	var join func(s *source, namespace string) error
	join = func(s *source, namespace string) error {
		s.joined, s.needed = namespace, true
		for _, sibling := range s.siblings {
			switch {
			case sibling.Namespace != "":
			case !sibling.needed:
				if err := join(sibling, namespace); err != nil {
					return err
				}
			case sibling.joined != namespace && namespace != "":
				return fmt.Errorf("%s: this file is included from both %s and %s, so it needs a namespace of its own",
					d.abs(sibling.name), sibling.joined, namespace)
			}
		}
		return nil
	}

	declared, only := map[string]bool{}, ""
	for _, s := range sources {
		if s.Namespace != "" {
			declared[s.Namespace], only = true, s.Namespace
			if err := join(s, s.Namespace); err != nil {
				return err
			}
		}
	}
	if len(declared) > 1 {
		only = ""
	}
	for _, s := range sources {
		if !s.needed && !s.Program {
			if err := join(s, only); err != nil {
				return err
			}
		}
	}
	return nil
}

// groupBy splits items by a key, in the order of first appearance.
func groupBy[T any](items []T, key func(T) string) [][]T {
	var groups [][]T
	index := map[string]int{}
	for _, item := range items {
		i, seen := index[key(item)]
		if !seen {
			i, index[key(item)] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// splitByFile gives each file of one namespace a group, with that file first.
// A file that only joined the namespace cannot be built alone, and goes with
// the first file that needs it. The groups are runs of an order in which
// included files come first, so they form no cycle.
func splitByFile(files []*source) [][]*source {
	standsAlone := func(s *source) bool { return s.Namespace == s.joined }
	unplaced := map[*source]bool{}
	for _, s := range files {
		unplaced[s] = true
	}
	var groups [][]*source
	var waiting []*source
	var place func([]*source)
	place = func(sources []*source) {
		for _, alone := range []bool{true, false} {
			for _, s := range sources {
				if !unplaced[s] || standsAlone(s) != alone {
					continue
				}
				delete(unplaced, s)
				place(s.siblings)
				if alone {
					groups, waiting = append(groups, append([]*source{s}, waiting...)), nil
				} else {
					waiting = append(waiting, s)
				}
			}
		}
	}
	place(files)
	if len(groups) == 0 {
		return [][]*source{waiting}
	}
	groups[len(groups)-1] = slices.Concat(groups[len(groups)-1], waiting)
	return groups
}
