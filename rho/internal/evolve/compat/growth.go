package compat

import (
	"fmt"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// checkMessageGrowth lets a new field take reserved bytes, or be an extension after the last field that was kept.
func (m *members) checkMessageGrowth(added []int, lastKept int) {
	var refused []refusal
	var appended []descriptor.Field
	// pushed is how far the refused fields have pushed those after them.
	free, end, pushed := m.was.reserved, m.now.size, 0
	for _, j := range added {
		f := m.now.members[j]
		meant := descriptor.Field{Offset: f.Offset - pushed, Size: f.Size}
		switch inReserved := reservedAt(m.was.reserved, meant) >= 0; {
		case inReserved && m.current.zeroFault(f) == "":
			free = without(free, meant)
			m.doubtZero(f)
		case inReserved:
			why := fmt.Sprintf("cannot take the reserved bytes at %s: older writers fill them with zeros, and %s", m.place(f), m.current.zeroFault(f))
			refused = append(refused, refusal{f, why})
		case f.Extension && j > lastKept:
			appended, end = append(appended, f), end-f.Size
		case f.Extension:
			refused, pushed = append(refused, refusal{f, fmt.Sprintf("was added at %s (%s), before an older field", m.place(f), m.sizes())}), pushed+f.Size
		default:
			refused, pushed = append(refused, refusal{f, fmt.Sprintf("was added at %s (%s)", m.place(f), m.sizes())}), pushed+f.Size
		}
	}
	m.reportRefusals(refused, free)
	// Without reserved bytes the order of the fields says it all, and the first release never read a descriptor's offsets.
	if !m.disturbed && len(m.was.reserved)+len(m.now.reserved) > 0 {
		m.checkReserved(end)
	}
	if len(appended) > 0 && m.was.sharesID != nil {
		m.disturb(appended[0].Span, "%s is an extension, but boards in the field tell the message from %s, which had its id, by their exact sizes (%s)",
			m.subject(appended[0]), m.was.sharesID.fullName, m.sizes())
	}
	if m.was.extensible && !m.now.extensible && !m.disturbed {
		m.reportChange(m.now.Span, m.now.String(), change{breaksCode, "lost its extensions block, and with it the constant for its minimum size"})
	}
}

// refusal is a new field that breaks, and why, as a phrase that follows its name.
type refusal struct {
	field descriptor.Field
	why   string
}

func (m *members) reportRefusals(refused []refusal, free []descriptor.Reserved) {
	for _, r := range refused {
		if m.disturbed = true; m.report.Full() {
			return
		}
		advice, fixes, left := m.adviseField(r.field, free)
		free = left
		m.report.Suggestf(r.field.Span, fixes, "%s %s; %s", m.subject(r.field), r.why, advice)
	}
}

// checkReserved finds the first run of reserved bytes that has the wrong size. The message ends at end, but for its new extensions.
func (m *members) checkReserved(end int) {
	for i, j := range m.successors {
		if was, now := m.was.members[i], m.now.members[j]; was.Offset != now.Offset {
			m.disturbed = true
			m.report.Suggestf(now.Span, m.mover.ResizeReserved(now.Span, now.Span, was.Offset-now.Offset),
				"%s moved from %s to %s, as the reserved bytes before it changed; %s; %s",
				m.subject(was), m.place(was), m.place(now), m.adviseReserved(now.Offset, was.Offset), m.remedy)
			return
		}
	}
	if end != m.was.size {
		var fixes []diag.Fix
		if m.disturbed = true; len(m.now.members) > 0 {
			fixes = m.mover.ResizeReserved(m.now.members[0].Span, diag.Span{}, m.was.size-end)
		}
		m.report.Suggestf(m.now.Span, fixes, "the reserved bytes at the end of %s changed (%s); %s; %s",
			m.now.fullName, m.sizes(), m.adviseReserved(end, m.was.size), m.remedy)
	}
}

// doubtZero warns of an enum in reserved bytes that has no name for what older writers leave there.
func (m *members) doubtZero(f descriptor.Field) {
	enum := m.current.types[f.Type.Base()]
	if enum == nil || enum.kind != enumKind || enum.flags || f.Type.MayBeEmpty() {
		return
	}
	if !slices.ContainsFunc(enum.values, func(v descriptor.EnumValue) bool { return v.Number.IsZero() }) {
		m.report.Warnf(f.Span, "%s takes reserved bytes, which older writers fill with zeros, and %s has no name for 0; give it one, such as UNKNOWN = 0",
			m.subject(f), enum.fullName)
	}
}

// checkUnionGrowth lets an open union gain arms that fit its room.
func (m *members) checkUnionGrowth(added []int) {
	room := m.was.size - schema.TagSize
	for _, j := range added {
		switch arm := m.now.members[j]; {
		case !m.was.open:
			m.disturb(arm.Span, `%s was added at %s (%s); older readers refuse its tag, as the union had no "reserved N" to keep it open`,
				m.subject(arm), m.place(arm), m.sizes())
		case arm.Size > room:
			m.disturb(arm.Span, "%s was added at %s (%s); it has %d bytes, and the union has room for %d", m.subject(arm), m.place(arm), m.sizes(), arm.Size, room)
		}
	}
	switch {
	case m.was.open && !m.now.open:
		m.breaksWire(m.now.Span, `%s was closed, so it refuses the unknown tags that older programs pass on; it needs "reserved %d"`, m.now, room)
	case m.disturbed:
	case !m.was.open && m.now.open:
		m.breaksWire(m.now.Span, "%s was opened (%s), but older readers refuse every tag that they do not know", m.now, m.sizes())
	case m.was.open && m.was.size != m.now.size:
		m.breaksWire(m.now.Span, `the room of %s changed (%s); arms share it, so it stays "reserved %d" as they are added`, m.now, m.sizes(), room)
	}
}

// checkHeldGrowth reports a member whose message has gained extensions, which only a message that is read alone may lack.
func (m *members) checkHeldGrowth(was, now descriptor.Field) {
	old, current := m.old.types[was.Type.Base()], m.current.types[now.Type.Base()]
	if old == nil || current == nil || !current.extensible || m.report.Full() {
		return
	}
	for _, f := range current.members[slices.Max(append(pairMembers(old, current), -1))+1:] {
		if f.Extension && reservedAt(old.reserved, f) < 0 {
			m.report.Conflictf(now.Span, diag.Note{Span: f.Span, Message: "the extension is here"},
				`%s holds %s, which gained the extension %q (size %d, now %d), and a nested message always has its full size, so %s breaks; `+
					`a nested message grows only into "reserved" bytes, so put the field in those, or among the extensions of a message that none holds; or else %s, with "reserved" there`,
				m.subject(now), current.fullName, f.Name, old.size, current.size, m.now.fullName, m.remedy)
			return
		}
	}
}

// checkFallbacks finds the changed defaults of nested messages, on which a namespace's extensions fall back.
func (c *checker) checkFallbacks(old *descriptor.Namespace) {
	for _, d := range c.old.byNamespace[old.Name] {
		if !d.extensible || d.partner == nil {
			continue
		}
		for i, j := range pairMembers(d, d.partner) {
			if j >= 0 && d.members[i].Extension && d.partner.members[j].Extension {
				now := d.partner.members[j]
				c.compareFallback(d.members[i], now, diag.Note{Span: now.Span, Message: fmt.Sprintf("the extension %q of %s", now.Name, d.partner.fullName)})
			}
		}
	}
}

func (c *checker) compareFallback(was, now descriptor.Field, extension diag.Note) {
	old, current := c.old.alwaysHeld(was), c.current.alwaysHeld(now)
	pair := [2]*declaration{old, current}
	if old == nil || current == nil || c.fallbacks[pair] {
		return
	}
	c.fallbacks[pair] = true
	for i, j := range pairMembers(old, current) {
		if j < 0 {
			continue
		}
		was, now := old.members[i], current.members[j]
		if c.compareFallback(was, now, extension); !sameDefault(was, now) {
			c.inherited[now.Span] = true
			c.report.Conflictf(now.Span, diag.Note{Span: extension.Span, Message: "the extension is here"},
				"field %q of %s changed its default %s, and %s falls back on it%s; %s",
				now.Name, current.fullName, fromTo(was.Default, now.Default), extension.Message, sameBytes, c.remedy)
		}
	}
}
