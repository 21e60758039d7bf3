package compat

import (
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
)

// sameType leaves what is inside a declared type to that type's own comparison.
func (c *checker) sameType(was, now descriptor.Type) bool {
	held := c.old.types[was.Base()]
	if held == nil {
		return was == now
	}
	return held.partner != nil && was.WithBase(held.partner.fullName) == now
}

// standsIn reports whether another type reads the same bytes in the same way: a copy, or an enum for its integer.
func (c *checker) standsIn(was, now descriptor.Type) bool {
	if was.WithBase(now.Base()) != now {
		return false
	}
	var same bool
	old, current := c.old.types[was.Base()], c.current.types[now.Base()]
	switch {
	case old == nil:
		return current != nil && current.integer == was.Base()
	case current == nil:
		same = old.integer == now.Base()
	default:
		same = c.isCopy(old, current)
	}
	old.replaced = old.replaced || same
	return same
}

// isCopy compares two types as if one succeeded the other.
func (c *checker) isCopy(old, current *declaration) bool {
	grew := current.extensible && old.size != current.size
	if grew || old.kind != current.kind || old.kind == messageKind && old.namespace.Version != current.namespace.Version {
		return false
	}
	pair := [2]*declaration{old, current}
	same, known := c.copies[pair]
	if !known {
		trial := checker{Options: Options{WireOnly: true}, report: &diag.Reporter{}, old: c.old, current: c.current, copies: c.copies}
		trial.compareContents(old, current)
		// Other names in a type that was there before are another meaning, and no rename.
		same = !trial.report.Failed() && (current.partner == nil || !trial.renamedMember)
		c.copies[pair] = same
	}
	return same
}
