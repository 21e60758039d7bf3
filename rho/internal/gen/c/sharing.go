package c

import (
	"cmp"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// A Cortex-M0 copies a byte at a time, so unrolled copies fill its flash. A long message has them made by the
// shared code of support/copy_for_long.h instead. That saves instructions on a long copy and costs some on a
// short one, so short ones are shared only as far as the rest pay for them. Other processors unroll them all.

// longestUnrolled is the size of the longest message that is never worth the shared code.
const longestUnrolled = 64

// A span is neighbouring moves that one call could make.
type span struct {
	first, length int
	// saved and extra estimate how many fewer instructions the call has than unrolled code, and how many more it runs.
	saved, extra int
}

// sharedSpans returns the length of each span of a message's moves that calls shared code, by its first move.
func (c *codec) sharedSpans(message *model.Message, moves []layout.Move) map[int]int {
	if message.WireSize() <= longestUnrolled {
		return nil
	}
	spans, credit := c.spans(moves)
	spans = slices.DeleteFunc(spans, func(s span) bool { return s.saved <= 0 })
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.extra*b.saved, b.extra*a.saved) })
	shared, saved := map[int]int{}, 0
	for _, s := range spans {
		if s.extra <= credit {
			shared[s.first] = s.length
			credit -= s.extra
			saved += s.saved
		}
	}
	// A read and a write each save that.
	if 2*saved < sharedCode {
		return nil
	}
	return shared
}

// spans returns those of a message, and the instructions that rho_copy_for_far spares it if none is shared.
func (c *codec) spans(moves []layout.Move) (spans []span, spared int) {
	for i := 0; i < len(moves); i++ {
		if nested := c.plainMessage(moves[i]); nested != nil {
			spans = append(spans, span{i, 1, unrolledBytes(layout.PlaceOf(moves[i]).Offset, nested.WireSize()) - callCode, checksOfACodec})
		}
		if !copiesAsBytes(moves[i]) {
			continue
		}
		s := span{first: i, length: 1, saved: -callCode}
		for ; i+1 < len(moves) && copiesAsBytes(moves[i+1]) && c.leavesNoPadding(moves[i], moves[i+1]); i++ {
			s.length++
		}
		s.extra = sharedInstructions(runSize(moves[s.first : i+1]))
		for rest := moves[s.first : i+1]; len(rest) > 0; {
			run := rest[:c.runLength(rest)]
			rest = rest[len(run):]
			at, size := layout.PlaceOf(run[0]).Offset, runSize(run)
			if scalar, _ := layout.Numbers(run[0]); scalar == model.Bool {
				continue
			}
			code, instructions := unrolledRun(at, size)
			if isFar(at, size) {
				spared += instructions
				code, instructions = unrolledRun(0, size)
				code, instructions = code+twoPointers, instructions+twoPointers
				spared -= instructions
			}
			s.saved += code
			s.extra -= instructions
		}
		spans = append(spans, s)
	}
	return spans, spared
}

// copiesAsBytes reports whether a move is of numbers, or of one bool, which is copied with them and then made 0 or 1.
func copiesAsBytes(move layout.Move) bool {
	scalar, count := layout.Numbers(move)
	return count == 1 || count > 1 && scalar != model.Bool
}

// plainMessage returns the message that a move nests, if its public functions would repeat no check but its version's.
func (c *codec) plainMessage(move layout.Move) *model.Message {
	call, ok := move.(layout.Call)
	if !ok || call.Varies || len(call.Checks) > 1 {
		return nil
	}
	if message, ok := call.Type.(*model.Message); ok && c.Owns(message) {
		return message
	}
	return nil
}

// copier returns the function that copies a constant size to or from an offset in the bytes.
func (c *codec) copier(shared bool, at, size int) string {
	unrolled := c.helper("copy")
	switch {
	case shared:
		return c.helper("copy_for_long")
	case isFar(at, size):
		return c.helper("copy_for_far")
	}
	return unrolled
}

// pick returns the C that makes the first call where code is shared, and the second elsewhere.
func (c *codec) pick(shared, unrolled string) string {
	c.copier(true, 0, 0)
	return "rho_pick_for_long(" + shared + ", " + unrolled + ")"
}
