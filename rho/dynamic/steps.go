package dynamic

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
	"github.com/rules-rho/rules_rho/rho/internal/wire/wirejson"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// whole returns the bytes of a message with any extensions that they lack, or why they cannot be read.
func whole(t *schema.Message, wire []byte) ([]byte, error) {
	l := layout.Of(t)
	switch missing := slices.IndexFunc(l.Extensions, func(e layout.Extension) bool { return e.End > len(wire) }); {
	case len(wire) >= t.WireSize():
	case missing >= 0 && l.Extensions[missing].Field.Offset == len(wire):
		wire = slices.Clip(wire)
		for _, extension := range l.Extensions[missing:] {
			wire = append(wire, layout.Fallback(extension.Field)...)
		}
	case len(wire) > 0 && wire[0] != t.Version():
		return nil, fmt.Errorf("%w: it has %d bytes of version %d, and needs %d of version %d",
			wirejson.ErrShortAndWrongVersion, len(wire), wire[0], t.MinWireSize(), t.Version())
	case len(wire) > t.MinWireSize():
		return nil, at(layout.Place{Field: l.Extensions[missing].Field}, fmt.Errorf("%w: it has %d bytes, and ends within this field", ErrShortInput, len(wire)))
	default:
		return nil, fmt.Errorf("%w: it has %d bytes, and needs %d", ErrShortInput, len(wire), t.MinWireSize())
	}
	return wire, runChecks(wire, l.Checks...)
}

// at puts a place's field before that of an error. It returns nil for nil.
func at(place layout.Place, err error) error {
	if err == nil || place.Field == nil {
		return err
	}
	return within("."+place.Field.Name, err)
}

func runChecks(wire []byte, steps ...layout.Check) error {
	for _, step := range steps {
		if err := runCheck(wire, step); err != nil {
			return err
		}
	}
	return nil
}

func runCheck(wire []byte, step layout.Check) error {
	switch step := step.(type) {
	case layout.Equal:
		if version := step.Message.Version(); wire[0] != version {
			return fmt.Errorf("%w: it is %d, and the schema has %d", ErrVersion, wire[0], version)
		}
	case layout.AtMost:
		if number := int(numberAt(wire, step.Offset, step.Scalar)); number > step.Limit && step.Part == layout.Present {
			return fmt.Errorf("%w %d, where an optional value has 0 or 1", ErrTag, number)
		} else if number > step.Limit {
			return tooMany(number, step.Limit)
		}
	case layout.If[layout.Check]:
		if wire[step.Flag.Offset] != 0 {
			return runCheck(wire, step.Then)
		}
	case layout.Loop[layout.Check]:
		for i := range used(wire, step.Slots) {
			if err := runCheck(wire[step.Offset+i*step.Size:], step.Body); err != nil {
				return within(index(i), err)
			}
		}
	case layout.Switch[layout.Check]:
		steps, ok := chosen(wire, step)
		if !ok {
			return fmt.Errorf("%w %d", ErrTag, numberAt(wire, step.Tag.Offset, step.Tag.Scalar))
		}
		return runChecks(wire, steps...)
	case layout.Call:
		return at(step.Place, runChecks(wire[step.Offset:], step.Checks...))
	default:
		panic(model.Unknown(step))
	}
	return nil
}

func tooMany(count, bound int) error {
	return fmt.Errorf("%w: it has %d, and there is room for %d", ErrCount, count, bound)
}

func numberAt(wire []byte, offset int, scalar schema.Scalar) uint64 {
	return load(wire[offset : offset+scalar.WireSize()])
}

func used(wire []byte, slots layout.Slots) int {
	if slots.Used == nil {
		return slots.Length
	}
	return int(numberAt(wire, slots.Used.Offset, slots.Used.Scalar))
}

// chosen returns the steps for the tag in wire, and false if it has none.
func chosen[S any](wire []byte, arms layout.Switch[S]) ([]S, bool) {
	tag := uint32(numberAt(wire, arms.Tag.Offset, arms.Tag.Scalar))
	for _, arm := range arms.Arms {
		if arm.Field.Tag == tag {
			return arm.Steps, true
		}
	}
	if tag == 0 {
		return arms.None, true
	}
	return arms.Other, arms.Open
}

// copyMessage copies checked bytes, with zeros for all that a reader ignores.
func copyMessage(t *schema.Message, to, from []byte) { runMoves(to, from, layout.Of(t).Moves...) }

func runMoves(to, from []byte, steps ...layout.Move) {
	for _, step := range steps {
		switch step := step.(type) {
		case layout.Version:
			to[0] = step.Message.Version()
		case layout.Number:
			if copy(to[step.Offset:], from[step.Offset:][:step.Scalar.WireSize()]); step.Scalar == schema.Bool {
				to[step.Offset] = min(to[step.Offset], 1)
			}
		case layout.Text:
			text, _, _ := bytes.Cut(from[step.Offset:][:step.Length], []byte{0})
			field := to[step.Offset:][:step.Length]
			clear(field[copy(field, text):])
		case layout.Bytes:
			copy(to[step.Offset:], from[step.Offset:][:step.Size])
		case layout.If[layout.Move]:
			if from[step.Flag.Offset] != 0 {
				runMoves(to, from, step.Then)
			} else {
				runMoves(to, from, step.Else...)
			}
		case layout.Zeros:
			clear(to[step.Offset:][:step.Size])
		case layout.ZeroTail:
			clear(to[step.Offset+used(from, step.Slots)*step.Size : step.End()])
		case layout.Loop[layout.Move]:
			for i := range used(from, step.Slots) {
				runMoves(to[step.Offset+i*step.Size:], from[step.Offset+i*step.Size:], step.Body)
			}
		case layout.Switch[layout.Move]:
			arm, _ := chosen(from, step)
			runMoves(to, from, arm...)
		case layout.Call:
			if step.Loose {
				runMoves(to[step.Offset:], from[step.Offset:], step.Moves...)
			} else {
				copy(to[step.Offset:], from[step.Offset:][:step.Type.WireSize()])
			}
		default:
			panic(model.Unknown(step))
		}
	}
}
