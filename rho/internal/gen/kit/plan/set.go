package plan

import (
	"math/big"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// Set is libraries that may use each other. It works out what each file needs once, however many plans reach it.
type Set struct {
	nodes map[*model.File]*node
	// owned counts the nodes that have a library.
	owned int
	// walks counts the walks so far, so that a node can say whether this one has met it.
	walks int
	// reached is the memory of the last walk, for the next to use.
	reached []*node
}

type node struct {
	file  *model.File
	owner *ownerNode
	needs []*node
	walk  int
}

type ownerNode struct {
	library *Library
	walk    int
}

// NewSet makes a Set. A file that two libraries have belongs to the later.
func NewSet(libraries []*Library) *Set {
	s := &Set{nodes: map[*model.File]*node{}}
	for _, library := range libraries {
		owner := &ownerNode{library: library}
		for _, file := range library.Files {
			s.node(file).owner = owner
		}
	}
	s.owned = len(s.nodes)
	for _, library := range libraries {
		for _, file := range library.Files {
			for _, needed := range Needs(file) {
				s.nodes[file].needs = append(s.nodes[file].needs, s.node(needed))
			}
		}
	}
	return s
}

func (s *Set) node(file *model.File) *node {
	if s.nodes[file] == nil {
		s.nodes[file] = &node{file: file}
	}
	return s.nodes[file]
}

func (s *Set) owner(file *model.File) *Library {
	if n := s.nodes[file]; n != nil && n.owner != nil {
		return n.owner.library
	}
	return nil
}

// Plans plans the generation of each library.
func (s *Set) Plans(libraries []*Library) (plans []*Plan, err error) {
	plans = make([]*Plan, len(libraries))
	for i, library := range libraries {
		if plans[i], err = s.Plan(library); err != nil {
			return nil, err
		}
	}
	return plans, nil
}

// Plan plans the generation of one of the set's libraries.
func (s *Set) Plan(library *Library) (*Plan, error) {
	p := &Plan{Library: library, Files: library.orderedFiles(), set: s}
	p.Declarations, p.Imports, p.roots = Merge(p.Files), s.imports(library), p.Files
	if len(s.nodes) > s.owned {
		for _, n := range s.reach(p.Files) {
			if n.owner == nil {
				return nil, &UnownedError{n.file}
			}
		}
	}
	return p, nil
}

func (s *Set) reach(files []*model.File) []*node {
	s.walks++
	ordered := s.reached[:0]
	var visit func(n *node)
	visit = func(n *node) {
		n.walk = s.walks
		for _, needed := range n.needs {
			if needed.walk != s.walks {
				visit(needed)
			}
		}
		ordered = append(ordered, n)
	}
	for _, file := range files {
		if n := s.nodes[file]; n.walk != s.walks {
			visit(n)
		}
	}
	s.reached = ordered
	return ordered
}

func (s *Set) imports(library *Library) []*Library {
	var needed []*node
	for _, file := range library.orderedFiles() {
		needed = append(needed, s.nodes[file].needs...)
	}
	return s.otherOwners(library, needed)
}

func (s *Set) otherOwners(own *Library, nodes []*node) (libraries []*Library) {
	s.walks++
	for _, n := range nodes {
		if n.owner != nil && n.owner.walk != s.walks && n.owner.library != own {
			n.owner.walk = s.walks
			libraries = append(libraries, n.owner.library)
		}
	}
	return libraries
}

// Users returns the libraries of plans from one Set and all that those import, each after its
// imports. For each it gives a bit for every plan that is it, or imports it through any chain.
func Users(plans []*Plan) (libraries []*Library, users map[*Library]*big.Int) {
	roots, imports := make([]*Library, len(plans)), map[*Library][]*Library{}
	for i, p := range plans {
		roots[i] = p.Library
	}
	users = map[*Library]*big.Int{}
	libraries = postOrder(roots, func(library *Library) []*Library {
		users[library], imports[library] = new(big.Int), plans[0].set.imports(library)
		return imports[library]
	})
	for i, root := range roots {
		users[root].SetBit(users[root], i, 1)
	}
	for _, library := range slices.Backward(libraries) {
		for _, imported := range imports[library] {
			users[imported].Or(users[imported], users[library])
		}
	}
	return libraries, users
}
