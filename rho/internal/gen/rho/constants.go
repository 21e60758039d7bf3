package rho

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

func (g *generator) writeConstants() {
	g.Blank()
	for _, namespace := range g.namespaces {
		g.writeU32(versionName(namespace), uint32(namespace.Version))
	}
	g.Blank()
	for _, constant := range g.Constants {
		g.document(constant.Doc, constant.Deprecated(), model.MeasuresText(constant.Unit(), constant.Type, nil))
		g.Linef("const %s: %s = %s", g.constant(constant, constant.Name), g.typeName(constant.Type), literal(constant.Value, constant.Type.WireSize()))
	}
	for _, enum := range g.Enums {
		g.Blank()
		g.document(enum.Doc, enum.Deprecated())
		for _, value := range enum.Values {
			g.document(value.Doc, value.Deprecated())
			for _, name := range g.valueNames(enum, value) {
				g.Linef("const %s: %s = %s", name, plain(enum), valueLiteral(enum, value.Number))
			}
		}
	}
}

func (g *generator) writeU32(name string, value uint32) { g.Linef("const %s: u32 = %d", name, value) }

// valueLiteral returns a default, an end of a range or an enum's value, as Rho holds a type.
func valueLiteral(t model.Type, value any) string {
	if scalar, ok := plain(t).(model.Scalar); ok && scalar != model.Bool && !scalar.IsSigned() && !scalar.IsFloat() {
		value = layout.Bits(scalar, value)
	}
	return literal(value, t.WireSize())
}

// valueOperand is valueLiteral for an expression, where a minus sign only subtracts.
func valueOperand(t model.Type, value any) string {
	magnitude, negative := strings.CutPrefix(valueLiteral(t, value), "-")
	integer, isInteger := value.(int64)
	switch {
	case !negative:
		return magnitude
	case !isInteger:
		return "(0.0 - " + magnitude + ")"
	case integer == -1<<(8*t.WireSize()-1):
		// The magnitude of the least integer does not fit its type.
		return fmt.Sprintf("((0 - %d) - 1)", -(integer + 1))
	}
	return "(0 - " + magnitude + ")"
}

func literal(value any, size int) string {
	switch value := value.(type) {
	case string:
		return quote(value)
	case float64:
		digits := strconv.FormatFloat(value, 'f', -1, 8*size)
		if !strings.Contains(digits, ".") {
			digits += ".0"
		}
		return digits
	}
	return fmt.Sprint(value)
}

// quote relies on Rho's \xHH being the character U+00HH, which covers every control character.
func quote(text string) string {
	var quoted strings.Builder
	for _, c := range text {
		switch {
		case c == '"' || c == '\\':
			quoted.WriteString(`\` + string(c))
		case unicode.IsControl(c):
			fmt.Fprintf(&quoted, `\x%02x`, c)
		default:
			quoted.WriteRune(c)
		}
	}
	return `"` + quoted.String() + `"`
}
