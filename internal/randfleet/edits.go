package randfleet

import (
	"fmt"
	"slices"
	"strings"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
)

// An edit changes a type, or one of its members. It returns false, having changed nothing, where it does not suit.
type edit struct {
	name string
	// harsh is set if no translation is likely to bridge it.
	harsh    bool
	kinds    []rs.Kind
	ofType   func(v *Versions, t *rs.Type) bool
	ofMember func(v *Versions, t *rs.Type, i int) bool
}

var (
	messages   = []rs.Kind{rs.Message}
	unions     = []rs.Kind{rs.Union}
	enums      = []rs.Kind{rs.Enum}
	composites = []rs.Kind{rs.Message, rs.Union}
	numbered   = []rs.Kind{rs.Union, rs.Enum}
	allKinds   = []rs.Kind{rs.Message, rs.Union, rs.Enum}
)

var edits = []edit{
	{name: "a field inserted", kinds: messages, ofType: func(v *Versions, t *rs.Type) bool {
		m := v.newMember(t)
		_, hasUnset := unset(m, false)
		return hasUnset && insert(t, v.IntN(firstExtension(t)+1), m)
	}},
	{name: "any field inserted", harsh: true, kinds: messages, ofType: func(v *Versions, t *rs.Type) bool {
		return insert(t, v.IntN(firstExtension(t)+1), v.newMember(t))
	}},
	{name: "an extension", kinds: messages, ofType: func(v *Versions, t *rs.Type) bool {
		m := v.newMember(t)
		if m.Extension = true; m.Range != nil || v.sharesID(t) {
			return false
		}
		t.Extensible = true
		return insert(t, pick(v, len(t.Members), len(t.Members), firstExtension(t)), m)
	}},
	{name: "a field in reserved bytes", kinds: messages, ofType: (*Versions).takeReserved},
	{name: "reserved bytes resized", kinds: messages, ofType: func(v *Versions, t *rs.Type) bool {
		gap := gapBefore(t, v.IntN(firstExtension(t)+1))
		return set(gap, max(0, *gap+pick(v, -1, 1, 4)))
	}},
	{name: "a field moved into or out of the block", kinds: messages, ofMember: func(_ *Versions, t *rs.Type, i int) bool {
		m, first := &t.Members[i], firstExtension(t)
		return t.Extensible && (i == first || i == first-1) && m.Reserved+t.Reserved == 0 && m.Range == nil && set(&m.Extension, !m.Extension)
	}},
	{name: "a member removed", harsh: true, kinds: composites, ofMember: remove},
	{name: "a value or an arm removed", kinds: numbered, ofMember: remove},
	{name: "two fields swapped", kinds: messages, ofMember: func(v *Versions, t *rs.Type, i int) bool {
		a, b := &t.Members[i], &t.Members[v.IntN(len(t.Members))]
		if a == b || a.Extension != b.Extension {
			return false
		}
		*a, *b = *b, *a
		a.Reserved, b.Reserved = b.Reserved, a.Reserved
		return true
	}},
	{name: "two numbers swapped", kinds: numbered, ofMember: func(v *Versions, t *rs.Type, i int) bool {
		a, b := &t.Members[i], &t.Members[v.IntN(len(t.Members))]
		a.Number, b.Number = b.Number, a.Number
		return a.Number != b.Number
	}},
	{name: "another number", kinds: numbered, ofMember: func(v *Versions, t *rs.Type, i int) bool {
		number := v.freeNumber(t)
		return number != 0 && set(&t.Members[i].Number, number)
	}},
	{name: "a value or an arm added", kinds: numbered, ofType: func(v *Versions, t *rs.Type) bool {
		m := rs.Member{Name: v.freshName()}
		if t.Kind == rs.Union {
			m = v.newMember(t)
		}
		m.Number = v.freeNumber(t)
		return m.Number != 0 && insert(t, len(t.Members), m)
	}},
	{name: "a rename with @was", kinds: allKinds, ofMember: func(v *Versions, t *rs.Type, i int) bool {
		m := &t.Members[i]
		m.Was, m.Name = append(slices.Clip(m.Was), m.Name), v.freshName()
		return true
	}},
	{name: "a bare rename", harsh: true, kinds: allKinds, ofMember: func(v *Versions, t *rs.Type, i int) bool { return set(&t.Members[i].Name, v.freshName()) }},
	{name: "another spelling", kinds: allKinds, ofMember: func(v *Versions, t *rs.Type, i int) bool {
		name := t.Members[i].Name
		return strings.Trim(name, "_") == name && set(&t.Members[i].Name, pick(v, rs.Snake(name), rs.Pascal(name), rs.UpperSnake(name)))
	}},
	{name: "a type renamed", kinds: allKinds, ofType: func(v *Versions, t *rs.Type) bool {
		return t.ID == 0 && rpcOf(t) == nil && set(&t.Name, rs.Pascal(v.freshName()))
	}},
	{name: "another integer", kinds: composites, ofMember: retype(func(v *Versions, t *rs.Type) *rs.Type { return when(isInteger(t), v.integer()) })},
	{name: "another float", kinds: composites, ofMember: retype(func(_ *Versions, t *rs.Type) *rs.Type {
		return when(t.Kind == rs.Float, &rs.Type{Kind: rs.Float, Length: 12 - t.Length})
	})},
	{name: "another bound", kinds: composites, ofMember: retype(func(v *Versions, t *rs.Type) *rs.Type {
		return when(t.Kind == rs.Text || t.Kind == rs.List, &rs.Type{Kind: t.Kind, Length: max(1, t.Length+pick(v, -2, -1, 1)), Elem: t.Elem})
	})},
	{name: "another length or kind of array", harsh: true, kinds: composites, ofMember: retype(func(v *Versions, t *rs.Type) *rs.Type {
		return when(t.Kind == rs.Array, &rs.Type{Kind: pick(v, rs.Array, rs.List), Length: t.Length + v.IntN(2), Elem: t.Elem})
	})},
	{name: "any other type", harsh: true, kinds: composites, ofMember: func(v *Versions, t *rs.Type, i int) bool {
		m := v.newMember(t)
		m.Name, m.Number, m.Reserved, m.Extension = t.Members[i].Name, t.Members[i].Number, t.Members[i].Reserved, t.Members[i].Extension
		t.Members[i] = m
		return true
	}},
	{name: "an integer named", kinds: composites, ofMember: (*Versions).nameInteger},
	{name: "optional or not", kinds: messages, ofMember: func(_ *Versions, t *rs.Type, i int) bool {
		m := &t.Members[i]
		if m.Type.Kind == rs.Option {
			return !m.Extension && set(&m.Type, m.Type.Elem)
		}
		m.Default = nil
		return m.Type.Kind != rs.Union && set(&m.Type, &rs.Type{Kind: rs.Option, Elem: m.Type})
	}},
	{name: "another default", kinds: messages, ofMember: func(v *Versions, t *rs.Type, i int) bool { return v.giveDefault(&t.Members[i]) }},
	{name: "a range removed", kinds: composites, ofMember: func(_ *Versions, t *rs.Type, i int) bool { return set(&t.Members[i].Range, nil) }},
	{name: "a unit", harsh: true, kinds: composites, ofMember: func(v *Versions, t *rs.Type, i int) bool {
		return t.Members[i].Type.Innermost().IsNumber() && set(&t.Members[i].Unit, pick(v, "", "furlongs", "furlongs"))
	}},
	{name: "an enum widened", kinds: enums, ofType: func(v *Versions, t *rs.Type) bool {
		was := t.Carrier()
		return set(&t.Base, &rs.Type{Kind: was.Kind, Length: min(8, was.Length*pick(v, 1, 2, 2))})
	}},
	{name: "flags made an enum", harsh: true, kinds: enums, ofType: func(_ *Versions, t *rs.Type) bool { return set(&t.Flags, false) }},
	{name: "a union's room", kinds: unions, ofType: func(v *Versions, t *rs.Type) bool { return set(&t.Reserved, pick(v, 0, 1, t.Room(), t.Room()+3)) }},
	{name: "an error block", kinds: messages, ofType: (*Versions).toggleError},
	{name: "another transfer", harsh: true, kinds: messages, ofType: func(v *Versions, t *rs.Type) bool {
		rpc := rpcOf(t)
		return rpc != nil && rpc.Transfer != "" && set(&rpc.Transfer, pick(v, "", "upload", "download"))
	}},
}

// set reports whether it changed anything.
func set[T comparable](place *T, value T) bool {
	changed := *place != value
	*place = value
	return changed
}

func when(suits bool, t *rs.Type) *rs.Type {
	if suits {
		return t
	}
	return nil
}

func insert(t *rs.Type, at int, m rs.Member) bool {
	t.Members = slices.Insert(t.Members, at, m)
	return true
}

func remove(_ *Versions, t *rs.Type, i int) bool {
	if t.Kind != rs.Message && len(t.Members) == 1 {
		return false
	}
	t.Members = slices.Delete(t.Members, i, i+1)
	return true
}

// retype changes a member's type, or one within its arrays, lists and option. Its default and range go, as they may not fit.
func retype(change func(*Versions, *rs.Type) *rs.Type) func(*Versions, *rs.Type, int) bool {
	var within func(v *Versions, t *rs.Type) *rs.Type
	within = func(v *Versions, t *rs.Type) *rs.Type {
		if changed := change(v, t); changed != nil || t.Elem == nil {
			return changed
		}
		elem := within(v, t.Elem)
		return when(elem != nil, &rs.Type{Kind: t.Kind, Length: t.Length, Elem: elem})
	}
	return func(v *Versions, t *rs.Type, i int) bool {
		m, changed := &t.Members[i], within(v, t.Members[i].Type)
		if changed != nil {
			m.Type, m.Default, m.Range = changed, nil, nil
		}
		return changed != nil
	}
}

func (v *Versions) freshName() string {
	v.serial++
	return fmt.Sprint("added", v.serial)
}

func (v *Versions) integer() *rs.Type {
	return &rs.Type{Kind: pick(v, rs.Unsigned, rs.Signed), Length: pick(v, 1, 1, 2, 4, 8)}
}

func isInteger(t *rs.Type) bool { return t.Kind == rs.Unsigned || t.Kind == rs.Signed }

// freeNumber returns a tag, a number or a flag that no member has, or 0.
func (v *Versions) freeNumber(t *rs.Type) int64 {
	number := int64(1) << v.IntN(7)
	if slices.ContainsFunc(t.Members, func(m rs.Member) bool { return m.Number == number }) {
		return 0
	}
	return number
}

// newMember returns a field or an arm for t, of any kind.
func (v *Versions) newMember(t *rs.Type) rs.Member {
	inner := pick(v, &rs.Type{Kind: rs.Bool, Length: 1}, &rs.Type{Kind: rs.Text, Length: 3}, &rs.Type{Kind: rs.Float, Length: 4}, v.integer(), v.integer())
	declared := v.After.Types(allKinds...)
	if earlier := declared[:max(0, slices.Index(declared, t))]; len(earlier) > 0 && v.IntN(3) == 0 {
		if held := pick(v, earlier...); held.Size() < 200 && held.Name != "MessageId" && rpcOf(held) == nil && held.File == t.File {
			inner = held
		}
	}
	m := rs.Member{Name: v.freshName(), Type: inner}
	if isInteger(inner) && v.IntN(4) == 0 {
		m.Range = &rs.Range{Low: rs.Value{Bits: v.Uint64N(2)}, High: rs.Value{Bits: 100}}
	}
	switch choice := v.IntN(7); {
	case choice < 2:
		m.Type = &rs.Type{Kind: pick(v, rs.Array, rs.List), Length: 1 + v.IntN(3), Elem: inner}
	case choice == 2 && t.Kind == rs.Message && inner.Kind != rs.Union:
		m.Type = &rs.Type{Kind: rs.Option, Elem: inner}
	case choice < 5 && t.Kind == rs.Message:
		v.giveDefault(&m)
	}
	return m
}

func (v *Versions) giveDefault(m *rs.Member) bool {
	var value rs.Value
	switch kind := m.Type.Kind; {
	case m.Range != nil && m.Type.IsNumber():
		value = pick(v, m.Range.Low, m.Range.High)
	case kind == rs.Text:
		value.Text = pick(v, "", "x")
	case kind == rs.Bool || isInteger(m.Type):
		value = rs.NewValue(v.Rand, m.Type)
	case kind == rs.Enum:
		value.Bits = uint64(pick(v, m.Type.Members...).Number)
	default:
		return false
	}
	m.Default = &value
	return true
}

// takeReserved puts a field anywhere within some reserved bytes.
func (v *Versions) takeReserved(t *rs.Type) bool {
	for range 20 {
		at, m := v.IntN(firstExtension(t)+1), v.newMember(t)
		if gap := gapBefore(t, at); m.Type.Size() <= *gap {
			m.Reserved = v.IntN(*gap - m.Type.Size() + 1)
			*gap -= m.Reserved + m.Type.Size()
			return insert(t, at, m)
		}
	}
	return false
}

// nameInteger makes an integer an enum or flags of its own type.
func (v *Versions) nameInteger(t *rs.Type, i int) bool {
	m := &t.Members[i]
	if !isInteger(m.Type) {
		return false
	}
	m.Type = &rs.Type{
		Kind: rs.Enum, Name: rs.Pascal(v.freshName()), File: t.File, Base: m.Type,
		Flags: m.Type.Kind == rs.Unsigned && v.IntN(2) == 0, Members: []rs.Member{{Name: "ONE", Number: 1}},
	}
	m.Range, m.Unit, t.File.Types = nil, "", slices.Insert(t.File.Types, 0, m.Type)
	return true
}

// toggleError gives an rpc an error block, or takes that away.
func (v *Versions) toggleError(t *rs.Type) bool {
	switch rpc := rpcOf(t); {
	case rpc == nil || t != rpc.Request || v.IntN(3) > 0:
		return false
	case rpc.Error != nil:
		t.File.Types = slices.DeleteFunc(t.File.Types, func(other *rs.Type) bool { return other == rpc.Error })
		rpc.Error = nil
	default:
		rpc.Error = &rs.Type{Kind: rs.Message, Name: rpc.Name + "Error", File: t.File}
		t.File.Types = append(t.File.Types, rpc.Error)
		insert(rpc.Error, 0, v.newMember(rpc.Error))
	}
	return true
}

func (v *Versions) sharesID(t *rs.Type) bool {
	return t.ID != 0 && slices.ContainsFunc(v.After.Types(rs.Message), func(other *rs.Type) bool { return other != t && other.ID == t.ID })
}

// firstExtension returns the number of fields before the extensions.
func firstExtension(t *rs.Type) int {
	return len(slices.DeleteFunc(slices.Clone(t.Members), func(m rs.Member) bool { return m.Extension }))
}

// gapBefore returns the reserved bytes before a field, or for the first extension or the end, those after the last field.
func gapBefore(t *rs.Type, i int) *int {
	if i == firstExtension(t) {
		return &t.Reserved
	}
	return &t.Members[i].Reserved
}
