package randschema

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
)

// HasRanges reports whether a type has a range at any depth.
func (t *Type) HasRanges() bool {
	t = t.Innermost()
	return t.Kind != Enum && slices.ContainsFunc(t.Members, func(m Member) bool { return m.Range != nil || m.Type.HasRanges() })
}

// atMost compares two numbers, and is false if either is NaN.
func atMost(t *Type, a, b Value) bool {
	switch t.Kind {
	case Unsigned:
		return a.Bits <= b.Bits
	case Signed:
		return int64(a.Bits) <= int64(b.Bits)
	}
	return reflect.ValueOf(a.Scalar(t)).Float() <= reflect.ValueOf(b.Scalar(t)).Float()
}

// Contains reports whether a number of the given type is in the range.
func (r *Range) Contains(t *Type, v Value) bool { return atMost(t, r.Low, v) && atMost(t, v, r.High) }

// A rangedNumber is a place in a value for which a range holds.
type rangedNumber struct {
	path   string
	t      *Type
	bounds *Range
	value  *Value
}

func (n rangedNumber) isValid() bool { return n.bounds.Contains(n.t, *n.value) }

// rangedNumbers returns those within a value, in the order of the wire.
func rangedNumbers(path string, t *Type, bounds *Range, v *Value) (numbers []rangedNumber) {
	if t.IsNumber() && bounds != nil {
		return []rangedNumber{{strings.TrimPrefix(path, "."), t, bounds, v}}
	}
	for i := range v.Items {
		step := ""
		switch t.Kind {
		case Message:
			step, bounds = "."+t.Members[i].Name, t.Members[i].Range
		case Union:
			step, bounds = "."+t.Arm(v.Bits).Name, t.Arm(v.Bits).Range
		case Array, List:
			step = fmt.Sprintf("[%d]", i)
		}
		numbers = append(numbers, rangedNumbers(path+step, t.ItemType(*v, i), bounds, &v.Items[i])...)
	}
	return numbers
}

// OutOfRange returns the path of each number that is outside its range, such as "points[2].x", in the order of the wire.
func OutOfRange(t *Type, v Value) (paths []string) {
	for _, number := range rangedNumbers("", t, nil, &v) {
		if !number.isValid() {
			paths = append(paths, number.path)
		}
	}
	return paths
}

// NewValidValue returns a random value whose numbers are in their ranges, and often at an end.
func NewValidValue(r *rand.Rand, t *Type) Value {
	v := NewValue(r, t)
	for _, number := range rangedNumbers("", t, nil, &v) {
		if !number.isValid() {
			*number.value = pick(r, number.bounds.Low, number.bounds.High)
		}
	}
	return v
}

// NewBarelyInvalidValue is NewValidValue with one number next to its range, or NaN, if the value allows it.
func NewBarelyInvalidValue(r *rand.Rand, t *Type) Value {
	v := NewValidValue(r, t)
	numbers := rangedNumbers("", t, nil, &v)
	if len(numbers) == 0 {
		return v
	}
	n := pick(r, numbers...)
	// A step of one in the bits leads to the next float too.
	low, high := n.bounds.Low.Bits, n.bounds.High.Bits
	near := []uint64{low - 1, low + 1, high - 1, high + 1}
	if n.t.Kind == Float {
		near = append(near, floatValue(n.t, math.NaN()).Bits)
	}
	if near = slices.DeleteFunc(near, func(bits uint64) bool { return n.bounds.Contains(n.t, narrow(n.t, bits)) }); len(near) > 0 {
		*n.value = narrow(n.t, pick(r, near...))
	}
	return v
}
