package main

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/startup"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/compat"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// baseline is a rho_breaking_test.
type baseline struct {
	*request
	file    string
	sources *sources
	current *descriptor.Descriptor
}

func loadBaseline(r *request) (b *baseline, err error) {
	b = &baseline{request: r}
	if b.file, err = inWorkspace(r.path); err != nil {
		return nil, err
	}
	if b.sources, err = loadSources(r); err != nil {
		return nil, err
	}
	b.current = descriptor.Of(b.sources.Schema)
	return b, nil
}

// readRecord returns a descriptor with nothing in it for a file that is missing or empty.
func readRecord(file string) (*descriptor.Descriptor, error) {
	if info, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return &descriptor.Descriptor{}, nil
	}
	return descriptor.ReadFile(file)
}

func has(d *descriptor.Descriptor, namespace string) bool {
	return slices.ContainsFunc(d.Namespaces, func(n descriptor.Namespace) bool { return n.Name == namespace })
}

// guards finds the tests that have a namespace now.
type guards struct {
	// gained holds those whose baseline lacks it so far.
	gained, all, byFamily map[string][]*baseline
}

var versionSuffix = startup.Regexp(`\.v\d+$`)

// family is what the versions of a namespace have in common.
func family(namespace string) string { return versionSuffix().ReplaceAllString(namespace, "") }

func (g guards) add(b *baseline, old *descriptor.Descriptor) {
	own := b.sources.filesOf(b.own)
	for _, n := range b.sources.Namespaces {
		if !slices.ContainsFunc(own, func(file *schema.File) bool { return slices.Contains(n.Files, file) }) {
			continue
		}
		if !has(old, n.Name) {
			g.gained[n.Name] = append(g.gained[n.Name], b)
		}
		// Schemas with no namespace have nothing to do with each other.
		if n.Name != "" {
			g.all[n.Name] = append(g.all[n.Name], b)
			g.byFamily[family(n.Name)] = append(g.byFamily[family(n.Name)], b)
		}
	}
}

func (g guards) heirs(namespace string) []*baseline {
	if gained := g.gained[namespace]; gained != nil {
		return gained
	}
	return g.all[namespace]
}

// checkBaselines holds each recorded namespace against the test that has it now, which after a move is
// another. A stale baseline may go unchecked only with the last version of its schema.
func checkBaselines(baselines []*baseline, stale []string) error {
	g := guards{map[string][]*baseline{}, map[string][]*baseline{}, map[string][]*baseline{}}
	records := map[*baseline]*descriptor.Descriptor{}
	for _, b := range baselines {
		old, err := readRecord(b.file)
		if err != nil {
			return err
		}
		records[b] = old
		g.add(b, old)
	}
	var breaks []error
	check := func(file string, old *descriptor.Descriptor, namespaces []string, tests ...*baseline) {
		for _, b := range tests {
			breaks = append(breaks, compat.Check(file, part(old, namespaces), b.sources.Schema, b.compat))
		}
	}
	for _, b := range baselines {
		old := records[b]
		var moved, stayed []string
		for _, n := range old.Namespaces {
			if heirs := g.heirs(n.Name); heirs != nil && !has(b.current, n.Name) {
				moved = append(moved, n.Name)
				check(b.file, old, []string{n.Name}, heirs...)
			}
		}
		left := part(old, moved)
		for _, n := range old.Namespaces {
			if has(b.current, n.Name) || !has(left, n.Name) {
				stayed = append(stayed, n.Name)
			}
		}
		if stayed != nil {
			check(b.file, old, stayed, b)
		}
	}
	for _, file := range stale {
		old, err := readRecord(file)
		if err != nil {
			return err
		}
		for _, n := range old.Namespaces {
			if heirs := g.heirs(n.Name); heirs != nil {
				check(file, old, []string{n.Name}, heirs...)
			} else if others := g.byFamily[family(n.Name)]; others != nil {
				check(file, old, []string{n.Name}, others[0])
			}
		}
	}
	return errors.Join(breaks...)
}

// part returns some namespaces of a descriptor, with those that they refer to.
func part(d *descriptor.Descriptor, namespaces []string) *descriptor.Descriptor {
	wanted := map[string]bool{}
	var want func(string)
	want = func(name string) {
		i := slices.IndexFunc(d.Namespaces, func(n descriptor.Namespace) bool { return n.Name == name })
		if i < 0 || wanted[name] {
			return
		}
		wanted[name] = true
		for _, t := range references(&d.Namespaces[i]) {
			if t != "" && !t.IsBuiltin() {
				want(t.Base()[:max(strings.LastIndex(t.Base(), "."), 0)])
			}
		}
	}
	for _, name := range namespaces {
		want(name)
	}
	some := *d
	some.Namespaces = slices.DeleteFunc(slices.Clone(d.Namespaces), func(n descriptor.Namespace) bool { return !wanted[n.Name] })
	return &some
}

func references(n *descriptor.Namespace) (types []descriptor.Type) {
	addFields := func(fields []descriptor.Field) {
		for _, field := range fields {
			types = append(types, field.Type)
		}
	}
	for _, message := range n.Messages {
		addFields(message.Fields)
	}
	for _, union := range n.Unions {
		addFields(union.Arms)
	}
	for _, rpc := range n.RPCs {
		types = append(types, rpc.Request, rpc.Response, rpc.Error)
	}
	for _, service := range n.Services {
		for _, member := range slices.Concat(service.RPCs, service.Events) {
			types = append(types, descriptor.Type(member))
		}
	}
	return types
}
