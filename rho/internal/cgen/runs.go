package cgen

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/emit"
	"github.com/rules-rho/rules_rho/rho/internal/plan"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// runs groups a message's fields. Neighbours that are numbers lie in the struct
// as they do on the wire, so one copy moves them all. Any other field stands alone.
func (c *codec) runs(message *schema.Message) [][]*schema.Field {
	var runs [][]*schema.Field
	for i, field := range message.Fields {
		if i > 0 && c.adjoins(message.Fields[i-1].Type, field.Type) {
			runs[len(runs)-1] = append(runs[len(runs)-1], field)
		} else {
			runs = append(runs, []*schema.Field{field})
		}
	}
	return runs
}

func (c *codec) adjoins(before, after schema.Type) bool {
	first, firstCount := plan.Numbers(before)
	second, secondCount := plan.Numbers(after)
	if firstCount == 0 || secondCount == 0 || first == schema.Bool || second == schema.Bool {
		return false
	}
	// Without packing, only members of one type are sure to have no padding between them.
	return !c.Library.CAligned || first == second
}

// direction is the way that bytes move: the message is the target of a read, and the buffer of a write.
type direction bool

const (
	reading direction = true
	writing direction = false
)

// ends returns the target and source of a move between a member and a place in the buffer.
func (d direction) ends(member string, at emit.Offset) (target, source string) {
	if d == reading {
		return member, wire("in", at)
	}
	return wire("out", at), member
}

// moveFields prints the move of every field: runs itself, and the rest through single.
func (c *codec) moveFields(out *emit.Printer, d direction, message *schema.Message, single func(t schema.Type, member string, at emit.Offset)) {
	declared := false
	for _, run := range c.runs(message) {
		if len(run) == 1 {
			single(run[0].Type, "message->"+memberName(run[0]), emit.Offset{Constant: run[0].Offset})
			continue
		}
		// A run is addressed from the start of the struct, as a pointer to a member reaches that member alone.
		if !declared && d == reading {
			out.Linef("uint8_t *const fields = (uint8_t *)message;")
		} else if !declared {
			out.Linef("const uint8_t *const fields = (const uint8_t *)message;")
		}
		declared = true
		c.moveRun(out, d, message, run)
	}
}

func (c *codec) moveRun(out *emit.Printer, d direction, message *schema.Message, run []*schema.Field) {
	ends := func(field *schema.Field) (target, source string) {
		return d.ends(fmt.Sprintf("fields + offsetof(%s, %s)", c.typeName(message), memberName(field)), emit.Offset{Constant: field.Offset})
	}
	first, last := run[0], run[len(run)-1]
	target, source := ends(first)
	out.Linef("%s(%s, %s, %d); /* through %s */", c.helper("copy"), target, source, last.Offset+last.Type.WireSize()-first.Offset, memberName(last))
	for len(run) > 0 {
		target, _ := ends(run[0])
		scalar, total := plan.Numbers(run[0].Type)
		for run = run[1:]; len(run) > 0; run = run[1:] {
			next, count := plan.Numbers(run[0].Type)
			if next.WireSize() != scalar.WireSize() {
				break
			}
			total += count
		}
		c.swap(out, target, scalar, total)
	}
}

// moveNumbers moves one member that is numbers or bools end to end, and returns false for any other.
func (c *codec) moveNumbers(out *emit.Printer, d direction, t schema.Type, member string, at emit.Offset) bool {
	scalar, count := plan.Numbers(t)
	target, source := d.ends("&"+member, at)
	switch {
	case count == 0:
		return false
	case scalar == schema.Bool:
		out.Linef("%s(%s, %s, %d);", c.helper("copy_bools"), target, source, count)
	default:
		out.Linef("%s(%s, %s, %d);", c.helper("copy"), target, source, t.WireSize())
		c.swap(out, target, scalar, count)
	}
	return true
}

// moveItems is moveNumbers for the items in use of a list, whose count is in place.
func (c *codec) moveItems(out *emit.Printer, d direction, t schema.List, member string, at emit.Offset) bool {
	scalar, perItem := plan.Numbers(t.Elem)
	target, source := d.ends("&"+member+".items", at)
	times := func(factor int) string {
		if factor == 1 {
			return member + ".count"
		}
		return fmt.Sprintf("(size_t)%s.count * %d", member, factor)
	}
	switch {
	case perItem == 0:
		return false
	case scalar == schema.Bool:
		out.Linef("%s(%s, %s, %s);", c.helper("copy_bools"), target, source, times(perItem))
	default:
		out.Linef("%s(%s, %s, %s);", c.helper("copy_items"), target, source, times(t.Elem.WireSize()))
		c.swap(out, target, scalar, times(perItem))
	}
	return true
}

func (c *codec) swap(out *emit.Printer, numbers string, scalar schema.Scalar, count any) {
	if scalar.WireSize() > 1 {
		out.Linef("%s(%s, %d, %v);", c.helper("swap"), numbers, scalar.WireSize(), count)
	}
}
