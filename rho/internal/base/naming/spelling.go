// Package naming has the ways to spell a schema's names, and finds those that come out the same.
package naming

import (
	"strings"
	"unicode"

	"github.com/rules-rho/rules_rho/rho/internal/shape/spelling"
)

// Snake returns "http_server" for "HTTPServer", and "i2c" for "I2C".
func Snake(name string) string { return spelling.Snake(name) }

// UpperSnake is Snake in capitals.
func UpperSnake(name string) string { return spelling.UpperSnake(name) }

// EnumConstants returns the spellings of an enum value in C and Rho. The first
// is the usual one. A second, such as PROBE_ID_I2_C, is what existing firmware uses.
func EnumConstants(enum, value string) []string {
	usual := UpperSnake(enum) + "_" + UpperSnake(value)
	if legacy := spelling.LegacyUpperSnake(enum) + "_" + spelling.LegacyUpperSnake(value); legacy != usual {
		return []string{usual, legacy}
	}
	return []string{usual}
}

// Pascal capitalises each "_"-separated word and joins them: "motor_id" is "MotorId".
func Pascal(name string) string { return spelling.Pascal(name) }

// SplitQualified returns "motor.v1" and "Status" for "motor.v1.Status", and no namespace for a bare name.
func SplitQualified(name string) (namespace, bare string) {
	dot := strings.LastIndexByte(name, '.')
	return name[:max(dot, 0)], name[dot+1:]
}

// Prefix returns "telemetry_v1" for the namespace "telemetry.v1", and "protocol" for none.
func Prefix(namespace string) string {
	if namespace == "" {
		return "protocol"
	}
	return strings.ReplaceAll(Snake(namespace), ".", "_")
}

// IsIdentifier reports whether name is an ASCII identifier, as every target takes it.
func IsIdentifier(name string) bool { return spelling.IsIdentifier(name) }

// GoExported is Pascal, with an "X" in front where that would not begin with a letter.
func GoExported(name string) string { return spelling.GoExported(name) }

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
	case !IsIdentifier(name[:1]): // A digit.
		return "_" + name
	case name == "main" || name == "init":
		return name + "_"
	}
	return GoKeywords.Escape(name)
}
