// Package spelling has the ways in which generated code spells a name. Layouts are paired by them at run time, so it lies below the compiler.
package spelling

import (
	"strings"
	"unicode"
)

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// splitWords puts "_" before each capital that begins a word.
func splitWords(name string, afterEveryDigit bool) string {
	if len(name) < 2 || !strings.ContainsFunc(name[1:], unicode.IsUpper) {
		return name
	}
	var out strings.Builder
	out.Grow(len(name) + 4)
	for i := range len(name) {
		if i > 0 && isUpper(name[i]) {
			before := name[i-1]
			lowerFollows := i+1 < len(name) && isLower(name[i+1])
			if isLower(before) || isUpper(before) && lowerFollows || isDigit(before) && (lowerFollows || afterEveryDigit) {
				out.WriteByte('_')
			}
		}
		out.WriteByte(name[i])
	}
	return out.String()
}

// Snake returns "http_server" for "HTTPServer", and "i2c" for "I2C".
func Snake(name string) string { return strings.ToLower(splitWords(name, false)) }

// UpperSnake is Snake in capitals.
func UpperSnake(name string) string { return strings.ToUpper(splitWords(name, false)) }

// LegacyUpperSnake is UpperSnake as existing firmware has it, with a word after every digit: "I2_C".
func LegacyUpperSnake(name string) string { return strings.ToUpper(splitWords(name, true)) }

// Pascal capitalises each "_"-separated word and joins them: "motor_id" is "MotorId".
func Pascal(name string) string {
	if name != "" && isUpper(name[0]) && !strings.Contains(name, "_") {
		return name
	}
	out := make([]byte, 0, 64)
	for i := range len(name) {
		switch c := name[i]; {
		case c == '_':
		case isLower(c) && (i == 0 || name[i-1] == '_'):
			out = append(out, c-'a'+'A')
		default:
			out = append(out, c)
		}
	}
	return string(out)
}

// IsIdentifier reports whether name is an ASCII identifier, as every target takes it.
func IsIdentifier(name string) bool {
	for i := range len(name) {
		if c := name[i]; !isUpper(c) && !isLower(c) && c != '_' && (!isDigit(c) || i == 0) {
			return false
		}
	}
	return name != ""
}

// GoExported is Pascal, with an "X" in front where that would not begin with a letter.
func GoExported(name string) string {
	pascal := Pascal(name)
	if pascal == "" || !isUpper(pascal[0]) {
		return "X" + pascal
	}
	return pascal
}
