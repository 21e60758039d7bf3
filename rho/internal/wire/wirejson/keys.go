package wirejson

import (
	"encoding/binary"
	"math/bits"
	"sync/atomic"
)

// rhoKeys has a shape's members in the form that is quickest to write, to compare and to look up.
// It is made on first use, so that a program's shapes stay constant data that costs nothing to start.
type rhoKeys struct {
	members []rhoKey
	// table is a hash table of the members' indexes, each plus one. Its length is a power of two.
	table []int32
	// byStart is as long, and has at rhoHashStart the last member that falls there. It is quicker, but only a guess.
	byStart []int32
	// opening is the index of the key that is likely to come first. A client keeps to one order, so that is tried before the table.
	opening atomic.Int32
}

type rhoKey struct {
	// quoted has the name in quotes and a colon, and then zeros. Its length is 0 if that does not fit.
	quoted [rhoKeyRoom]byte
	length int
	// first and second are the first two words of quoted, and the masks cover their bytes of it. For a longer key they match nothing.
	first, firstMask, second, secondMask uint64

	// follower is like opening, for the key that came after this one.
	follower   atomic.Int32
	kind       rhoKind
	start, end int
	shape      *rhoShape
	name       string
}

const rhoKeyRoom = 32

func (s *rhoShape) keys() *rhoKeys {
	if keys := s.madeKeys.Load(); keys != nil {
		return keys
	}
	return s.makeKeys()
}

func (s *rhoShape) makeKeys() *rhoKeys {
	keys := &rhoKeys{members: make([]rhoKey, len(s.Members)), table: make([]int32, 4<<bits.Len(uint(len(s.Members))))}
	keys.byStart = make([]int32, len(keys.table))
	for i, member := range s.Members {
		key := &keys.members[i]
		key.follower.Store(int32((i + 1) % len(s.Members)))
		if key.name, key.shape = member.Name, member.Shape; s.Kind == rhoMessage {
			key.kind, key.start, key.end = key.shape.Kind, int(member.Number), int(member.Number)+key.shape.Size
		}
		if quoted := `"` + member.Name + `":`; len(quoted) <= rhoKeyRoom {
			key.length = copy(key.quoted[:], quoted)
		}
		key.first, key.second = '"', binary.LittleEndian.Uint64(key.quoted[8:])
		if 0 < key.length && key.length <= 16 {
			key.first = binary.LittleEndian.Uint64(key.quoted[:])
			key.firstMask, key.secondMask = 1<<(8*key.length)-1, 1<<(8*max(key.length-8, 0))-1
		}

		keys.byStart[rhoHashStart(key.quoted[1:])&(len(keys.table)-1)] = int32(i)
		slot := rhoHash([]byte(member.Name))
		for keys.table[slot&(len(keys.table)-1)] != 0 {
			slot++
		}
		keys.table[slot&(len(keys.table)-1)] = int32(i + 1)
	}
	s.madeKeys.Store(keys)
	return keys
}

// rhoHash mixes a name's length with the bytes at both of its ends.
func rhoHash(name []byte) int {
	mixed := uint64(len(name))
	switch last := len(name) - 1; {
	case last >= 7:
		mixed += binary.LittleEndian.Uint64(name)*31 + binary.LittleEndian.Uint64(name[last-7:])
	case last >= 3:
		mixed += uint64(binary.LittleEndian.Uint32(name))<<32 | uint64(binary.LittleEndian.Uint32(name[last-3:]))
	case last >= 0:
		mixed += uint64(name[0])<<24 | uint64(name[last/2])<<16 | uint64(name[last])<<8
	}
	high, low := bits.Mul64(mixed, 0x9E3779B97F4A7C15)
	return int((high ^ low>>32) & (1<<30 - 1))
}

// rhoHashStart mixes the first eight bytes of a name, or those up to its closing quote.
func rhoHashStart(name []byte) int {
	word := binary.LittleEndian.Uint64(name)
	marks := rhoMarkUnplain(word)
	return int(word & (marks ^ (marks - 1)) * 0x9E3779B97F4A7C15 >> 40)
}

// find returns the index of a member, or -1.
func (k *rhoKeys) find(name []byte) int {
	for slot := rhoHash(name); ; slot++ {
		if i := int(k.table[slot&(len(k.table)-1)]) - 1; i < 0 || k.members[i].name == string(name) {
			return i
		}
	}
}

// isAt reports whether the text has this key and its colon at an offset. It may miss one that is long, or near the end.
func (k *rhoKey) isAt(text []byte, at int) bool {
	if len(text)-at < 16 {
		return false
	}
	words := (*[16]byte)(text[at:])
	return binary.LittleEndian.Uint64(words[:8])&k.firstMask == k.first && binary.LittleEndian.Uint64(words[8:])&k.secondMask == k.second
}

// quickKey reads a key and its colon, and returns the index of its member, or -1. It first tries a likely one that isAt may have missed.
func (k *rhoKeys) quickKey(text []byte, at, likely int) (member, next int) {
	key, left := &k.members[likely], len(text)-at
	if (key.length > 16 || left < 16) && 0 < key.length && key.length <= left && string(text[at:at+key.length]) == string(key.quoted[:key.length]) {
		return likely, at + key.length
	}
	if left >= 16 {
		if member = int(k.byStart[rhoHashStart(text[at+1:])&(len(k.byStart)-1)]); k.members[member].isAt(text, at) {
			return member, at + k.members[member].length
		}
	}
	member, next = k.quickFind(text, at)
	return member, rhoPast(text, next, ':')
}

// quickFind reads a string, and returns the index of the member that has that name, or -1.
func (k *rhoKeys) quickFind(text []byte, at int) (member, next int) {
	if at < len(text) && text[at] == '"' {
		if end := at + 1 + rhoPlainLength(text[at+1:]); end < len(text) && text[end] == '"' {
			return k.find(text[at+1 : end]), end + 1
		}
	}
	var room [rhoNameRoom]byte
	name, next := rhoQuickString(room[:], text, at)
	return k.find(name), next
}
