package dynamic

import (
	"bytes"
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
	"github.com/rules-rho/rules_rho/rho/internal/wire/wirejson"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// check returns why bytes cannot be read as a message, or nil.
func check(t *schema.Message, wire []byte) error {
	switch {
	case len(wire) >= t.WireSize():
		return runChecks(wire, layout.Of(t).Checks...)
	case len(wire) > 0 && wire[0] != t.Version():
		return fmt.Errorf("%w: it has %d bytes of version %d, and needs %d of version %d",
			wirejson.ErrShortAndWrongVersion, len(wire), wire[0], t.WireSize(), t.Version())
	}
	return fmt.Errorf("%w: it has %d bytes, and needs %d", ErrShortInput, len(wire), t.WireSize())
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
		if count := int(numberAt(wire, step.Offset, step.Scalar)); count > step.Limit {
			return tooMany(count, step.Limit)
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
		err := runChecks(wire[step.Offset:], step.Checks...)
		if err != nil && step.Field != nil {
			return within("."+step.Field.Name, err)
		}
		return err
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
	return arms.None, tag == 0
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
