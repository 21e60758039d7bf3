package shape

import (
	"fmt"
	"slices"
	"sort"
)

// checker asks whether one layout is the other, grown in the ways that `breaking --wire-only` passes.
// Its steps write nothing: they only find a field that the program has set and the node lacks.
type checker struct {
	planner
	// older is the schema that is taken for the earlier. It is the node's if nodeIsOlder.
	older       *Schema
	nodeIsOlder bool
	// guard is set if the message goes to a node that is the older.
	guard bool
	// fallbacks holds the pairs whose defaults have been compared, and zeroable the messages for which zeros will do.
	fallbacks map[[2]*Type]bool
	zeroable  map[*Type]bool
}

// check compares a route's messages, with one of the two taken for the older.
func (r *route) check(nodeIsOlder bool) outcome {
	c := checker{
		planner: newPlanner(r.program, r.node), nodeIsOlder: nodeIsOlder, guard: nodeIsOlder && r.toNode,
		fallbacks: map[[2]*Type]bool{}, zeroable: map[*Type]bool{},
	}
	c.older, _ = sides(nodeIsOlder, r.programSchema, r.nodeSchema)
	old, current := sides(nodeIsOlder, r.program, r.node)
	steps := c.message(old, current)
	if !c.refused() && old.Size != current.Size && old.ID != 0 && len(c.older.at(old)) > 1 {
		c.refuseSizes(old, current, ", and its id is shared, so it is known by its size")
	}
	return outcome{steps: steps, refusals: c.refusals, risks: c.risks}
}

// sides turns the program's and the node's into the older and the newer, and those back again.
func sides[T any](nodeIsOlder bool, a, b T) (T, T) {
	if nodeIsOlder {
		return b, a
	}
	return a, b
}

func (c *checker) refuseSizes(old, current *Type, why string) {
	program, node := sides(c.nodeIsOlder, old, current)
	c.refuse("", "has %d bytes here, and %d on the node%s", program.Size, node.Size, why)
}

// held compares the types of two members.
func (c *checker) held(old, current *Type) (steps []step) {
	program, node := sides(c.nodeIsOlder, old, current)
	switch {
	case !c.spend(1):
	case old.Kind.hasValues() && current.Kind.hasValues():
		c.once(old, current, func() []step { c.enum(old, current); return nil })
	case old.Number.IsInteger() && old.Number == current.Number:
		// An enum or flags stands in for its integer.
	case old.Kind != current.Kind || old.Length != current.Length:
		c.refuseTypes(program, node)
	case old.Kind == Optional:
		steps = optionOf(c.held(old.Elem, current.Elem), current, old)
	case old.Elem != nil:
		c.enter(stop{label: "[]"})
		steps = itemsOfBoth(c.held(old.Elem, current.Elem), current, old)
		c.leave()
	case old.Kind == Union:
		steps = c.once(old, current, func() []step { return c.union(old, current) })
	case old.Kind == Message && c.sameVersion(program, node):
		steps = c.once(old, current, func() []step { return c.message(old, current) })
		if !c.refused() && old.Size != current.Size {
			c.refuseSizes(old, current, ", and a message within another always has its full size")
		}
	}
	return steps
}

// doubtRename refuses a member with another name in a type that the older schema has too. That is another meaning, and no rename.
func (c *checker) doubtRename(old, current *Type, was, now Name) {
	if !c.sameText(was, now) && old.identity() != current.identity() && c.older.declared[current.identity()] && len(c.trail) > 0 {
		program, _ := sides(c.nodeIsOlder, old, current)
		c.refuse(keepType, "is %s here, and the node has another type there, whose members have other names", program)
	}
}

func (c *checker) enum(old, current *Type) {
	program, node := sides(c.nodeIsOlder, old, current)
	// With no type written, it is the values that make an enum unsigned.
	turned := old.Traits&TypeWritten == 0 && (current.Traits&TypeWritten == 0 ||
		old.Number == I32 && current.Number == U32 && slices.ContainsFunc(current.Values, func(v Value) bool { return v.Number >= 1<<31 }))
	if old.Number != current.Number && !turned {
		c.refuseTypes(program, node)
		return
	}
	successors, _, _ := c.pair(old, current, true)
	for i, j := range successors {
		if j < 0 || c.refused() {
			continue
		}
		ours, theirs := sides(c.nodeIsOlder, old.Values[i], current.Values[j])
		if ours.Number != theirs.Number {
			c.refuse("", "has the value %q, which is %s here, and %s on the node", ours.Name.Text,
				IntegerText(ours.Number, program.Number), IntegerText(theirs.Number, node.Number))
		}
		c.doubtRename(old, current, ours.Name, theirs.Name)
	}
}

// alone runs f at a member that only one side has: the newer, or else the older.
func (c *checker) alone(old, current *Type, m *Member, ofNewer bool, f func(fact string)) {
	program, _ := sides(c.nodeIsOlder, old, current)
	switch {
	case ofNewer == c.nodeIsOlder:
		c.enter(stop{program, m.Name.Text, true})
		defer c.leave()
		f("is not on the node")
	case m.Name.Text != "":
		c.enter(stop{program, m.Name.Text, false})
		defer c.leave()
		f("is only on the node")
	case old.Kind == Union:
		f(fmt.Sprintf("lacks the node's arm with the tag %d", m.Tag))
	default:
		f(fmt.Sprintf("lacks the node's field at offset %d", m.Offset))
	}
}

// both runs f at a member that both sides have.
func (c *checker) both(old, current *Type, was, now *Member, f func(ours, theirs *Member)) {
	program, _ := sides(c.nodeIsOlder, old, current)
	ours, theirs := sides(c.nodeIsOlder, was, now)
	c.enter(stop{program, ours.Name.Text, true})
	f(ours, theirs)
	c.leave()
}

// members compares those that two messages or unions have in common, and returns the steps of each of current's.
func (c *checker) members(old, current *Type) (successors []int, kept []bool, steps [][]step) {
	successors, kept, _ = c.pair(old, current, true)
	steps = make([][]step, len(current.Members))
	for i, j := range successors {
		if j < 0 {
			c.alone(old, current, &old.Members[i], false, func(fact string) { c.refuse("", "%s", fact) })
			c.refusals[len(c.refusals)-1].lacking = true
			return nil, nil, nil
		}
	}
	for i, j := range successors {
		was, now := &old.Members[i], &current.Members[j]
		c.both(old, current, was, now, func(ours, theirs *Member) { steps[j] = c.member(was, now, ours, theirs) })
		if c.doubtRename(old, current, was.Name, now.Name); c.refused() {
			break
		}
	}
	return successors, kept, steps
}

func (c *checker) member(was, now, ours, theirs *Member) []step {
	if was.Tag != now.Tag {
		c.refuse("", "has the tag %d here, and %d on the node", ours.Tag, theirs.Tag)
	}
	steps := c.held(was.Type, now.Type)
	c.compareUnits(ours, theirs)
	if was.Has(Extension) != now.Has(Extension) {
		c.refuse("", "is an extension on one side only")
	} else if was.Has(Extension) && !c.refused() {
		c.fallback(was, now)
	}
	return steps
}

// fallback compares what an extension is when a writer leaves it out.
func (c *checker) fallback(was, now *Member) {
	if was.Default != now.Default {
		c.refuse("", "has another default on the node, and an extension falls back on it")
	}
	old, current := was.Type.alwaysHeld(), now.Type.alwaysHeld()
	if old.Kind != Message || current.Kind != Message || c.fallbacks[[2]*Type{old, current}] {
		return
	}
	c.fallbacks[[2]*Type{old, current}] = true
	successors, _, _ := c.pair(old, current, true)
	for i, j := range successors {
		if j >= 0 {
			was, now := &old.Members[i], &current.Members[j]
			c.both(old, current, was, now, func(_, _ *Member) { c.fallback(was, now) })
		}
	}
}

func (c *checker) message(old, current *Type) (steps []step) {
	successors, kept, inner := c.members(old, current)
	if c.refused() {
		return nil
	}
	runs, lastKept, end := reservedRuns(old), slices.Max(append(successors, -1)), current.Size
	for j := range current.Members {
		m := &current.Members[j]
		if !kept[j] {
			run := sort.Search(len(runs), func(i int) bool { return runs[i].end >= m.Offset+m.Type.Size })
			c.alone(old, current, m, true, func(fact string) {
				switch inReserved := run < len(runs) && runs[run].start <= m.Offset; {
				case inReserved && !c.zerosWillDo(m):
					c.refuse("", "%s, and the zeros of the other side's reserved bytes will not do for it", fact)
				case inReserved:
				case m.Has(Extension) && j > lastKept:
					end -= m.Type.Size
				default:
					c.refuse("", "%s", fact)
				}
				if c.guard && !c.refused() {
					inner[j] = c.expectUnset(m, true)
				}
			})
		}
		steps = appendAt(steps, inner[j], m.Name.Text, m.Offset, m.Offset)
	}
	for i, j := range successors {
		if was, now := &old.Members[i], &current.Members[j]; was.Offset != now.Offset {
			c.both(old, current, was, now, func(ours, theirs *Member) {
				c.refuse("", "is at offset %d here, and %d on the node", ours.Offset, theirs.Offset)
			})
		}
	}
	if end != old.Size {
		c.refuseSizes(old, current, "")
	}
	return steps
}

// zerosWillDo reports whether zeros are a valid value of a field, and its default.
func (c *checker) zerosWillDo(m *Member) bool {
	held := m.Type.alwaysHeld()
	if m.Default != "" || m.Has(ExcludesZero) && held.Elem == nil {
		return false
	}
	if held.Kind != Message {
		return true
	}
	will, known := c.zeroable[held]
	if !known {
		will = held.version() == 0 && !slices.ContainsFunc(held.Members, func(m Member) bool { return !c.zerosWillDo(&m) })
		c.zeroable[held] = will
	}
	return will
}

func (c *checker) union(old, current *Type) []step {
	_, kept, inner := c.members(old, current)
	if c.refused() {
		return nil
	}
	arms := map[uint32]arm{}
	for j := range current.Members {
		m := &current.Members[j]
		if !kept[j] && (!old.isOpen() || tagSize+m.Type.Size > old.Size) {
			c.alone(old, current, m, true, func(fact string) { c.refuse("", "%s, and the other side's union has no room for it", fact) })
		}
		if inner[j] != nil {
			arms[m.Tag] = arm{label: m.Name.Text, body: inner[j]}
		}
	}
	if old.isOpen() != current.isOpen() {
		c.refuse("", "is an open union on one side only")
	} else if old.Size != current.Size {
		c.refuseSizes(old, current, "")
	}
	if len(arms) == 0 {
		return nil
	}
	return []step{{op: union, writer: current, reader: old, tables: &tables{arms: arms}}}
}
