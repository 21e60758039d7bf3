package dynamic

import (
	"fmt"
	"reflect"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// Validate returns an error that matches [ErrRange] and names the field, if a number lies outside
// its @range. It looks at any depth, and skips what is absent or unused. No read does this.
func (m *Message) Validate() error {
	if m.typ == nil {
		return errNoType
	}
	return within(m.typ.Name, runTests(m.wire, layout.Of(m.typ).Tests...))
}

func runTests(wire []byte, steps ...layout.Test) error {
	for _, step := range steps {
		if err := runTest(wire, step); err != nil {
			return err
		}
	}
	return nil
}

func runTest(wire []byte, step layout.Test) error {
	switch step := step.(type) {
	case layout.InRange:
		number := reflect.ValueOf(scalarOf(step.Scalar, numberAt(wire, step.Offset, step.Scalar))).Convert(reflect.TypeOf(step.Low)).Interface()
		if !step.Contains(number) {
			return at(step.Place, fmt.Errorf("%w: it is %s, and must be from %s", ErrRange, model.ValueText(step.Scalar, number), model.RangeText(step.Scalar, step.Range)))
		}
	case layout.Loop[layout.Test]:
		for i := range used(wire, step.Slots) {
			if err := runTest(wire[step.Offset+i*step.Size:], step.Body); err != nil {
				return within(index(i), err)
			}
		}
	case layout.Switch[layout.Test]:
		steps, _ := chosen(wire, step)
		return runTests(wire, steps...)
	case layout.If[layout.Test]:
		if wire[step.Flag.Offset] != 0 {
			return runTest(wire, step.Then)
		}
	case layout.Call:
		return at(step.Place, runTests(wire[step.Offset:], step.Tests...))
	default:
		panic(model.Unknown(step))
	}
	return nil
}
