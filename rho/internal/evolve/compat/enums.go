package compat

import (
	"fmt"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
)

func (c *checker) compareEnumTypes(old, current *declaration) {
	large := slices.IndexFunc(current.values, descriptor.EnumValue.NeedsUnsigned)
	switch {
	case !old.typeWritten && old.integer == "i32" && current.integer == "u32" && large >= 0:
		value := current.values[large]
		c.breaksSource(value.Span, "value %q is above 0x7FFFFFFF, so %s changed from signed to unsigned", value.Name, current)
	case !old.typeWritten && !current.typeWritten:
		// It turns signed only if a value is changed or removed, which is reported.
	case old.integer != current.integer:
		c.breaksWire(current.Span, "the type of %s changed from %s to %s", current.fullName, old.integer, current.integer)
	case old.flags && !current.flags:
		c.breaksSource(current.Span, "%s changed from flags to an enum", current.fullName)
	case !old.flags && current.flags:
		c.breaksSource(current.Span, "%s changed from an enum to flags", current.fullName)
	case old.typeWritten != current.typeWritten:
		c.reportChange(current.Span, current.String(), change{breaksCode, fmt.Sprintf(`gained or lost its ": %s", which changes its type in generated code`, old.integer)})
	}
}

func (c *checker) compareValues(old, current *declaration) {
	successors, movedIDs := pairValues(old, current), c.movedIDs(old)
	named := map[descriptor.Value]bool{}
	for i, j := range successors {
		if j >= 0 && current.values[j].Number == old.values[i].Number {
			named[old.values[i].Number] = true
		}
	}
	for i, j := range successors {
		was := old.values[i]
		switch {
		case j < 0 && named[was.Number]:
			c.breaksSource(current.Span, "value %q of %s, one of the names for %s, was removed", was.Name, current.fullName, was.Number)
		case j < 0 && movedIDs[was.Name]:
			c.breaksSource(current.Span, "value %q of %s was removed while its message keeps the id", was.Name, current.fullName)
		case j < 0:
			c.breaksWire(current.Span, "value %q (%s) of %s was removed", was.Name, was.Number, current.fullName)
		default:
			c.compareValue(current, was, current.values[j])
		}
	}
}

func (c *checker) compareValue(enum *declaration, was, now descriptor.EnumValue) {
	switch {
	case now.Number != was.Number && now.Name != was.Name && len(was.Was)+len(now.Was) > 0:
		c.breaksWire(now.Span, "value %q of %s, now %q, changed from %s to %s", was.Name, enum.fullName, now.Name, was.Number, now.Number)
	case now.Number != was.Number && now.Name != was.Name:
		c.breaksWire(now.Span, "value %q of %s, which generated code spells as it does %q, changed from %s to %s",
			was.Name, enum.fullName, now.Name, was.Number, now.Number)
	case now.Number != was.Number:
		c.breaksWire(now.Span, "value %q of %s changed from %s to %s", was.Name, enum.fullName, was.Number, now.Number)
	case now.Name != was.Name:
		c.renamedMember = true
		c.breaksSource(now.Span, "value %q of %s was renamed %q", was.Name, enum.fullName, now.Name)
	}
	for _, change := range cNameChanges(was.CName, now.CName) {
		c.reportChange(now.Span, fmt.Sprintf("value %q of %s", was.Name, enum.fullName), change)
	}
}
