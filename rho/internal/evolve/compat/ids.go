package compat

import (
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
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
	// extensible is one that has no one size, or nil.
	extensible *declaration
}

func (h *holders) add(d *declaration) {
	h.bySize[d.size] = d
	if d.extensible {
		h.extensible = d
	}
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
	// A message with extensions is read from fewer bytes than it has, and from more.
	case h.extensible != nil:
		return h.extensible
	case d.extensible:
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
			why := "one would be read as the other"
			if d.extensible || other.extensible {
				why = "a message with extensions has no one size to be told apart by"
			}
			c.report.Errorf(d.Span, "%s takes the id %s of %s, and %s; give it an id that this version has never used",
				d.fullName, idText(d.id), other.fullName, why)
		}
	}
}

// idEnumName is the enum that numbers the messages of its namespace.
const idEnumName = "MessageId"

// movedIDs returns the names of the values of an old MessageId whose messages have kept their ids, as they do by an @id.
// It has none for an enum that travels in a field.
func (c *checker) movedIDs(enum *declaration) map[string]bool {
	if enum.kind != enumKind || enum.Name != idEnumName || enum.flags || enum.holder != nil {
		return nil
	}
	moved := map[string]bool{}
	for _, d := range c.old.byNamespace[enum.namespace.Name] {
		if d.hasAddress() && d.partner != nil && d.partner.id == d.id {
			moved[naming.UpperSnake(d.Name)] = true
		}
	}
	return moved
}

// allIDsMoved reports whether an old declaration is a MessageId that no message needs any more.
func (c *checker) allIDsMoved(old *declaration) bool {
	moved := c.movedIDs(old)
	return len(moved) > 0 && !slices.ContainsFunc(old.values, func(v descriptor.EnumValue) bool { return !moved[v.Name] })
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

// fieldNames returns those of a message, or of all the blocks of an rpc, former ones too.
func (x *index) fieldNames(d *declaration) (names []string) {
	for _, member := range d.members {
		if d.kind == rpcKind {
			names = append(names, x.fieldNames(x.types[string(member.Type)])...)
		} else {
			names = append(append(names, member.Name), member.Was...)
		}
	}
	return names
}
