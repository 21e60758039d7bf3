// Package naming has the ways to spell a schema's names, and finds those that come out the same.
package naming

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

// EnumConstants returns the spellings of an enum value in C and Rho. The first
// is the usual one. A second, such as PROBE_ID_I2_C, is what existing firmware uses.
func EnumConstants(enum, value string) []string {
	usual := UpperSnake(enum) + "_" + UpperSnake(value)
	if legacy := strings.ToUpper(splitWords(enum, true) + "_" + splitWords(value, true)); legacy != usual {
		return []string{usual, legacy}
	}
	return []string{usual}
}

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

// Prefix returns "telemetry_v1" for the namespace "telemetry.v1", and "protocol" for none.
func Prefix(namespace string) string {
	if namespace == "" {
		return "protocol"
	}
	return strings.ReplaceAll(Snake(namespace), ".", "_")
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

// GoImportPath puts "_" for each character that Go's compiler refuses in an import.
func GoImportPath(path string) string {
	return strings.Map(func(c rune) rune {
		if !unicode.IsGraphic(c) || unicode.IsSpace(c) || strings.ContainsRune("!\"#$%&'()*,:;<=>?[\\]^`{|}\uFFFD", c) {
			return '_'
		}
		return c
	}, path)
}

// GoPackage makes an importable package's name from any text, such as an import path's last element.
func GoPackage(text string) string {
	name := strings.Map(func(c rune) rune {
		if IsIdentifier("_" + string(c)) {
			return c
		}
		return '_'
	}, text)
	switch {
	case strings.Trim(name, "_") == "":
		return "protocol"
	case isDigit(name[0]):
		return "_" + name
	case name == "main" || name == "init":
		return name + "_"
	}
	return GoKeywords.Escape(name)
}
