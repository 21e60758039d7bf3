package c

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// step is one step of a table. support/steps.h says what each operation does.
type step struct {
	op string
	// n is its number. If only the compiler knows that, expression gives it, and n is no less.
	n          int64
	expression string
	// scalar is the type of the numbers that it moves, and merges is set if more of them may join it.
	scalar model.Scalar
	merges bool
	// fields names what it moves, for a comment.
	fields []string
}

func (s step) size() int { return max(1, (bits.Len64(uint64(s.n))+3)/4) }

func (s step) swaps() bool { return s.op == "copy" && s.scalar.WireSize() > 1 }

func (s step) String() string {
	if s.op == "padding" {
		return "rho_step_for_padding(" + s.expression + ")"
	}
	text := fmt.Sprintf("rho_step_for_%d(rho_op_for_%s, %s)", s.size(), s.op, cmp.Or(s.expression, fmt.Sprint(s.n, "u")))
	if s.swaps() {
		return fmt.Sprintf("rho_step_for_swap(%d) %s", s.scalar.WireSize(), text)
	}
	return text
}

// stepper turns the moves of one type into the steps of its table. The walker does a move's checks with it.
type stepper struct {
	*tabulator
	// owner is the message or union whose members the values in hand designate.
	owner   model.Composite
	steps   []step
	callees []*table
	indexes map[*table]int
	// behind is the last member that the steps have passed over.
	behind string
}

func (s *stepper) add(op string, n int) { s.steps = append(s.steps, step{op: op, n: int64(n)}) }

// reach adds the step over any padding before a member.
func (s *stepper) reach(member value) {
	if settingsOf(s.Library).aligned && s.behind != "" {
		s.steps = append(s.steps, step{op: "padding", expression: s.typeName(s.owner) + ", " + s.behind + ", " + member.code})
	}
	s.behind = member.code
}

func (s *stepper) addMessage(l *layout.Layout) {
	for _, move := range l.Moves {
		switch move := move.(type) {
		case layout.Version:
			s.add("version", int(move.Message.Version()))
		case layout.Zeros:
			s.add("reserved", move.Size)
		case layout.Number, layout.Text, layout.Call:
			field := layout.PlaceOf(move).Field
			if field.IsExtension() {
				s.add("extension", field.Type.WireSize())
			}
			s.addValue(value{}, move)
			s.note(field)
		default:
			panic(model.Unknown(move))
		}
	}
}

func (s *stepper) note(field *model.Field) {
	last := &s.steps[len(s.steps)-1]
	last.fields = append(last.fields, memberName(field))
}

// addValue adds the steps of a Number, Text or Call that is always in use.
func (s *stepper) addValue(in value, move layout.Move) {
	v := in.part(layout.PlaceOf(move))
	if scalar, count := layout.Numbers(move); count > 0 {
		if last := len(s.steps) - 1; last >= 0 && s.steps[last].merges && s.joins(s.steps[last].scalar, scalar) {
			s.steps[last].n += int64(count * scalar.WireSize())
			s.behind = v.code
			return
		}
		s.reach(v)
		s.addItem(in, move, false)
		s.steps[len(s.steps)-1].merges = true
		return
	}
	if call, ok := move.(layout.Call); ok {
		if _, declared := call.Declared(); !declared {
			s.addParts(v, call.Moves)
			return
		}
	}
	s.reach(v)
	s.addItem(in, move, false)
}

// joins reports whether one step can move numbers of two types. A big-endian processor needs them to have one width.
func (s *stepper) joins(first, second model.Scalar) bool {
	return first == second || !settingsOf(s.Library).aligned && first != model.Bool && second != model.Bool && first.WireSize() == second.WireSize()
}

// addParts adds the steps of a union, an array, a list or an option.
func (s *stepper) addParts(v value, moves []layout.Move) {
	for _, move := range moves {
		switch move := move.(type) {
		case layout.Number:
			s.reach(v.part(move.Place))
			switch move.Part {
			case layout.Count:
				s.add("list", move.Bound.Limit)
			case layout.Present:
				s.add("option", 0)
			case layout.Tag:
				s.add("tag", 0)
			default:
				panic(model.Unknown(move.Part))
			}
		case layout.Loop[layout.Move]:
			slots := v.slots(move.Slots)
			s.reach(slots)
			if move.Used == nil {
				s.add("array", move.Length)
			}
			s.addItem(value{code: slots.code + "[0]"}, move.Body, true)
		case layout.If[layout.Move]:
			s.reach(v.part(layout.PlaceOf(move.Then)))
			s.addItem(v, move.Then, false)
		case layout.Switch[layout.Move]:
			s.addArms(move)
		case layout.ZeroTail:
		default:
			panic(model.Unknown(move))
		}
	}
}

func (s *stepper) addArms(arms layout.Switch[layout.Move]) {
	s.reach(value{code: "as"})
	byTag := func(a, b layout.Arm[layout.Move]) int { return cmp.Compare(a.Field.Tag, b.Field.Tag) }
	var before int64
	for _, arm := range slices.SortedFunc(slices.Values(arms.Arms), byTag) {
		s.steps = append(s.steps, step{op: "arm", n: int64(arm.Field.Tag) - before})
		before = int64(arm.Field.Tag)
		// Its other steps are zeros.
		s.addItem(value{}, arm.Steps[0], false)
		s.note(arm.Field)
	}
	for _, room := range arms.Other {
		s.add("arm", 0)
		s.steps = append(s.steps, step{op: "copy", n: int64(room.(layout.Bytes).Size), scalar: model.U8})
	}
}

// addItem adds the one step that moves a Number, Text or Call. What needs more than one gets a table of its own.
func (s *stepper) addItem(in value, move layout.Move, repeats bool) {
	scalar, count := layout.Numbers(move)
	text, isText := move.(layout.Text)
	switch {
	case count > 0 && scalar == model.Bool:
		s.steps = append(s.steps, step{op: "bools", n: int64(count), scalar: scalar})
	case count > 0:
		s.steps = append(s.steps, step{op: "copy", n: int64(count * scalar.WireSize()), scalar: scalar})
	case isText && !repeats:
		s.add("text", text.Length)
	case isText:
		s.call(s.tableOfPart(s.owner, in, move, model.Text{Length: text.Length}))
	default:
		call := move.(layout.Call)
		if t, declared := call.Declared(); declared {
			s.call(s.tableOf(t))
		} else {
			s.call(s.tableOfPart(s.owner, in, move, call.Type))
		}
	}
}

func (s *stepper) call(callee *table) {
	index, known := s.indexes[callee]
	if !known {
		index = len(s.callees)
		s.indexes[callee], s.callees = index, append(s.callees, callee)
	}
	s.add("call", index)
}

// structSize returns the bytes of a packed struct that the steps pass over. For an aligned one it returns no less than its size.
func (s *stepper) structSize() int64 {
	// A step of padding holds no more than this, and a struct ends with less.
	const mostPadding = 15
	var size, room int64
	if settingsOf(s.Library).aligned {
		size = mostPadding
	}
	slots := int64(1)
	item := func(bytes int64) { size, room, slots = size+slots*bytes, max(room, bytes), 1 }
	isUnion := false
	for _, step := range s.steps {
		switch step.op {
		case "padding":
			size += mostPadding
		case "tag":
			size, isUnion = size+model.TagSize, true
		case "option":
			size += model.PresenceSize
		case "list":
			size, slots = size+model.CountSize, step.n
		case "array":
			slots = step.n
		case "arm":
			slots = 0
		case "copy", "bools":
			item(step.n)
		case "text":
			item(step.n + 1)
		case "call":
			item(s.callees[step.n].structSize)
		}
	}
	if isUnion {
		size += room
	}
	// C has no empty structs, and the estimate for a deep one may pass what a step can hold.
	return min(max(size, 1), math.MaxUint32)
}
