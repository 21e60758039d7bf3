package outline

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/shape"
)

// File is the text of one namespace. Its path is a bare name, by which the others include it.
type File struct{ Path, Text string }

// ErrNoNames is the error for a description with a table in it.
var ErrNoNames = errors.New("the firmware leaves its schema out of flash, and has only a table of layouts")

// maxSource bounds the text, as a description may refer to a long name many times.
const maxSource = 16 << 20

// Source prints a description as a schema with the same bytes, ids and JSON, in the order of the namespaces' names.
func Source(s *shape.Schema) ([]File, error) {
	if !s.HasNames() {
		return nil, ErrNoNames
	}
	var files []File
	room := maxSource
	for _, n := range namespacesOf(s) {
		text := n.print(room)
		if room -= len(text); room < 0 {
			return nil, errors.New("the description would print as more than 16 MiB")
		}
		files = append(files, File{pathOf(n.name), text})
	}
	return files, nil
}

// unnamed is the file of the namespace with no name, and its name beside others, which it would otherwise join.
const unnamed = "protocol"

func pathOf(namespace string) string { return cmp.Or(namespace, unnamed) + ".rho" }

// namespace is the declarations of one, each once.
type namespace struct {
	name string
	// renamed is set if the description has no name for it, so that the ids that it derived must be written.
	renamed  bool
	types    []*shape.Type
	rpcs     []*shape.RPC
	services []*shape.Service
	taken    map[string]bool
}

func namespacesOf(s *shape.Schema) []*namespace {
	byName := map[string]*namespace{}
	var all []*namespace
	// home returns a declaration's namespace, unless that has it already.
	home := func(d *shape.Declaration) *namespace {
		name := d.Namespace.Name.Text
		if byName[name] == nil {
			byName[name] = &namespace{name: name, taken: map[string]bool{}}
			all = append(all, byName[name])
		}
		if byName[name].taken[d.Name.Text] {
			return &namespace{}
		}
		byName[name].taken[d.Name.Text] = true
		return byName[name]
	}
	for _, t := range s.Types {
		n := home(&t.Declaration)
		n.types = append(n.types, t)
	}
	for _, rpc := range s.RPCs {
		n := home(&rpc.Declaration)
		n.rpcs = append(n.rpcs, rpc)
	}
	for _, service := range s.Services {
		n := home(&service.Declaration)
		n.services = append(n.services, service)
	}
	if n := byName[""]; n != nil && len(all) > 1 {
		for n.name, n.renamed = unnamed, true; byName[n.name] != nil; {
			n.name += "_"
		}
	}
	slices.SortFunc(all, func(a, b *namespace) int { return strings.Compare(a.name, b.name) })
	return all
}
