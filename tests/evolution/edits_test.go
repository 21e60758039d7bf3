package evolution_test

import (
	"slices"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
)

// risk is what the manual says of an edit, on the wire.
type risk uint8

const (
	safe risk = iota
	unsafe
	// doubtful depends on where the type is used, and only the programs say whether the verdict is right.
	doubtful
)

// An edit changes a type, or one of its members. It returns false, having changed nothing, where it does not suit.
type edit struct {
	name string
	risk risk
	// grows is set on a safe edit that adds something to the wire.
	grows    bool
	kinds    []rs.Kind
	ofType   func(h *history, t *rs.Type) bool
	ofMember func(h *history, t *rs.Type, i int) bool
}

var (
	messages   = []rs.Kind{rs.Message}
	unions     = []rs.Kind{rs.Union}
	enums      = []rs.Kind{rs.Enum}
	composites = []rs.Kind{rs.Message, rs.Union}
	allKinds   = []rs.Kind{rs.Message, rs.Union, rs.Enum}
)

var edits = []edit{
	{name: "an extension", grows: true, kinds: messages, ofType: func(h *history, t *rs.Type) bool { return !h.isHeld(t) && h.extend(t, len(t.Members)) }},
	{name: "an empty block", kinds: messages, ofType: func(h *history, t *rs.Type) bool {
		return !h.sharesID(t) && set(&t.Extensible, true)
	}},
	{name: "a field in reserved bytes", grows: true, kinds: messages, ofType: func(h *history, t *rs.Type) bool {
		return h.takeReserved(t, func(m rs.Member) bool { return fallsToZeros(m) && fallsInRange(m) })
	}},
	{name: "an arm in the room", grows: true, kinds: unions, ofType: func(h *history, t *rs.Type) bool { return t.IsOpen() && h.addArm(t, true) }},
	{name: "a value or flag added", kinds: enums, ofType: func(h *history, t *rs.Type) bool {
		t.Members = append(t.Members, rs.Member{Name: h.freshName(), Number: 1 << h.IntN(7)})
		return true
	}},
	{name: "an enum's type written", kinds: enums, ofType: func(_ *history, t *rs.Type) bool { return set(&t.Base, t.Carrier()) }},
	{name: "an integer named", kinds: composites, ofMember: (*history).nameInteger},
	{name: "a rename", kinds: allKinds, ofMember: func(_ *history, t *rs.Type, i int) bool {
		return set(&t.Members[i].Name, identity(t.Members[i])+renamedSuffix)
	}},
	{name: "a deprecation", kinds: allKinds, ofMember: func(_ *history, t *rs.Type, i int) bool { return set(&t.Members[i].Deprecated, "unused") }},
	{name: "a name in C", kinds: allKinds, ofMember: func(h *history, t *rs.Type, i int) bool { return set(&t.Members[i].CName, "c_"+h.freshName()) }},
	{name: "a unit added", kinds: composites, ofMember: func(_ *history, t *rs.Type, i int) bool {
		return t.Members[i].Unit == "" && t.Members[i].Type.Innermost().IsNumber() && set(&t.Members[i].Unit, "m")
	}},
	{name: "a range removed", kinds: composites, ofMember: func(_ *history, t *rs.Type, i int) bool { return set(&t.Members[i].Range, nil) }},
	{name: "a range of 0 to 9", kinds: composites, ofMember: func(_ *history, t *rs.Type, i int) bool {
		m := &t.Members[i]
		return m.Default == nil && isInteger(m.Type.Innermost()) && set(&m.Range, &rs.Range{High: rs.Value{Bits: 9}})
	}},
	{name: "an ordinary default", kinds: messages, ofMember: func(h *history, t *rs.Type, i int) bool {
		return !h.isHeld(t) && !t.Members[i].Extension && h.changeDefault(&t.Members[i])
	}},

	{name: "a nested default", risk: doubtful, kinds: messages, ofMember: func(h *history, t *rs.Type, i int) bool {
		return h.isHeld(t) && !t.Members[i].Extension && h.changeDefault(&t.Members[i])
	}},

	{name: "a nested extension", risk: unsafe, kinds: messages, ofType: func(h *history, t *rs.Type) bool {
		return isHeldIn(h.after.Schema, t, false) && h.extend(t, len(t.Members))
	}},
	{name: "an extension inserted", risk: unsafe, kinds: messages, ofMember: func(h *history, t *rs.Type, i int) bool { return t.Members[i].Extension && h.extend(t, i) }},
	{name: "an extension's default", risk: unsafe, kinds: messages, ofMember: func(h *history, t *rs.Type, i int) bool {
		return t.Members[i].Extension && h.changeDefault(&t.Members[i])
	}},
	{name: "a field moved into the block", risk: unsafe, kinds: messages, ofMember: func(_ *history, t *rs.Type, i int) bool {
		return t.Extensible && i == firstExtension(t)-1 && t.Members[i].Reserved+t.Reserved == 0 && set(&t.Members[i].Extension, true)
	}},
	{name: "a field moved out of the block", risk: unsafe, kinds: messages, ofMember: func(_ *history, t *rs.Type, i int) bool {
		return i == firstExtension(t) && t.Reserved == 0 && set(&t.Members[i].Extension, false)
	}},
	{name: "reserved bytes for what is not zeros", risk: unsafe, kinds: messages, ofType: func(h *history, t *rs.Type) bool {
		return h.takeReserved(t, func(m rs.Member) bool { return m.Default != nil && !fallsToZeros(m) })
	}},
	{name: "reserved bytes for a message", risk: unsafe, kinds: messages, ofType: func(h *history, t *rs.Type) bool {
		return h.takeReserved(t, func(m rs.Member) bool { return m.Default == nil && !fallsToZeros(m) })
	}},
	{name: "reserved bytes for a range without 0", risk: unsafe, kinds: messages, ofType: func(h *history, t *rs.Type) bool {
		return h.takeReserved(t, func(m rs.Member) bool { return fallsToZeros(m) && !fallsInRange(m) })
	}},
	{name: "reserved bytes resized", risk: unsafe, kinds: messages, ofType: func(h *history, t *rs.Type) bool {
		gap := gapBefore(t, h.IntN(firstExtension(t)+1))
		return set(gap, max(0, *gap+pick(h, -1, 1)))
	}},
	{name: "a field moved within reserved bytes", risk: unsafe, kinds: messages, ofMember: func(_ *history, t *rs.Type, i int) bool {
		if t.Members[i].Reserved == 0 {
			return false
		}
		t.Members[i].Reserved--
		*gapBefore(t, i+1)++
		return true
	}},
	{name: "a field inserted", risk: unsafe, kinds: messages, ofType: func(h *history, t *rs.Type) bool {
		t.Members = slices.Insert(t.Members, h.IntN(firstExtension(t)+1), h.newMember(t))
		return true
	}},
	{name: "a member removed", risk: unsafe, kinds: composites, ofMember: func(_ *history, t *rs.Type, i int) bool {
		t.Members = slices.Delete(t.Members, i, i+1)
		return true
	}},
	{name: "two fields swapped", risk: unsafe, kinds: messages, ofMember: func(h *history, t *rs.Type, i int) bool {
		a, b := &t.Members[i], &t.Members[h.IntN(len(t.Members))]
		*a, *b = *b, *a
		a.Extension, a.Reserved, b.Extension, b.Reserved = b.Extension, b.Reserved, a.Extension, a.Reserved
		return a != b
	}},
	{name: "two numbers swapped", risk: unsafe, kinds: []rs.Kind{rs.Union, rs.Enum}, ofMember: func(h *history, t *rs.Type, i int) bool {
		a, b := &t.Members[i], &t.Members[h.IntN(len(t.Members))]
		a.Number, b.Number = b.Number, a.Number
		return a.Number != b.Number
	}},
	{name: "another integer", risk: unsafe, kinds: composites, ofMember: func(h *history, t *rs.Type, i int) bool {
		m, other := &t.Members[i], h.integer()
		return isInteger(m.Type) && m.Default == nil && m.Range == nil && other.ScalarName() != m.Type.ScalarName() && set(&m.Type, other)
	}},
	{name: "another length", risk: unsafe, kinds: composites, ofMember: func(_ *history, t *rs.Type, i int) bool {
		was := t.Members[i].Type
		return slices.Contains([]rs.Kind{rs.Text, rs.Array, rs.List}, was.Kind) && set(&t.Members[i].Type, &rs.Type{Kind: was.Kind, Length: was.Length + 1, Elem: was.Elem})
	}},
	{name: "a field made optional", risk: unsafe, kinds: messages, ofMember: func(_ *history, t *rs.Type, i int) bool {
		m := &t.Members[i]
		if m.Default != nil || m.Type.Kind == rs.Option || m.Type.Kind == rs.Union {
			return false
		}
		m.Type, m.Reserved = &rs.Type{Kind: rs.Option, Elem: m.Type}, max(0, m.Reserved-1)
		return true
	}},
	{name: "another unit", risk: unsafe, kinds: composites, ofMember: func(_ *history, t *rs.Type, i int) bool {
		return t.Members[i].Unit != "" && set(&t.Members[i].Unit, "furlongs")
	}},
	{name: "an enum widened", risk: unsafe, kinds: enums, ofType: func(_ *history, t *rs.Type) bool {
		was := t.Carrier()
		return was.Length < 8 && set(&t.Base, &rs.Type{Kind: was.Kind, Length: 2 * was.Length})
	}},
	{name: "an arm in a closed union", risk: unsafe, kinds: unions, ofType: func(h *history, t *rs.Type) bool { return !t.IsOpen() && h.addArm(t, true) }},
	{name: "an arm beyond the room", risk: unsafe, kinds: unions, ofType: func(h *history, t *rs.Type) bool { return t.IsOpen() && h.addArm(t, false) }},
	{name: "a union opened", risk: unsafe, kinds: unions, ofType: func(_ *history, t *rs.Type) bool { return !t.IsOpen() && set(&t.Reserved, 1) }},
	{name: "a union closed", risk: unsafe, kinds: unions, ofType: func(_ *history, t *rs.Type) bool { return set(&t.Reserved, 0) }},
	{name: "more room in a union", risk: unsafe, kinds: unions, ofType: func(_ *history, t *rs.Type) bool { return t.IsOpen() && set(&t.Reserved, t.Room()+1) }},
}

// set reports whether it changed anything.
func set[T comparable](place *T, value T) bool {
	changed := *place != value
	*place = value
	return changed
}

func (h *history) extend(t *rs.Type, at int) bool {
	m := h.newMember(t)
	if h.sharesID(t) || !fallsInRange(m) {
		return false
	}
	m.Extension = true
	t.Members, t.Extensible = slices.Insert(t.Members, at, m), true
	return true
}

// takeReserved puts a field of the wanted sort anywhere within some reserved bytes.
func (h *history) takeReserved(t *rs.Type, wanted func(rs.Member) bool) bool {
	for range 50 {
		at, m := h.IntN(firstExtension(t)+1), h.newMember(t)
		if gap := gapBefore(t, at); m.Type.Size() <= *gap && wanted(m) {
			m.Reserved = h.IntN(*gap - m.Type.Size() + 1)
			*gap -= m.Reserved + m.Type.Size()
			t.Members = slices.Insert(t.Members, at, m)
			return true
		}
	}
	return false
}

func (h *history) addArm(t *rs.Type, fitting bool) bool {
	arm := h.newMember(t)
	if arm.Type.Size() <= t.Room() != fitting {
		return false
	}
	// No random value has such a tag for an unknown arm.
	arm.Number = int64(1000 + h.serial)
	t.Members = append(t.Members, arm)
	return true
}

// nameInteger makes an integer an enum or flags of its own type.
func (h *history) nameInteger(t *rs.Type, i int) bool {
	m := &t.Members[i]
	if !isInteger(m.Type) {
		return false
	}
	enum := &rs.Type{
		Kind: rs.Enum, Name: rs.Pascal(h.freshName()), File: t.File, Base: m.Type,
		Flags: m.Type.Kind == rs.Unsigned && h.IntN(2) == 0, Members: []rs.Member{{Name: "ONE", Number: 1}},
	}
	t.File.Types = slices.Insert(t.File.Types, 0, enum)
	m.Type, m.Range, m.Unit = enum, nil, ""
	return true
}
