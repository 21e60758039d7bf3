package c

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// runLength returns how many moves at the start of a message's form a run. Neighbours that are
// numbers lie in the struct as they do on the wire, so one copy moves them all. Any other stands alone.
func (c *codec) runLength(moves []layout.Move) int {
	length := 1
	for length < len(moves) && c.adjoins(moves[length-1], moves[length]) {
		length++
	}
	return length
}

func (c *codec) adjoins(before, after layout.Move) bool {
	first, firstCount := layout.Numbers(before)
	second, secondCount := layout.Numbers(after)
	return firstCount > 0 && secondCount > 0 && first != model.Bool && second != model.Bool && c.leavesNoPadding(before, after)
}

// leavesNoPadding reports whether two members are sure to touch. Without packing, only those of one type are.
func (c *codec) leavesNoPadding(before, after layout.Move) bool {
	if !settingsOf(c.Library).aligned {
		return true
	}
	first, _ := layout.Numbers(before)
	second, _ := layout.Numbers(after)
	return first == second
}

func runSize(run []layout.Move) int {
	first, last := layout.PlaceOf(run[0]), layout.PlaceOf(run[len(run)-1])
	return last.Offset + last.Field.Type.WireSize() - first.Offset
}

// direction is the way that bytes move: the message is the target of a read, and the buffer of a write.
type direction bool

const (
	reading direction = true
	writing direction = false
)

// ends returns the target and source of a move between a member's address and a place in the buffer.
func (d direction) ends(member string, at emit.Offset) (target, source string) {
	if d == reading {
		return member, wire("in", at)
	}
	return wire("out", at), member
}

// moveFields prints moves of a message: runs itself, and the rest through single.
func (c *codec) moveFields(out *emit.Printer, d direction, message *model.Message, moves []layout.Move, single func(*emit.Printer, value, ...layout.Move)) {
	declared, spans := false, c.sharedSpans(message, moves)
	for i, length := 0, 0; i < len(moves); i += length {
		var shared bool
		if length, shared = spans[i]; !shared {
			length = c.runLength(moves[i:])
		}
		if length == 1 {
			single(out, value{code: "message->", shared: shared}, moves[i:i+1]...)
			continue
		}
		// A run is addressed from the start of the struct, as a pointer to a member reaches that member alone.
		if !declared && d == reading {
			out.Linef("uint8_t *const fields = (uint8_t *)message;")
		} else if !declared {
			out.Linef("const uint8_t *const fields = (const uint8_t *)message;")
		}
		declared = true
		c.moveRun(out, d, message, moves[i:i+length], shared)
	}
}

// A stretch is one field of numbers or bools in a run.
type stretch struct {
	// member is its designator in the struct, and at its offset on the wire.
	member    string
	at, count int
	scalar    model.Scalar
}

// stretches lists a run's fields. A shared one may begin with a nested message, and so with that one's fields.
func stretches(run []layout.Move, holder string, start int) (all []stretch) {
	for _, move := range run {
		place := layout.PlaceOf(move)
		member, at := holder+memberName(place.Field), start+place.Offset
		if scalar, count := layout.Numbers(move); count > 0 {
			all = append(all, stretch{member, at, count, scalar})
		} else {
			all = append(all, stretches(move.(layout.Call).Moves[1:], member+".", at)...)
		}
	}
	return all
}

func (c *codec) moveRun(out *emit.Printer, d direction, message *model.Message, moves []layout.Move, shared bool) {
	ends := func(s stretch) (target, source string) {
		return d.ends(fmt.Sprintf("fields + offsetof(%s, %s)", c.typeName(message), s.member), emit.Offset{Constant: s.at})
	}
	run, size := stretches(moves, "", 0), runSize(moves)
	if start := layout.PlaceOf(moves[0]).Offset; start < run[0].at {
		if size--; d == writing {
			out.Linef("out[%d] = %s;", start, versionMacro(moves[0].(layout.Call).Type.(*model.Message)))
		}
	}
	target, source := ends(run[0])
	out.Linef("%s(%s, %s, %d); /* through %s */", c.copier(shared, run[0].at, size), target, source, size, run[len(run)-1].member)
	for _, s := range run {
		if s.scalar == model.Bool {
			target, _ := ends(s)
			out.Linef("*(%[1]s) = *(%[1]s) != 0;", target)
		}
	}
	for len(run) > 0 {
		target, _ := ends(run[0])
		scalar, total := run[0].scalar, 0
		for ; len(run) > 0 && run[0].scalar.WireSize() == scalar.WireSize(); run = run[1:] {
			total += run[0].count
		}
		c.swap(out, target, scalar, total)
	}
}

// moveNumbers prints a move of numbers or bools that lie end to end as one copy, and returns false for any other.
func (c *codec) moveNumbers(out *emit.Printer, d direction, v value, move layout.Move) bool {
	if loop, ok := move.(layout.Loop[layout.Move]); ok {
		return c.moveItems(out, d, v, loop)
	}
	if number, ok := move.(layout.Number); ok && number.Part == layout.Present {
		// The If that follows knows it on each of its branches, and stores a constant.
		return true
	}
	scalar, count := layout.Numbers(move)
	if count == 0 {
		return false
	}
	v = v.part(layout.PlaceOf(move))
	target, source := d.ends("&"+v.code, v.at)
	if scalar == model.Bool {
		out.Linef("%s(%s, %s, %d);", c.helper("copy_bools"), target, source, count)
	} else {
		size, at := count*scalar.WireSize(), v.at.Constant
		if v.depth > 0 {
			// A loop has pointers to its item already.
			at = 0
		}
		out.Linef("%s(%s, %s, %d);", c.copier(v.shared, at, size), target, source, size)
		c.swap(out, target, scalar, count)
	}
	return true
}

// moveItems is moveNumbers for the items in use of a list.
func (c *codec) moveItems(out *emit.Printer, d direction, v value, loop layout.Loop[layout.Move]) bool {
	scalar, perItem := layout.Numbers(loop.Body)
	if perItem == 0 {
		return false
	}
	items := v.slots(loop.Slots)
	target, source := d.ends("&"+items.code, items.at)
	times := func(factor int) string {
		if factor == 1 {
			return v.used(loop.Slots)
		}
		return fmt.Sprintf("(size_t)%s * %d", v.used(loop.Slots), factor)
	}
	if scalar == model.Bool {
		out.Linef("%s(%s, %s, %s);", c.helper("copy_bools"), target, source, times(perItem))
	} else {
		out.Linef("%s(%s, %s, %s);", c.helper("copy_items"), target, source, times(loop.Size))
		c.swap(out, target, scalar, times(perItem))
	}
	return true
}

// moveUnknown prints the move of an open union's room, for a tag that has no arm.
func (c *codec) moveUnknown(out *emit.Printer, d direction, v value, union *model.Union, room layout.Bytes) {
	target, source := d.ends(v.code+"as."+unknownArm(union), v.at.Plus(room.Offset))
	out.Linef("%s(%s, %s, %d);", c.helper("copy"), target, source, room.Size)
}

func (c *codec) swap(out *emit.Printer, numbers string, scalar model.Scalar, count any) {
	if scalar.WireSize() > 1 {
		out.Linef("%s(%s, %d, %v);", c.helper("swap"), numbers, scalar.WireSize(), count)
	}
}
