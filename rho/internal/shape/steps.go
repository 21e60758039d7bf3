package shape

import "slices"

type op uint8

const (
	// move copies size bytes, put writes bytes, and expect fails unless the writer has them.
	move op = iota
	put
	expect
	// The others turn a value of the writer's type into one of the reader's. Integer serves for enums too.
	integer
	float
	flags
	text
	option
	items
	union
	// call runs its body.
	call
)

// step is a part of a translation. The reader's bytes begin as zeros.
type step struct {
	op op
	// from and to are offsets in the writer's and the reader's value.
	from, to, size int
	bytes          []byte
	writer, reader *Type
	// body is for a call, an option's value or each item. Items that have none are copied.
	body []step
	*tables
	// label is the name of the field, if the step is for one and can fail.
	label string
}

// tables says what becomes of an enum's numbers, a union's tags or the bits of flags. What it lacks is passed on as unknown.
type tables struct {
	numbers map[uint64]meaning
	arms    map[uint32]arm
	bits    *bitMoves
}

type meaning struct {
	number uint64
	fails  bool
}

type arm struct {
	label string
	tag   uint32
	body  []step
	fails bool
}

type bitMoves struct {
	fail, moved uint64
	to          [64]uint8
}

func copyOf(size int) []step { return []step{{op: move, size: size}} }

// isCopy reports whether steps leave a value as it is.
func isCopy(steps []step, writer, reader *Type) bool {
	return len(steps) == 1 && steps[0].op == move && steps[0].size == writer.Size && writer.Size == reader.Size
}

// maxInlined bounds the steps that are repeated at each use of a type.
const maxInlined = 4

// appendAt adds the steps of a member at its offsets, and joins copies that touch.
func appendAt(steps, body []step, label string, from, to int) []step {
	canFail := func(s step) bool { return s.op > put }
	if len(body) > maxInlined || len(body) > 1 && slices.ContainsFunc(body, canFail) || len(body) == 1 && body[0].label != "" {
		body = []step{{op: call, body: body}}
	}
	for _, s := range body {
		if s.from, s.to = s.from+from, s.to+to; canFail(s) {
			s.label = label
		}
		if len(steps) > 0 {
			if last := &steps[len(steps)-1]; s.op == move && last.op == move && last.from+last.size == s.from && last.to+last.size == s.to {
				last.size += s.size
				continue
			}
		}
		steps = append(steps, s)
	}
	return steps
}

// itemsOfBoth returns the step that runs a body for each item of an array or a list, or none if there is nothing to run.
func itemsOfBoth(body []step, writer, reader *Type) []step {
	return around(items, body, writer, reader)
}

// optionOf is itemsOfBoth for an option.
func optionOf(body []step, writer, reader *Type) []step { return around(option, body, writer, reader) }

func around(op op, body []step, writer, reader *Type) []step {
	if len(body) == 0 {
		return nil
	}
	return []step{{op: op, writer: writer, reader: reader, body: body}}
}

func allZero(wire []byte) bool {
	return !slices.ContainsFunc(wire, func(b byte) bool { return b != 0 })
}
