package descriptor

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// Value is a number, a bool or text as JSON writes it, which keeps all 64 bits of an integer. It is "" if there is none.
// An enum's number, a default and an end of a range have one spelling for each value, so == compares two of one type.
type Value string

func valueOf(value any) Value { return Value(bytes.TrimSpace(encode(value, ""))) }

// MarshalJSON returns the text as it is.
func (v Value) MarshalJSON() ([]byte, error) { return []byte(cmp.Or(v, "null")), nil }

// UnmarshalJSON keeps the text, as only the type beside it says how to read it.
func (v *Value) UnmarshalJSON(text []byte) error {
	if string(text) != "null" {
		*v = Value(text)
	}
	return nil
}

// IsZero reports whether there is no value, or one that is all zeros on the wire.
func (v Value) IsZero() bool { return v == "" || v == "0" || v == "false" || v == `""` }

// Compare orders two numbers, as cmp.Compare does.
func (v Value) Compare(other Value) int {
	a, errA := strconv.ParseInt(string(v), 10, 64)
	b, errB := strconv.ParseInt(string(other), 10, 64)
	if errA == nil && errB == nil {
		return cmp.Compare(a, b)
	}
	largeA, errA := strconv.ParseUint(string(v), 10, 64)
	largeB, errB := strconv.ParseUint(string(other), 10, 64)
	if errA == nil && errB == nil {
		return cmp.Compare(largeA, largeB)
	}
	// What is left is floats, or two integers of different signs.
	floatA, _ := strconv.ParseFloat(string(v), 64)
	floatB, _ := strconv.ParseFloat(string(other), 64)
	return cmp.Compare(floatA, floatB)
}

// respell gives a parsed value of a type the spelling that Of gives it.
func (v *Value) respell(t model.Scalar) (err error) {
	var value any
	switch text, bits := string(*v), 8*t.WireSize(); {
	case text == "":
		return errors.New("a value is missing")
	case t == model.Bool:
		var truth bool
		err = json.Unmarshal([]byte(text), &truth)
		value = truth
	case t.IsFloat():
		var number float64
		if number, err = strconv.ParseFloat(text, bits); number == 0 {
			value = 0
		} else if value = number; t == model.F32 {
			value = float32(number)
		}
	case t.IsSigned():
		value, err = strconv.ParseInt(text, 10, bits)
	default:
		value, err = strconv.ParseUint(text, 10, bits)
	}
	if err != nil {
		return fmt.Errorf("%.40s is no %s", *v, t)
	}
	*v = valueOf(value)
	return nil
}

func (v *Value) respellText(length int) error {
	var text string
	if err := json.Unmarshal([]byte(*v), &text); err != nil || len(text) > length {
		return fmt.Errorf("%.40s is no string[%d]", *v, length)
	}
	*v = valueOf(text)
	return nil
}

// Range is the numbers from Low to High, with both. A nil Range is every value.
type Range struct {
	Low  Value `json:"low"`
	High Value `json:"high"`
}

// Contains reports whether a number is in the range.
func (r *Range) Contains(number Value) bool {
	return r == nil || r.Low.Compare(number) <= 0 && number.Compare(r.High) <= 0
}

// Covers reports whether all of another range is in r.
func (r *Range) Covers(other *Range) bool {
	return r == nil || other != nil && r.Contains(other.Low) && r.Contains(other.High)
}

func (r *Range) String() string { return fmt.Sprintf("@range(%s, %s)", r.Low, r.High) }
