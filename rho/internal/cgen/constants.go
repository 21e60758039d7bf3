package cgen

import (
	"fmt"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/emit"
	"github.com/rules-rho/rules_rho/rho/schema"
)

func (n *names) declareConstant(out *emit.Printer, constant *schema.Constant) {
	printDoc(out, constant.Doc)
	out.Linef("#define %s %s", n.macro(constant, ""), literal(constant))
}

func literal(constant *schema.Constant) string {
	bits := 8 * constant.Type.WireSize()
	switch value := constant.Value.(type) {
	case string:
		return stringLiteral(value)
	case float64:
		text := emit.Float(value, bits)
		if bits == 32 {
			text += "f"
		}
		if text[0] == '-' {
			return "(" + text + ")"
		}
		return text
	case uint64:
		return integerLiteral("UINT", bits, value)
	case int64:
		switch {
		case value >= 0:
			return integerLiteral("INT", bits, uint64(value))
		case value == -1<<(bits-1) && bits > 8:
			// The lowest value has no literal: its digits overflow before the sign applies.
			return "(-" + integerLiteral("INT", bits, uint64(-(value+1))) + " - 1)"
		}
		return "(-" + integerLiteral("INT", bits, uint64(-value)) + ")"
	}
	return fmt.Sprint(constant.Value)
}

// integerLiteral gives a wide constant its width on every processor, in a form that #if can read.
func integerLiteral(family string, bits int, value uint64) string {
	if bits < 32 {
		return fmt.Sprint(value)
	}
	return fmt.Sprintf("%s%d_C(%d)", family, bits, value)
}

func stringLiteral(text string) string {
	var out strings.Builder
	out.WriteByte('"')
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' || c == '\\' || c == '?' && i > 0 && text[i-1] == '?':
			out.WriteByte('\\')
			out.WriteByte(c)
		case c < ' ' || c > '~':
			// Unlike a hex escape, an octal one ends after three digits.
			fmt.Fprintf(&out, `\%03o`, c)
		default:
			out.WriteByte(c)
		}
	}
	out.WriteByte('"')
	return out.String()
}
