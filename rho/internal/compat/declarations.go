package compat

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/descriptor"
	"github.com/rules-rho/rules_rho/rho/internal/diag"
)

func (c *checker) compareNamespace(old *descriptor.Namespace) {
	c.remedy = remedyFor(old)
	declarations := c.old.byNamespace[old.Name]
	place := cmp.Or(old.Span, c.baseline)
	if current := c.current.namespaces[old.Name]; current != nil {
		place = current.Span
	} else if !slices.ContainsFunc(declarations, func(d *declaration) bool { return d.partner != nil }) {
		c.report.Errorf(place, "%s is gone, and boards in the field may still speak it; keep it beside any new version",
			cmp.Or(old.Name, fmt.Sprint("version ", old.Version)))
		return
	}
	for _, d := range declarations {
		if d.partner == nil {
			c.reportRemoved(d, place)
		} else {
			c.compare(d, d.partner)
		}
	}
}

func (c *checker) reportRemoved(old *declaration, at diag.Span) {
	switch {
	case old.owner != nil:
		// The finding on its rpc covers it.
	case old.kind == constantKind || old.kind == serviceKind:
		c.breaksSource(at, "%s was removed or renamed", old)
	case old.kind == rpcKind:
		c.breaksWire(at, "%s, with the id %s, was removed, or renamed so that its id changed", old, idText(old.id))
	case old.id != 0:
		c.breaksWire(at, "%s, with the id %s, was removed", old, idText(old.id))
	default:
		c.breaksWire(at, "%s was removed", old)
	}
}

func (c *checker) compare(old, current *declaration) {
	// Without an id, the program passed its own, so giving a message one changes nothing known.
	idChanged := old.id != 0 && old.id != current.id
	if idChanged && old.kind == messageKind {
		c.breaksWire(current.Span, "the id of %s changed from %s to %s", current.fullName, idText(old.id), idText(current.id))
	}
	if old.fullName != current.fullName && old.owner == nil && !idChanged {
		c.breaksSource(current.Span, "%s was renamed %s", old, current.fullName)
	}
	switch old.kind {
	case messageKind, unionKind:
		c.compareMembers(old, current)
	case enumKind:
		c.compareValues(old, current)
	case rpcKind:
		c.compareBlocks(old, current)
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

func (c *checker) compareValues(old, current *declaration) {
	byNumber := func(_ int, value descriptor.EnumValue) (string, any) { return value.Name, value.Number }
	for i, j := range pairByName(old.values, current.values, byNumber) {
		was := old.values[i]
		if j < 0 {
			c.breaksWire(current.Span, "value %q (%d) of %s was removed", was.Name, was.Number, current.fullName)
		} else if now := current.values[j]; now.Number != was.Number {
			c.breaksWire(now.Span, "value %q of %s changed from %d to %d", was.Name, current.fullName, was.Number, now.Number)
		} else if now.Name != was.Name {
			c.breaksSource(now.Span, "value %q of %s was renamed %q", was.Name, current.fullName, now.Name)
		}
	}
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

func (c *checker) compareService(old, current *declaration) {
	kept := map[*declaration]bool{}
	for _, name := range current.rpcs {
		kept[c.current.rpcs[name]] = true
	}
	for _, name := range old.rpcs {
		if rpc := c.old.rpcs[name]; rpc != nil && rpc.partner != nil && !kept[rpc.partner] {
			c.breaksSource(current.Span, "%s left %s", rpc, current)
		}
	}
}
