package model

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// ValueText returns a default, or an end of a range, as a schema could write it. T is the field's type.
func ValueText(t Type, value any) string {
	if enum, ok := t.(*Enum); ok {
		return EnumText(enum, value.(int64))
	}
	switch value := value.(type) {
	case string:
		return strconv.Quote(value)
	case float64:
		format := byte('g')
		if magnitude := math.Abs(value); 1 <= magnitude && magnitude < 1e15 {
			format = 'f'
		}
		return strconv.FormatFloat(value, format, -1, 8*Element(t).WireSize())
	}
	return fmt.Sprint(value)
}

// RangeText returns a field's range, as in "0 to 100".
func RangeText(t Type, r *Range) string { return ValueText(t, r.Low) + " to " + ValueText(t, r.High) }

// EnumText returns the first name of a number. Failing one it gives the number, or for flags the names of its bits: DRY|HOT|0x80.
func EnumText(enum *Enum, number int64) string {
	for _, value := range enum.Values {
		if value.Number == number {
			return value.Name
		}
	}
	if !enum.Flags || number == 0 {
		if enum.Scalar() == U64 {
			return strconv.FormatUint(uint64(number), 10)
		}
		return strconv.FormatInt(number, 10)
	}
	var names []string
	rest := number
	for _, value := range enum.Values {
		if mask := value.Number; number&mask == mask && rest&mask != 0 {
			names, rest = append(names, value.Name), rest&^mask
		}
	}
	if rest != 0 {
		names = append(names, fmt.Sprintf("0x%X", uint64(rest)))
	}
	return strings.Join(names, "|")
}

// MeasuresText gives a unit and a range as one line of a comment, or "" if there is neither.
func MeasuresText(unit string, t Type, bounds *Range) (line string) {
	if unit != "" {
		line = "Unit: " + diag.Printable(unit) + ". "
	}
	if bounds != nil {
		line += "Range: " + RangeText(t, bounds) + "."
	}
	return strings.TrimSpace(line)
}
