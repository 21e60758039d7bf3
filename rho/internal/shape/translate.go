package shape

import (
	"slices"
)

// translator works out the steps that turn a writer's bytes into a reader's.
type translator struct {
	planner
	toNode bool
}

func (r *route) translate() outcome {
	t := translator{newPlanner(r.program, r.node), r.toNode}
	steps := t.message(r.ends())
	return outcome{steps: steps, translates: true, refusals: t.refusals, risks: t.risks}
}

// ours turns the writer's and the reader's into the program's and the node's.
func ours[T any](t *translator, writer, reader T) (program, node T) {
	return sides(!t.toNode, writer, reader)
}

// readerName says who reads, in a Difference.
func (t *translator) readerName() string {
	if t.toNode {
		return "the node"
	}
	return "the program"
}

func (t *translator) riskValues(writer, reader *Type) {
	program, node := ours(t, writer, reader)
	t.risk("is %s here, and %s on the node, so a value that does not fit %s's fails", program, node, t.readerName())
}

// held returns the steps for the value of a member.
func (t *translator) held(w, r *Type) []step {
	switch {
	case !t.spend(1):
		return nil
	case w.Kind == Optional || r.Kind == Optional:
		return t.option(w, r)
	case w.Kind.hasValues() && r.Kind.hasValues():
		return t.once(w, r, func() []step { return t.values(w, r) })
	case w.Number == r.Number && (w.Number != Bool || w.Kind == Bool && r.Kind == Bool):
		// An enum or flags stands in for its integer.
		return copyOf(w.Size)
	case w.Kind.IsInteger() && r.Kind.IsInteger():
		if w.Size >= r.Size || w.Kind.IsSigned() && !r.Kind.IsSigned() {
			t.riskValues(w, r)
		}
		return []step{{op: integer, writer: w, reader: r}}
	case w.Kind.IsFloat() && r.Kind.IsFloat():
		if w.Size > r.Size {
			t.riskValues(w, r)
		}
		return []step{{op: float, writer: w, reader: r}}
	case w.Kind != r.Kind || w.Kind == Array && w.Length != r.Length:
		t.refuseTypes(ours(t, w, r))
		return nil
	case w.Kind == Union:
		return t.once(w, r, func() []step { return t.union(w, r) })
	case w.Kind != Message:
		return t.sequence(w, r)
	case !t.sameVersion(ours(t, w, r)):
		return nil
	}
	return t.once(w, r, func() []step { return t.message(w, r) })
}

func (t *translator) option(w, r *Type) []step {
	switch {
	case w.Kind != Optional:
		return appendAt([]step{{op: put, bytes: []byte{1}}}, t.held(w, r.Elem), "", 0, presenceSize)
	case r.Kind != Optional:
		t.riskValues(w, r)
		return []step{{op: option, writer: w, reader: r, body: t.held(w.Elem, r)}}
	}
	body := t.held(w.Elem, r.Elem)
	if isCopy(body, w.Elem, r.Elem) {
		return copyOf(w.Size)
	}
	return []step{{op: option, writer: w, reader: r, body: body}}
}

// sequence is for text, arrays and lists.
func (t *translator) sequence(w, r *Type) []step {
	if w.Length > r.Length {
		t.riskValues(w, r)
	}
	if w.Kind == Text {
		if w.Length == r.Length {
			return copyOf(w.Size)
		}
		return []step{{op: text, writer: w, reader: r}}
	}
	t.enter(stop{label: "[]"})
	defer t.leave()
	body := t.held(w.Elem, r.Elem)
	switch {
	case !isCopy(body, w.Elem, r.Elem):
		return itemsOfBoth(body, w, r)
	case w.Length == r.Length:
		return copyOf(w.Size)
	}
	return []step{{op: items, writer: w, reader: r}}
}

// partners returns, for each member or value of the writer, the index of the reader's or -1, and which of the reader's have one.
// The node's are always taken for the older, so that what goes there and back meets the same partner.
func (t *translator) partners(w, r *Type) (partners []int, paired []bool) {
	program, node := ours(t, w, r)
	successors, kept, ok := t.pair(node, program, false)
	if !ok || !t.toNode {
		return successors, kept
	}
	partners, paired = slices.Repeat([]int{-1}, len(kept)), make([]bool, len(successors))
	for i, j := range successors {
		if j >= 0 {
			partners[j], paired[i] = i, true
		}
	}
	return partners, paired
}

// member returns the steps for a member that both sides have, and the program's name for it.
func (t *translator) member(w, r *Type, i, j int) ([]step, string) {
	holder, _ := ours(t, w, r)
	program, node := ours(t, &w.Members[i], &r.Members[j])
	t.enter(stop{holder, program.Name.Text, true})
	defer t.leave()
	t.compareUnits(program, node)
	return t.held(w.Members[i].Type, r.Members[j].Type), program.Name.Text
}

func (t *translator) message(w, r *Type) []step {
	partners, paired := t.partners(w, r)
	holder, _ := ours(t, w, r)
	steps, same := copyOf(versionSize), w.Size == r.Size && len(w.Members) == len(r.Members)
	for i, j := range partners {
		from := &w.Members[i]
		if j >= 0 {
			to := &r.Members[j]
			body, label := t.member(w, r, i, j)
			steps = appendAt(steps, body, label, from.Offset, to.Offset)
			same = same && from.Offset == to.Offset && isCopy(body, from.Type, to.Type)
			continue
		}
		if same = false; t.toNode {
			t.enter(stop{holder, from.Name.Text, true})
			steps = appendAt(steps, t.expectUnset(from, false), from.Name.Text, from.Offset, 0)
			t.leave()
		}
	}
	for j, isPaired := range paired {
		if to := &r.Members[j]; !isPaired {
			t.enter(stop{holder, to.Name.Text, !t.toNode})
			steps = appendAt(steps, t.supply(to), "", 0, to.Offset)
			t.leave()
		}
	}
	if same {
		return copyOf(w.Size)
	}
	return steps
}

// supply returns the steps for a field that only the reader has.
func (t *translator) supply(m *Member) []step {
	wire := t.unset(m, false)
	switch {
	case wire == nil && t.toNode:
		t.refuse(`keep the field, or if it was renamed, write @was("`+m.Name.Text+`") after the new one`,
			"is only on the node, which has no default for it, and no value is made up")
	case wire == nil:
		t.refuse(giveDefault(m)+", or if it was renamed, write its old name in @was", "is not on the node, and has no default, and no value is made up")
	case !allZero(wire):
		return []step{{op: put, bytes: wire}}
	}
	return nil
}

func (t *translator) union(w, r *Type) []step {
	partners, _ := t.partners(w, r)
	holder, _ := ours(t, w, r)
	// A tag of the reader's must not be reached by an arm that is passed on as unknown.
	arms := map[uint32]arm{}
	for j := range r.Members {
		arms[r.Members[j].Tag] = arm{fails: true}
	}
	meant := make([]bool, len(partners))
	for i := range partners {
		_, meant[i] = arms[w.Members[i].Tag]
	}
	same := w.Size == r.Size && w.isOpen() == r.isOpen() && len(w.Members) == len(r.Members)
	for i, j := range partners {
		from := &w.Members[i]
		a := arm{label: from.Name.Text, tag: from.Tag}
		switch {
		case j >= 0:
			a.tag = r.Members[j].Tag
			a.body, a.label = t.member(w, r, i, j)
		case r.isOpen() && !meant[i] && tagSize+from.Type.Size <= r.Size:
			a.body = copyOf(from.Type.Size)
		default:
			a.fails = true
			t.enter(stop{holder, from.Name.Text, t.toNode})
			t.risk("is an arm that %s lacks and cannot take as unknown, so a message that holds it fails", t.readerName())
			t.leave()
		}
		arms[from.Tag] = a
		same = same && j >= 0 && a.tag == from.Tag && isCopy(a.body, from.Type, r.Members[j].Type)
	}
	if same {
		return copyOf(w.Size)
	}
	return []step{{op: union, writer: w, reader: r, tables: &tables{arms: arms}}}
}
