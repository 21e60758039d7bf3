package descriptor

import (
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
)

// Type is a type as a schema writes it, with declared types by their full names:
// "u8", "string[12]", "geometry.v1.Vec3[<=4]". An element that has brackets of
// its own is in parentheses: "(string[12])[4]".
type Type string

// Base returns the name under all the brackets: a scalar, "string", or a declared type.
func (t Type) Base() string {
	name, _, _ := strings.Cut(strings.TrimLeft(string(t), "("), "[")
	return name
}

// WithBase returns t with another name under the same brackets.
func (t Type) WithBase(name string) Type {
	return Type(strings.Replace(string(t), t.Base(), name, 1))
}

// IsBuiltin reports whether the base is a scalar or "string".
func (t Type) IsBuiltin() bool { return syntax.IsBuiltinType(t.Base()) }
