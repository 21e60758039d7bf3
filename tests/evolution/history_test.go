package evolution_test

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
)

// A history is a schema, and the same schema after some edits.
type history struct {
	*rand.Rand
	seed          uint64
	before, after *version
	log           []string
	// edited holds the types that an edit has been made to.
	edited map[*rs.Type]bool
	serial int
}

// An edit names what it adds with one prefix, and renames with one suffix, so a name says which member it is.
const (
	addedPrefix   = "added"
	renamedSuffix = "_renamed"
)

func identity(m rs.Member) string { return strings.TrimSuffix(m.Name, renamedSuffix) }

func isAdded(m rs.Member) bool { return strings.HasPrefix(m.Name, addedPrefix) }

// newSchema gives the types names that every language keeps, so that a driver can call their functions.
func newSchema(seed uint64) *rs.Schema {
	s := rs.New(seed)
	renamed := map[string]string{}
	for i, t := range s.Types(rs.Enum, rs.Union, rs.Message) {
		if t.Name != "MessageId" && rpcOf(t) == nil {
			name := fmt.Sprint("Type", i)
			if t.File == s.Root() {
				renamed[rs.UpperSnake(t.Name)] = rs.UpperSnake(name)
			}
			t.Name, t.CName = name, ""
		} else if t.Name == "MessageId" {
			for j, value := range t.Members {
				t.Members[j].Name = renamed[value.Name]
			}
		}
	}
	return s
}

func rpcOf(t *rs.Type) *rs.RPC {
	for _, rpc := range t.File.RPCs {
		if t == rpc.Request || t == rpc.Response || t == rpc.Error {
			return rpc
		}
	}
	return nil
}

// newHistory begins with no edit. Histories of one seed go different ways with different salt.
func newHistory(seed uint64, salt string) *history {
	hash := fnv.New64a()
	hash.Write([]byte(salt))
	return &history{Rand: rand.New(rand.NewPCG(seed, hash.Sum64())), seed: seed, after: &version{Schema: newSchema(seed)}, edited: map[*rs.Type]bool{}}
}

func (h *history) String() string {
	return fmt.Sprintf("schema %d with %s", h.seed, strings.Join(h.log, ", then "))
}

func pick[T any](h *history, choices ...T) T { return choices[h.IntN(len(choices))] }

func (h *history) makeSafeEdits(count int) {
	for made := 0; made < count; {
		if e := pick(h, edits...); e.risk == safe && h.apply(e) {
			made++
		}
	}
}

// apply makes an edit in some place that suits it, if there is one. One that is not safe gets a type
// to itself, since two edits can add up to what no check could tell from a rename.
func (h *history) apply(e edit) bool {
	types := h.after.Types(e.kinds...)
	for _, i := range h.Perm(len(types)) {
		t := types[i]
		if rpc := rpcOf(t); t.Name == "MessageId" || strings.HasPrefix(t.Name, "Added") || rpc != nil && rpc.Attribute != "" || e.risk != safe && h.edited[t] {
			continue
		}
		if e.ofType != nil && e.ofType(h, t) || e.ofMember != nil && slices.ContainsFunc(h.Perm(len(t.Members)), func(j int) bool {
			return !isAdded(t.Members[j]) && e.ofMember(h, t, j)
		}) {
			h.edited[t], h.log = true, append(h.log, fmt.Sprintf("%s in %s", e.name, t.FullName()))
			return true
		}
	}
	return false
}

func (h *history) freshName() string {
	h.serial++
	return fmt.Sprint(addedPrefix, h.serial)
}

// newMember returns a field or an arm for t, of any kind. It may have a range without 0.
func (h *history) newMember(t *rs.Type) rs.Member {
	inner := pick(h, &rs.Type{Kind: rs.Bool, Length: 1}, &rs.Type{Kind: rs.Text, Length: 3}, &rs.Type{Kind: rs.Float, Length: 4}, h.integer(), h.integer())
	declared := h.after.Types(rs.Enum, rs.Union, rs.Message)
	if earlier := declared[:slices.Index(declared, t)]; len(earlier) > 0 && h.IntN(3) == 0 {
		if held := pick(h, earlier...); held.Size() < 200 && held.Name != "MessageId" {
			inner = held
		}
	}
	m := rs.Member{Name: h.freshName(), Type: inner}
	if isInteger(inner) && h.IntN(3) == 0 {
		m.Range = &rs.Range{Low: rs.Value{Bits: h.Uint64N(2)}, High: rs.Value{Bits: 100}}
	}
	switch choice := h.IntN(6); {
	case choice < 2:
		m.Type = &rs.Type{Kind: pick(h, rs.Array, rs.List), Length: 1 + h.IntN(2), Elem: inner}
	case choice == 2 && t.Kind == rs.Message && inner.Kind != rs.Union:
		m.Type = &rs.Type{Kind: rs.Option, Elem: inner}
	case choice == 3 && t.Kind == rs.Message:
		h.changeDefault(&m)
	}
	return m
}

func (h *history) integer() *rs.Type {
	return &rs.Type{Kind: pick(h, rs.Unsigned, rs.Signed), Length: pick(h, 1, 1, 2, 4, 8)}
}

func isInteger(t *rs.Type) bool { return t.Kind == rs.Unsigned || t.Kind == rs.Signed }

// changeDefault gives a field another fallback, if it can have one.
func (h *history) changeDefault(m *rs.Member) bool {
	var value rs.Value
	switch kind := m.Type.Kind; {
	case m.Range != nil && m.Type.IsNumber():
		value = pick(h, m.Range.Low, m.Range.High)
	case kind == rs.Text:
		value.Text = pick(h, "", "x")
	case kind == rs.Bool || kind == rs.Enum || isInteger(m.Type):
		value = rs.NewValue(h.Rand, m.Type)
	default:
		return false
	}
	if was := m.Fallback(); was.Bits == value.Bits && was.Text == value.Text {
		return false
	}
	m.Default = &value
	return true
}

func (h *history) isHeld(t *rs.Type) bool { return isHeldIn(h.after.Schema, t, true) }

// isHeldIn may leave out the members that edits have added.
func isHeldIn(s *rs.Schema, t *rs.Type, withAdded bool) bool {
	return slices.ContainsFunc(s.Types(rs.Message, rs.Union), func(holder *rs.Type) bool {
		return slices.ContainsFunc(holder.Members, func(m rs.Member) bool { return m.Type.Innermost() == t && (withAdded || !isAdded(m)) })
	})
}

func (h *history) sharesID(t *rs.Type) bool {
	return t.ID != 0 && slices.ContainsFunc(h.after.Types(rs.Message), func(other *rs.Type) bool { return other != t && other.ID == t.ID })
}

// firstExtension returns the number of fields before the extensions.
func firstExtension(t *rs.Type) int {
	if i := slices.IndexFunc(t.Members, func(m rs.Member) bool { return m.Extension }); i >= 0 {
		return i
	}
	return len(t.Members)
}

// gapBefore returns the reserved bytes before a field, or for the first extension or the end, those after the last field.
func gapBefore(t *rs.Type, i int) *int {
	if i == firstExtension(t) {
		return &t.Reserved
	}
	return &t.Members[i].Reserved
}

func fallsInRange(m rs.Member) bool {
	return rs.OutOfRange(&rs.Type{Kind: rs.Message, Members: []rs.Member{m}}, rs.Value{Items: []rs.Value{m.Fallback()}}) == nil
}

func fallsToZeros(m rs.Member) bool {
	return strings.Trim(string(rs.Encode(m.Type, m.Fallback())), "\x00") == ""
}
