package rhotogo

import (
	"regexp"
	"strings"
)

// spelling is how Rho's names are written in Go.
type spelling struct {
	// declared spells a declaration, read a name in an expression, and typeUse the type of a variable.
	declared, read, typeUse func(string) string
	// prelude declares what shares a package with the program.
	prelude string
}

// forTests can clash with nothing, and exports every name.
var forTests = spelling{declared: prefixed, read: prefixed, typeUse: prefixed}

func prefixed(name string) string { return "R_" + name }

// asCompiled is what Rho's Go back end does for a server target. It does not escape Go's keywords.
var asCompiled = spelling{
	declared: withoutUnderscores,
	read:     asRead,
	typeUse: func(name string) string {
		if rewrittenType.MatchString(name) {
			return "rewritten_" + name
		}
		return withoutUnderscores(name)
	},
	prelude: `type Request struct{}; type Response struct{}; type RhoUnit struct{}
		func main() {}; func AppMain() {}; func abort() {}; func panicf() {}
		var fmt, os, strconv, strings struct{}
		var _ error = nil; var _ = len(append([]byte{}, 0))
	`,
}

var (
	nextWord = regexp.MustCompile(`_+[^_]?`)
	// The compiler writes these as Go's own types and functions wherever they are used, but not where they are declared.
	rewrittenType  = regexp.MustCompile(`^(_Bool|char|short|int|long|float|double|signed|unsigned|size_t|u?int(8|16|32|64)_t)$`)
	rewrittenValue = regexp.MustCompile(`^(NULL|[sf]?printf|puts|putchar|rho_print)$`)
	// These keep their underscores where they are read.
	readVerbatim = regexp.MustCompile(`^(__.*|rho_concat|read_file|write_file|get_args)$`)
)

// withoutUnderscores gives motorId for motor_id, ch1 for ch_1, and type for type_.
func withoutUnderscores(name string) string {
	return nextWord.ReplaceAllStringFunc(name, func(word string) string { return strings.ToUpper(strings.TrimLeft(word, "_")) })
}

func asRead(name string) string {
	switch {
	case rewrittenType.MatchString(name) || rewrittenValue.MatchString(name):
		return "rewritten_" + name
	case readVerbatim.MatchString(name):
		return name
	}
	return withoutUnderscores(name)
}
