package compat

import (
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
)

// address is what a frame says of its message, apart from the size.
type address struct {
	version uint8
	id      uint16
}

func (d *declaration) address() address { return address{d.namespace.Version, d.id} }

func (d *declaration) hasAddress() bool { return d.kind == messageKind && d.id != 0 }

// holders are the old messages with one address.
type holders struct {
	bySize  map[int]*declaration
	longest *declaration
	// shortestLax is the shortest of those that do not check their size, or nil.
	shortestLax *declaration
}

func (h *holders) add(d *declaration) {
	h.bySize[d.size] = d
	if h.longest == nil || d.size > h.longest.size {
		h.longest = d
	}
	if !d.checksSize && (h.shortestLax == nil || d.size < h.shortestLax.size) {
		h.shortestLax = d
	}
}

// mistakenFor returns an old message whose reader takes d's bytes, or whose bytes d's reader takes, or nil.
func (h *holders) mistakenFor(d *declaration) *declaration {
	switch {
	case h.bySize[d.size] != nil:
		return h.bySize[d.size]
	case h.shortestLax != nil && h.shortestLax.size < d.size:
		return h.shortestLax
	case !d.checksSize && d.size < h.longest.size:
		return h.longest
	}
	return nil
}

// checkNewIDs reports each message that has come to an id by which boards in the field know another.
func (c *checker) checkNewIDs() {
	held := map[address]*holders{}
	for _, d := range c.old.all {
		if d.hasAddress() {
			if held[d.address()] == nil {
				held[d.address()] = &holders{bySize: map[int]*declaration{}}
			}
			held[d.address()].add(d)
		}
	}
	for _, d := range c.current.all {
		// A message that had an id has kept it, or is reported for changing it.
		if !d.hasAddress() || held[d.address()] == nil || d.partner != nil && d.partner.id != 0 {
			continue
		}
		if other := held[d.address()].mistakenFor(d); other != nil {
			c.report.Errorf(d.Span, "%s takes the id %s of %s, and one would be read as the other; give it an id that this version has never used",
				d.fullName, idText(d.id), other.fullName)
		}
	}
}

// doubtRename warns where WireOnly passes an id to a new name, and no field's name shows that it is the same thing.
func (c *checker) doubtRename(old, current *declaration) {
	if !c.WireOnly || old.id == 0 || naming.GoExported(old.Name) == naming.GoExported(current.Name) {
		return
	}
	known := map[string]bool{}
	for _, name := range c.old.fieldNames(old) {
		known[name] = true
	}
	if !slices.ContainsFunc(c.current.fieldNames(current), func(name string) bool { return known[name] }) {
		c.report.Warnf(current.Span, "%s has the id %s of %s, which passes as a rename; if it means something else, give it an id that this version has never used",
			current, idText(current.id), old.fullName)
	}
}

// fieldNames returns those of a message, or of all the blocks of an rpc.
func (x *index) fieldNames(d *declaration) (names []string) {
	for _, member := range d.members {
		if d.kind == rpcKind {
			names = append(names, x.fieldNames(x.types[string(member.Type)])...)
		} else {
			names = append(names, member.Name)
		}
	}
	return names
}
