package shape

import (
	"fmt"
	"strings"
)

// Difference is something in which a program's layout and a node's do not agree. It is the error of Pair and Convert.
type Difference struct {
	// Subject is the program's name for the message or the rpc, and Path leads from there to a field, as in "path.points[].x".
	Subject, Path string
	// Problem follows the field's name, and Remedy, which may be empty, says what to change in the program's schema.
	Problem, Remedy string
	// Holder is the full name of the program's innermost declaration on that path. Member is its field, arm or value, or "".
	Holder, Member string
	// Partial is set if only some values fail.
	Partial bool

	// lacking marks what would be no fault if the other side were the older.
	lacking bool
}

func (d *Difference) Error() string {
	if d.Path == "" {
		return d.Subject + " " + d.Problem
	}
	return fmt.Sprintf("field %q of %s %s", d.Path, d.Subject, d.Problem)
}

// The work on one message is bounded, as a description can lead to very many pairs of types. A byte of a default costs 1.
const (
	maxWork  = 1 << 24
	itemWork = 32
	// maxDifferences bounds how many of each sort are kept.
	maxDifferences = 50
)

// planner is what the check and the translation of one message have in common.
type planner struct {
	subject *Type
	// hashed is set if the node's layout comes from a table.
	hashed bool
	work   int
	trail  []stop
	plans  map[[2]*Type][]step

	refusals, risks []*Difference
}

// stop is a part of a path: a member of one of the program's types, or with no holder an item.
type stop struct {
	holder *Type
	label  string
	// own is set if the program has that member.
	own bool
}

func newPlanner(program, node *Type) planner {
	return planner{subject: program, hashed: program.Namespace.Hashed || node.Namespace.Hashed, plans: map[[2]*Type][]step{}}
}

func (p *planner) enter(s stop) { p.trail = append(p.trail, s) }

func (p *planner) leave() { p.trail = p.trail[:len(p.trail)-1] }

func (p *planner) difference(remedy, format string, args []any) *Difference {
	d := &Difference{Subject: p.subject.FullName(), Holder: p.subject.FullName(), Problem: fmt.Sprintf(format, args...), Remedy: remedy}
	var holder stop
	for _, s := range p.trail {
		if s.holder != nil {
			holder, d.Path = s, d.Path+"."
		}
		d.Path += s.label
	}
	if d.Path = strings.TrimPrefix(d.Path, "."); holder.holder != nil {
		d.Holder = holder.holder.FullName()
	}
	if holder.own {
		d.Member = holder.label
	}
	return d
}

// refuse records that the message cannot travel at all.
func (p *planner) refuse(remedy, format string, args ...any) {
	if len(p.refusals) < maxDifferences {
		p.refusals = append(p.refusals, p.difference(remedy, format, args))
	}
}

// risk records that some of its values cannot.
func (p *planner) risk(format string, args ...any) {
	if len(p.risks) < maxDifferences {
		d := p.difference("", format, args)
		d.Partial, p.risks = true, append(p.risks, d)
	}
}

func (p *planner) refused() bool { return len(p.refusals) > 0 }

// spend reports whether there is room for that much more work.
func (p *planner) spend(work int) bool {
	if p.work > maxWork {
		return false
	}
	if p.work += work; p.work > maxWork {
		p.refuse("", "differs from the node's in too many ways to work out")
	}
	return p.work <= maxWork
}

// once plans a pair of declared types the first time that it is met, as it may be reached along very many paths.
func (p *planner) once(a, b *Type, plan func() []step) []step {
	steps, known := p.plans[[2]*Type{a, b}]
	if !known && p.spend(itemWork) {
		steps = plan()
		p.plans[[2]*Type{a, b}] = steps
	}
	return steps
}

// pair returns the successor of each member or value of old, or -1, and whether each of current's is one. Ok is false if the work ran out.
func (p *planner) pair(old, current *Type, bySlot bool) (successors []int, kept []bool, ok bool) {
	if !p.spend(itemWork * (len(old.Members) + len(old.Values) + len(current.Members) + len(current.Values))) {
		return nil, nil, false
	}
	// A field in reserved bytes changes the positions of those after it.
	byOffset := len(reservedRuns(old)) > 0
	was, now := itemsOf(old, byOffset), itemsOf(current, byOffset)
	if !p.spend(nameWork(was) + nameWork(now)) {
		return nil, nil, false
	}
	successors, kept = Matching{Values: old.Kind.hasValues(), BySlot: bySlot, hashed: p.hashed}.Pair(was, now), make([]bool, len(now))
	for _, j := range successors {
		if j >= 0 {
			kept[j] = true
		}
	}
	return successors, kept, true
}

func itemsOf(t *Type, byOffset bool) []Item {
	items := make([]Item, 0, len(t.Values)+len(t.Members))
	for _, value := range t.Values {
		items = append(items, Item{value.Name, value.Was, value.Number})
	}
	for i, m := range t.Members {
		slot := uint64(i)
		if t.Kind == Union {
			slot = uint64(m.Tag)
		} else if byOffset {
			slot = uint64(m.Offset)
		}
		items = append(items, Item{m.Name, m.Was, slot})
	}
	return items
}

func nameWork(items []Item) (work int) {
	for _, item := range items {
		work += len(item.Name.Text)
		for _, name := range item.Was {
			work += itemWork + len(name.Text)
		}
	}
	return work
}

// span is bytes of a message.
type span struct{ start, end int }

func reservedRuns(t *Type) (runs []span) {
	for _, m := range t.Members {
		if m.Gap > 0 {
			runs = append(runs, span{m.Offset - m.Gap, m.Offset})
		}
	}
	if t.Kind == Message && t.Reserved > 0 {
		runs = append(runs, span{t.Size - t.Reserved, t.Size})
	}
	return runs
}

func (p *planner) sameText(a, b Name) bool { return a.hash == b.hash && (p.hashed || a.Text == b.Text) }

// compareUnits refuses two that differ. One that only one side has is no difference.
func (p *planner) compareUnits(program, node *Member) {
	if !program.Has(HasUnit) || !node.Has(HasUnit) || p.sameText(program.Unit, node.Unit) {
		return
	}
	theirs := "another"
	if node.Unit.Text != "" {
		theirs = fmt.Sprintf("%q", node.Unit.Text)
	}
	p.refuse("keep the unit, or add a field with the new one", "has the unit %q here, and %s on the node", program.Unit.Text, theirs)
}

const keepType = "keep the type, or add a field with the new one"

func (p *planner) refuseTypes(program, node *Type) {
	p.refuse(keepType, "is %s here, and %s on the node", program, node)
}

// sameVersion refuses two messages that begin with different bytes.
func (p *planner) sameVersion(program, node *Type) bool {
	if program.version() != node.version() {
		p.refuse(keepType, "has the version %d here, and %d on the node", program.version(), node.version())
	}
	return program.version() == node.version()
}

// unset returns the bytes of a field that nobody set, or nil if it has no such value. With orZero, zeros serve where there is no default.
func (p *planner) unset(m *Member, orZero bool) []byte {
	if !p.spend(m.Type.Size) {
		return nil
	}
	wire := make([]byte, m.Type.Size)
	if !p.fillMember(wire, m, orZero) {
		return nil
	}
	return wire
}

func (p *planner) fillMember(wire []byte, m *Member, orZero bool) bool {
	if m.Has(HasDefault) {
		copy(wire, m.Default)
		return true
	}
	// The language gives every extension a value to fall back on.
	return p.fill(wire, m.Type, orZero || m.Has(Extension))
}

func (p *planner) fill(wire []byte, t *Type, orZero bool) bool {
	if !p.spend(1) {
		return false
	}
	switch t.Kind {
	case Optional, List, Union:
		return true
	case Array:
		filled := p.fill(wire, t.Elem, orZero)
		for done := t.Elem.Size; done < t.Size; done *= 2 {
			copy(wire[done:t.Size], wire[:done])
		}
		return filled
	case Message:
		wire[0] = t.version()
		for i := range t.Members {
			if m := &t.Members[i]; !p.fillMember(wire[m.Offset:], m, orZero) {
				return false
			}
		}
		return true
	}
	return orZero
}

// expectUnset returns the step that keeps a field from being lost on its way to a node that lacks it.
func (p *planner) expectUnset(m *Member, orZero bool) []step {
	wire := p.unset(m, orZero)
	if wire == nil {
		p.refuse(giveDefault(m), "is not on the node, and has no default, so every value of it would be lost")
		return nil
	}
	p.risk("is not on the node, so a message that sets it fails")
	return []step{{op: expect, bytes: wire}}
}

func giveDefault(m *Member) string {
	switch kind := m.Type.Kind; {
	case kind <= Text || kind.hasValues():
		return "give it a default, or make it optional"
	case kind == Message:
		return "give each of its fields a default, or make it optional"
	}
	return "make it optional, or a list"
}
