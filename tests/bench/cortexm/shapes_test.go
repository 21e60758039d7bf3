package cortexm_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A field is a type, with its bytes on the wire and the C that makes a value of it, called FIELD, valid and full.
type field struct {
	typeName string
	size     int
	prepare  string
}

var numbers = []field{
	{"u8", 1, ""}, {"i16", 2, ""}, {"u16", 2, ""}, {"u32", 4, ""}, {"f32", 4, ""}, {"Health", 4, ""}, {"u64", 8, ""},
}

var boolean = field{"bool", 1, "FIELD = true;"}

func text(length int) field {
	return field{fmt.Sprintf("string[%d]", length), length, fmt.Sprintf("FIELD[%d] = 0;", length)}
}

// A shape is the fields of a message.
type shape []field

// room returns the bytes that are left of a size. The first is the version.
func (s shape) room(size int) int {
	for _, f := range s {
		size -= f.size
	}
	return size - 1
}

func pickNumber(random *rand.Rand, room int) field {
	for {
		if number := numbers[random.IntN(len(numbers))]; number.size <= room {
			return number
		}
	}
}

// finished fills a shape to a size with numbers, and puts its fields in any order.
func (s shape) finished(random *rand.Rand, size int) shape {
	for s.room(size) > 0 {
		s = append(s, pickNumber(random, s.room(size)))
	}
	random.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
	return s
}

// From this seed on, a large message has up to twice as many fields of each kind.
const firstCrowded = 10_000

// randomPair returns shapes of the sizes of Small and Large. The large one may hold the small one.
func randomPair(seed int) (small, large shape) {
	const smallSize, largeSize = 17, 298
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	small = slices.Repeat(shape{boolean}, random.IntN(3))
	if random.IntN(4) == 0 {
		small = append(small, text(1+random.IntN(12)))
	}
	small = small.finished(random, smallSize)

	each, scalars, arrays := 2, 7, 4
	if seed >= firstCrowded {
		each, scalars, arrays = 4, 16, 8
	}
	large = slices.Repeat(shape{boolean}, random.IntN(each+1))
	for range random.IntN(each + 1) {
		large = append(large, text(1+random.IntN(64/each)))
	}
	for range random.IntN(each + 1) {
		large = append(large, field{fmt.Sprint("Small", seed), smallSize, small.preparation("FIELD.")})
	}
	for range random.IntN(scalars + 1) {
		large = append(large, pickNumber(random, 8))
	}
	for arrays := 1 + random.IntN(arrays); arrays > 0; arrays-- {
		item, room := pickNumber(random, 8), large.room(largeSize)
		if arrays > 1 {
			room = random.IntN(room + 1)
		}
		if length := room / item.size; length > 0 {
			large = append(large, field{fmt.Sprintf("%s[%d]", item.typeName, length), length * item.size, ""})
		}
	}
	return small, large.finished(random, largeSize)
}

func (s shape) declaration(name string) string {
	var fields strings.Builder
	for i, f := range s {
		fmt.Fprintf(&fields, " f%d: %s ", i, f.typeName)
	}
	return fmt.Sprintf("message %s {%s}\n", name, &fields)
}

// preparation returns the C that prepares every field. Their names follow the prefix.
func (s shape) preparation(prefix string) string {
	var code strings.Builder
	for i, f := range s {
		code.WriteString(strings.ReplaceAll(f.prepare, "FIELD", fmt.Sprint(prefix, "f", i)))
	}
	return code.String()
}
