package compat

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
)

// members is a message or a union beside its successor.
type members struct {
	*checker
	was, now *declaration
	// successors holds, for each old member, the index of a current one or -1.
	successors []int
	// disturbed is set once a change is found that may push other members along, or change the size.
	disturbed bool
}

// compareMembers reports causes, and not the fields that one of them pushes along.
func (c *checker) compareMembers(old, current *declaration) {
	m := members{checker: c, was: old, now: current, successors: pairMembers(old, current)}
	kept := make([]bool, len(current.members))
	for _, j := range m.successors {
		if j >= 0 {
			kept[j] = true
		}
	}
	var inOrder, added []int
	for j := range current.members {
		if kept[j] {
			inOrder = append(inOrder, j)
		} else {
			added = append(added, j)
		}
	}
	lastKept := -1
	for i, j := range m.successors {
		if was := old.members[i]; j < 0 {
			m.disturb(current.Span, "%s was removed from %s (%s)", m.subject(was), m.place(was), m.sizes())
		} else {
			m.compareMember(was, current.members[j], old.kind == messageKind && j != inOrder[0])
			inOrder, lastKept = inOrder[1:], max(lastKept, j)
		}
	}
	if old.kind == unionKind {
		m.checkUnionGrowth(added)
	} else {
		m.checkMessageGrowth(added, lastKept)
	}
}

func (m *members) compareMember(was, now descriptor.Field, outOfOrder bool) {
	retyped := !m.sameType(was.Type, now.Type)
	switch {
	case was.Tag != now.Tag || outOfOrder:
		m.disturb(now.Span, "%s moved from %s to %s", m.subject(was), m.place(was), m.place(now))
		return
	case retyped && !m.standsIn(was.Type, now.Type):
		m.disturb(now.Span, "%s changed from %s at %s to %s at %s (%s)", m.subject(was), was.Type, m.place(was), now.Type, m.place(now), m.sizes())
		return
	case was.Extension && !now.Extension:
		m.disturb(now.Span, "%s moved out of the extensions block, and older writers may leave it out", m.subject(was))
		return
	case !was.Extension && now.Extension:
		m.disturb(now.Span, "%s moved into the extensions block, and older readers need it", m.subject(was))
		return
	case was.Name != now.Name:
		m.renamedMember = true
		m.breaksSource(now.Span, "%s, at %s, was renamed %q", m.subject(was), m.place(was), now.Name)
	case retyped:
		m.breaksSource(now.Span, "%s changed from %s to %s", m.subject(was), was.Type, now.Type)
	}
	if was.Size != now.Size {
		// The cause is within the type, and is reported there, unless it is an extension.
		m.disturbed = true
		m.checkHeldGrowth(was, now)
	}
	if m.inherited[now.Span] {
		was.Default = now.Default
	}
	for _, change := range memberChanges(was, now) {
		m.reportChange(now.Span, m.subject(was), change)
	}
}

func (m *members) disturb(at diag.Span, format string, args ...any) {
	m.disturbed = true
	m.breaksWire(at, format, args...)
}

func (m *members) subject(f descriptor.Field) string {
	if m.was.kind == unionKind {
		return fmt.Sprintf("arm %q of %s", f.Name, m.now.fullName)
	}
	return fmt.Sprintf("field %q of %s", f.Name, m.now.fullName)
}

func (m *members) place(f descriptor.Field) string {
	if m.was.kind == unionKind {
		return fmt.Sprint("tag ", f.Tag)
	}
	return fmt.Sprint("offset ", f.Offset)
}

func (m *members) sizes() string { return fmt.Sprintf("size %d, now %d", m.was.size, m.now.size) }
