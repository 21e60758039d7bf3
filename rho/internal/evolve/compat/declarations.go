package compat

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
)

func (c *checker) compareKept(old *descriptor.Namespace) {
	for _, d := range c.old.byNamespace[old.Name] {
		if d.partner != nil {
			c.compare(d, d.partner)
		}
	}
}

func (c *checker) reportRemovals(old *descriptor.Namespace) {
	declarations := c.old.byNamespace[old.Name]
	place := cmp.Or(old.Span, c.baseline)
	if current := c.current.namespaces[old.Name]; current != nil {
		place = current.Span
	} else if !slices.ContainsFunc(declarations, func(d *declaration) bool { return d.partner != nil || d.replaced }) {
		c.report.Errorf(place, "%s is gone, and boards in the field may still speak it; keep it beside any new version",
			cmp.Or(old.Name, fmt.Sprint("version ", old.Version)))
		return
	}
	for _, d := range declarations {
		if d.partner == nil {
			c.reportRemoved(d, place)
		}
	}
}

func (c *checker) reportRemoved(old *declaration, at diag.Span) {
	switch {
	case old.owner != nil:
		// The finding on its rpc covers it.
	case old.kind == constantKind || old.kind == serviceKind:
		c.breaksSource(at, "%s was removed or renamed", old)
	case old.kind == rpcKind || old.event:
		c.breaksWire(at, "%s, with the id %s, was removed, or renamed so that its id changed", old, idText(old.id))
	case old.id != 0:
		c.breaksWire(at, "%s, with the id %s, was removed", old, idText(old.id))
	case c.allIDsMoved(old):
		c.breaksSource(at, "%s was removed while its messages keep their ids", old)
	case old.replaced:
		c.breaksSource(at, "%s was replaced by a type of the same layout", old)
	default:
		c.breaksWire(at, "%s was removed", old)
	}
}

func (c *checker) compare(old, current *declaration) {
	// Without an id, the program passed its own, so giving a message one changes nothing known.
	idChanged := old.id != 0 && old.id != current.id
	if old.event && !current.event {
		c.breaksWire(current.Span, "%s was removed from its service, and only its message is left", old)
	} else if idChanged && old.kind == messageKind {
		c.breaksWire(current.Span, "the id of %s changed from %s to %s", current.fullName, idText(old.id), idText(current.id))
	}
	if old.fullName != current.fullName && old.owner == nil && !idChanged {
		c.breaksSource(current.Span, "%s was renamed %s", old, current.fullName)
		c.doubtRename(old, current)
	}
	for _, change := range slices.Concat(cNameChanges(old.cName, current.cName), unitChanges(old.unit, current.unit)) {
		// A constant does not travel.
		change.verdict = min(change.verdict, breaksUse)
		c.reportChange(current.Span, current.String(), change)
	}
	c.compareSides(old, current)
	c.compareContents(old, current)
}

func (c *checker) compareContents(old, current *declaration) {
	switch old.kind {
	case messageKind, unionKind:
		c.compareMembers(old, current)
	case enumKind:
		c.compareEnumTypes(old, current)
		c.compareValues(old, current)
	case rpcKind:
		c.compareBlocks(old, current)
		c.compareTransfers(old, current)
	case serviceKind:
		c.compareService(old, current)
	}
}

func idText(id uint16) string {
	if id == 0 {
		return "none"
	}
	return fmt.Sprintf("%d (0x%04X)", id, id)
}

func (c *checker) compareBlocks(old, current *declaration) {
	if len(current.members) > len(old.members) {
		c.breaksWire(current.Span, "%s gained an error block", current)
	}
	for i, j := range pairMembers(old, current) {
		if was := old.members[i]; j < 0 {
			c.breaksWire(current.Span, "%s lost its %s block", current, was.Name)
		} else if now := current.members[j]; !c.sameType(was.Type, now.Type) {
			c.breaksWire(current.Span, "the %s of %s changed from %s to %s", was.Name, current, was.Type, now.Type)
		}
	}
}
