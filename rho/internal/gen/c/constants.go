package c

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

func (n *names) declareConstant(out *emit.Printer, constant *model.Constant, style integerStyle) {
	define := defineNumber
	if _, isText := constant.Value.(string); isText {
		define = defineText
	}
	define(out, n.constantName(constant), literal(constant.Type, constant.Value, style), withUnit(constant.Doc, constant.Unit()), constant.Deprecated())
}

// An integerStyle writes a literal of 32 or 64 bits. The family is INT or UINT.
type integerStyle func(family string, bits int, value uint64) string

// literalStyle gives a wide constant its width on every processor, in a form that #if can read. The macros
// of Clang's and avr-libc's stdint.h would expand a constant named as a suffix, and make UINT32_C(5) into 51.
func (n *names) literalStyle() integerStyle {
	isSuffix := func(constant *model.Constant) bool {
		return len(constant.Name) <= len("ULL") && integerSuffixes[n.constantName(constant)]
	}
	if len(n.Constants) > 0 && slices.ContainsFunc(n.reached, func(file *model.File) bool { return slices.ContainsFunc(file.Constants, isSuffix) }) {
		return suffixStyle
	}
	return func(family string, bits int, value uint64) string {
		return fmt.Sprintf("%s%d_C(%d)", family, bits, value)
	}
}

func suffixStyle(family string, bits int, value uint64) string {
	return fmt.Sprint(value, strings.TrimSuffix(family, "INT"), strings.Repeat("L", bits/32))
}

var integerSuffixes = naming.NewWords("L LL U UL ULL")

// literal writes a constant, a default or an end of a range.
func literal(t model.Type, constant any, style integerStyle) string {
	bits := 8 * t.WireSize()
	switch value := constant.(type) {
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
		return style.literal("UINT", bits, value)
	case int64:
		switch {
		case value >= 0:
			return style.literal("INT", bits, uint64(value))
		case value == -1<<(bits-1) && bits > 8:
			// The lowest value has no literal: its digits overflow before the sign applies.
			return "(-" + style.literal("INT", bits, uint64(-(value+1))) + " - 1)"
		}
		return "(-" + style.literal("INT", bits, uint64(-value)) + ")"
	}
	return fmt.Sprint(constant)
}

func (style integerStyle) literal(family string, bits int, value uint64) string {
	if bits < 32 {
		return fmt.Sprint(value)
	}
	return style(family, bits, value)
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
