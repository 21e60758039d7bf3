package rho

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

func (g *generator) writeConstants() {
	g.Blank()
	for _, namespace := range g.namespaces {
		g.writeU32(versionName(namespace), uint32(namespace.Version))
	}
	g.Blank()
	for _, constant := range g.Constants {
		g.Comment(constant.Doc)
		g.Linef("const %s: %s = %s", g.constant(constant, constant.Name), g.typeName(constant.Type), literal(constant.Value, constant.Type.WireSize()))
	}
	for _, enum := range g.Enums {
		g.Blank()
		g.Comment(enum.Doc)
		for _, value := range enum.Values {
			g.Comment(value.Doc)
			for _, name := range g.valueNames(enum, value) {
				g.writeU32(name, uint32(value.Number))
			}
		}
	}
}

func (g *generator) writeU32(name string, value uint32) { g.Linef("const %s: u32 = %d", name, value) }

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
