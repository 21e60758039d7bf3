package layout

import "github.com/rules-rho/rules_rho/rho/internal/model"

// A Test is part of validating a value, which a read does not do: an InRange, Loop[Test], Switch[Test], If[Test] or Call.
// A Switch of tests passes for any tag that it has no arm for.
type Test interface{ test() }

// InRange tests a number. NaN fails.
type InRange struct {
	Place
	Scalar model.Scalar
	*model.Range
}

func (InRange) test()   {}
func (Loop[S]) test()   {}
func (Switch[S]) test() {}
func (If[S]) test()     {}
func (Call) test()      {}

// appendTest adds the test of the value that a Number, Text or Call moves, if it has one. Bounds is the range of the field that holds it.
func appendTest(tests []Test, value Move, bounds *model.Range) []Test {
	if number, ok := value.(Number); ok && bounds != nil {
		return append(tests, InRange{number.Place, number.Scalar, bounds})
	}
	call, ok := value.(Call)
	if ok && bounds != nil {
		// A range belongs to the field, so its array, list or option gets a layout of its own.
		own := *call.Layout
		own.Tests, call.Layout = testsOfItems(own.Moves, bounds), &own
	}
	if ok && len(call.Tests) > 0 {
		return append(tests, call)
	}
	return tests
}

// testsOfItems returns the tests of an array, a list or an option.
func testsOfItems(moves []Move, bounds *model.Range) (tests []Test) {
	for _, move := range moves {
		if loop, ok := move.(Loop[Move]); ok {
			for _, test := range appendTest(nil, loop.Body, bounds) {
				tests = append(tests, Loop[Test]{loop.Slots, test})
			}
		} else if option, ok := move.(If[Move]); ok {
			for _, test := range appendTest(nil, option.Then, bounds) {
				tests = append(tests, If[Test]{Flag: option.Flag, Then: test})
			}
		}
	}
	return tests
}
