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
	// hasBlocks says that the unrolled code would call rho_copy_blocks.
	hasBlocks bool
}

// sharedSpans returns the length of each span of a message's moves that calls shared code, by its first move.
func (c *codec) sharedSpans(message *model.Message, moves []layout.Move) map[int]int {
	if message.WireSize() <= longestUnrolled {
		return nil
	}
	spans, credit := c.spans(moves)
	credit += sparedByBools(moves) + sparedByText(moves)
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.extra*max(b.saved, 1), b.extra*max(a.saved, 1)) })
	// Only if it takes every span that has blocks is their function left out.
	shared, saved := affordable(spans, credit, false)
	if others, otherSaved := affordable(spans, credit, true); otherSaved > saved {
		shared, saved = others, otherSaved
	}
	if saved < sharedCode {
		return nil
	}
	return shared
}

// affordable takes spans in turn while the credit lasts, and returns the code that this saves in a read and a write.
func affordable(spans []span, credit int, allBlocks bool) (shared map[int]int, saved int) {
	shared = map[int]int{}
	take := func(s span) {
		shared[s.first] = s.length
		credit -= s.extra
		saved += 2 * s.saved
	}
	if allBlocks {
		saved = blocksCode
		for _, s := range spans {
			if s.hasBlocks {
				take(s)
			}
		}
	}
	for _, s := range spans {
		if _, taken := shared[s.first]; !taken && s.saved > 0 && s.extra <= max(credit, 0) {
			take(s)
		}
	}
	if credit < 0 {
		return nil, 0
	}
	return shared, saved
}

// spans returns those of a message, and the instructions that it may spend on sharing them and be no slower than with plain unrolled code.
func (c *codec) spans(moves []layout.Move) (spans []span, spared int) {
	for i := 0; i < len(moves); i++ {
		s, numbers, size := span{first: i, length: 1, saved: -callCode}, i, 0
		if nested := c.plainMessage(moves[i]); nested != nil {
			s.saved += unrolledBytes(layout.PlaceOf(moves[i]).Offset, nested.WireSize())
			if i+1 == len(moves) || !c.leadsInto(moves[i].(layout.Call), moves[i+1]) {
				s.extra = checksOfACodec
				spans = append(spans, s)
				continue
			}
			numbers, size = i+1, nested.WireSize()-1
			s.extra = versionAndBools(moves[i].(layout.Call)) - 2*size - callCode
		} else if !copiesAsBytes(moves[i]) {
			continue
		}
		for ; i+1 < len(moves) && copiesAsBytes(moves[i+1]) && c.leavesNoPadding(moves[i], moves[i+1]); i++ {
			s.length++
		}
		s.extra += sharedInstructions(size + runSize(moves[numbers:i+1]))
		spared += c.weighUnrolled(&s, moves[numbers:i+1])
		spans = append(spans, s)
	}
	return spans, spared
}

// weighUnrolled sets a span against the unrolled copies of its moves, and returns the instructions that rho_copy_for_far spares those.
func (c *codec) weighUnrolled(s *span, moves []layout.Move) (spared int) {
	for len(moves) > 0 {
		run := moves[:c.runLength(moves)]
		moves = moves[len(run):]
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
		s.hasBlocks = s.hasBlocks || size > 16
	}
	return spared
}

// leadsInto reports whether one copy can move all of a nested message but its version, and the numbers after it.
func (c *codec) leadsInto(nested layout.Call, next layout.Move) bool {
	fields := nested.Moves[1:]
	return !settingsOf(c.Library).aligned && len(fields) > 0 && copiesAsBytes(next) &&
		!slices.ContainsFunc(fields, func(field layout.Move) bool { return !copiesAsBytes(field) })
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
