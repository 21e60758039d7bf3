package compat

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
)

// compareMembers reports causes, and not the fields that one of them pushes along.
func (c *checker) compareMembers(old, current *declaration) {
	noun, place := "field", func(f descriptor.Field) string { return fmt.Sprint("offset ", f.Offset) }
	if old.kind == unionKind {
		noun, place = "arm", func(f descriptor.Field) string { return fmt.Sprint("tag ", f.Tag) }
	}
	subject := func(f descriptor.Field) string { return fmt.Sprintf("%s %q of %s", noun, f.Name, current.fullName) }
	sizes := fmt.Sprintf("size %d, now %d", old.size, current.size)

	successors := pairMembers(old, current)
	kept := make([]bool, len(current.members))
	for _, j := range successors {
		if j >= 0 {
			kept[j] = true
		}
	}
	var inOrder []int
	for j, now := range current.members {
		if kept[j] {
			inOrder = append(inOrder, j)
		} else {
			c.breaksWire(now.Span, "%s was added at %s (%s)", subject(now), place(now), sizes)
		}
	}
	for i, j := range successors {
		was := old.members[i]
		if j < 0 {
			c.breaksWire(current.Span, "%s was removed from %s (%s)", subject(was), place(was), sizes)
			continue
		}
		now, expected := current.members[j], inOrder[0]
		inOrder = inOrder[1:]
		retyped := !c.sameType(was.Type, now.Type)
		switch {
		case was.Tag != now.Tag || old.kind == messageKind && j != expected:
			c.breaksWire(now.Span, "%s moved from %s to %s", subject(was), place(was), place(now))
		case retyped && !c.standsIn(was.Type, now.Type):
			c.breaksWire(now.Span, "%s changed from %s at %s to %s at %s (%s)", subject(was), was.Type, place(was), now.Type, place(now), sizes)
		case was.Name != now.Name:
			c.renamedMember = true
			c.breaksSource(now.Span, "%s, at %s, was renamed %q", subject(was), place(was), now.Name)
		case retyped:
			c.breaksSource(now.Span, "%s changed from %s to %s", subject(was), was.Type, now.Type)
		}
	}
}
