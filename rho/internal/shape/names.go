package shape

import (
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/shape/spelling"
)

// Name is a name or a unit. One from a table has no text.
type Name struct {
	Text string
	hash uint32
	// spelt holds the hashes of its Spellings, in a table.
	spelt [2]uint32
}

// NameOf returns the name with that text.
func NameOf(text string) Name { return Name{Text: text, hash: Hash(text)} }

// Hash returns the 23 bits by which a table knows a text.
func Hash(text string) uint32 { return extendHash(0, text) }

// extendHash returns the hash of a longer text, so that a table needs none for the blocks of an rpc.
func extendHash(hash uint32, suffix string) uint32 {
	for i := range len(suffix) {
		hash = (hash*1000003 + uint32(suffix[i])) % (1 << 23)
	}
	return hash
}

// Spellings returns a field's or an arm's name as Go and JSON know it, or a value's in the two ways of C.
// Both are the name itself if it is in the usual style, and then a table has one hash for all three.
func Spellings(name string, ofValue bool) [2]string {
	if ofValue {
		return [2]string{spelling.UpperSnake(name), spelling.LegacyUpperSnake(name)}
	}
	var inGo strings.Builder
	for i, c := range []byte(spelling.GoExported(name)) {
		if 'A' <= c && c <= 'Z' {
			if c += 'a' - 'A'; i > 0 {
				inGo.WriteByte('_')
			}
		}
		inGo.WriteByte(c)
	}
	return [2]string{inGo.String(), spelling.Snake(name)}
}

// Item is a field, an arm or a value that is to be paired.
type Item struct {
	Name Name
	Was  []Name
	// Slot is what the wire knows it by: a position, an offset, a tag or a number.
	Slot uint64
}

// Matching is a way to pair items.
type Matching struct {
	// Values is set for those of an enum, and BySlot pairs what is left by its slot, as a rename.
	Values, BySlot bool
	// hashed is set if either side comes from a table.
	hashed bool
}

// key is something that two items may have in common.
type key struct {
	target int
	text   string
	number uint64
}

func (m Matching) exact(name Name) key {
	if m.hashed {
		return key{number: uint64(name.hash)}
	}
	return key{text: name.Text}
}

func (m Matching) appendSpelt(keys []key, name Name) []key {
	spelt := [2]key{{number: uint64(name.spelt[0])}, {number: uint64(name.spelt[1])}}
	if name.Text != "" {
		for i, text := range Spellings(name.Text, m.Values) {
			spelt[i] = m.exact(NameOf(text))
		}
	}
	if !m.Values {
		spelt[1].target = 1
	}
	if spelt[0] == spelt[1] {
		return append(keys, spelt[0])
	}
	return append(keys, spelt[:]...)
}

// Pair gives each old item the index of the current one that a program's text now means by it, or -1: the one of its
// name, or one that some target spells the same. Failing that, it is one that a @was ties to it, or one in its slot.
func (m Matching) Pair(old, current []Item) []int {
	successors, taken := make([]int, len(old)), make([]bool, len(current))
	for i := range successors {
		successors[i] = -1
	}
	left := min(len(old), len(current))
	pairBy := func(keys func(Item) []key, onlyMoved bool) {
		if left == 0 {
			return
		}
		free := map[key][]int{}
		for j, now := range current {
			if !taken[j] {
				for _, k := range keys(now) {
					free[k] = append(free[k], j)
				}
			}
		}
		for i, was := range old {
			if successors[i] >= 0 {
				continue
			}
			for _, k := range keys(was) {
				if js := free[k]; len(js) > 0 && !taken[js[0]] && (!onlyMoved || was.Slot != current[js[0]].Slot) {
					successors[i], taken[js[0]], free[k] = js[0], true, js[1:]
					left--
					break
				}
			}
		}
	}
	spelt := func(it Item) []key { return m.appendSpelt(nil, it.Name) }
	everSpelt := func(it Item) []key {
		keys := spelt(it)
		for _, name := range it.Was {
			keys = m.appendSpelt(keys, name)
		}
		return keys
	}
	pairBy(func(it Item) []key { return []key{m.exact(it.Name)} }, false)
	// Two targets may disagree on the successor, or several may have had one name in turn. A move must not be hidden then.
	pairBy(spelt, true)
	pairBy(spelt, false)
	pairBy(everSpelt, true)
	pairBy(everSpelt, false)
	if m.BySlot {
		pairBy(func(it Item) []key { return []key{{number: it.Slot}} }, false)
	}
	return successors
}
