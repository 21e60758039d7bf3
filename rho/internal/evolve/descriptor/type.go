package descriptor

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// Type is a type as a schema writes it, with declared types by their full names:
// "u8", "string[12]", "geometry.v1.Vec3[<=4]", "i16?". An element that has brackets of
// its own is in parentheses: "(string[12])[4]".
type Type string

// Base returns the name under all the brackets and any "?": a scalar, "string", or a declared type.
func (t Type) Base() string {
	name, _, _ := strings.Cut(strings.TrimLeft(string(t), "("), "[")
	return strings.TrimSuffix(name, "?")
}

// WithBase returns t with another name under the same brackets.
func (t Type) WithBase(name string) Type {
	return Type(strings.Replace(string(t), t.Base(), name, 1))
}

// IsBuiltin reports whether the base is a scalar or "string".
func (t Type) IsBuiltin() bool { return syntax.IsBuiltinType(t.Base()) }

// IsOptional reports whether t is an option.
func (t Type) IsOptional() bool { return strings.HasSuffix(string(t), "?") }

// MayBeEmpty reports whether the base lies within an option or a list, so that zeros hold none of it.
func (t Type) MayBeEmpty() bool { return t.IsOptional() || strings.Contains(string(t), "[<=") }

func (t Type) scalar() (model.Scalar, bool) {
	i := slices.Index(model.ScalarNames(), string(t))
	return model.Scalar(i), i >= 0
}

func (t Type) isText() bool { return strings.HasPrefix(string(t), "string[") && !t.IsOptional() }

// largest is above every size that a schema can have, and keeps sums of sizes from overflowing.
const largest = 1 << 26

// size returns the bytes that t takes, given those of the declared types, or 0 if t is no type.
func (t Type) size(declared map[string]int) int {
	base := t.Base()
	rest, optional := strings.CutSuffix(strings.TrimPrefix(strings.TrimLeft(string(t), "("), base), "?")
	size := int64(declared[base])
	if scalar, ok := Type(base).scalar(); ok {
		size = int64(scalar.WireSize())
	} else if base == "string" && strings.HasPrefix(rest, "[") {
		size = 1
	}
	for rest != "" && 0 < size && size <= largest {
		bound, after, closed := strings.Cut(rest, "]")
		bound, opened := strings.CutPrefix(bound, "[")
		bound, isList := strings.CutPrefix(bound, "<=")
		length, err := strconv.ParseUint(bound, 10, 32)
		if !opened || !closed || err != nil {
			return 0
		}
		if size, rest = size*int64(length), strings.TrimPrefix(after, ")"); isList {
			size += model.CountSize
		}
	}
	if size < 1 || size > largest {
		return 0
	}
	if optional {
		size += model.PresenceSize
	}
	return int(size)
}
