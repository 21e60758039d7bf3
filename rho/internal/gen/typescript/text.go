package typescript

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rules-rho/rules_rho/rho/internal/base/startup"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// likeATag finds what a tool would obey, such as @ts-expect-error or @deprecated.
var likeATag = startup.Regexp(`\B@`)

func (g *generator) printDoc(deprecated string, paragraphs ...string) {
	g.printLines(jsDoc(deprecated, paragraphs...))
}

func (g *generator) printLines(lines []string) {
	for _, line := range lines {
		g.out.Linef("%s", line)
	}
}

// jsDoc returns the lines of a comment, with the paragraphs that are not empty and the reason of any @deprecated.
func jsDoc(deprecated string, paragraphs ...string) []string {
	inert := func(text string) []string {
		if strings.Contains(text, "@") {
			text = likeATag().ReplaceAllLiteralString(text, `\@`)
		}
		return emit.CommentLines(strings.ReplaceAll(text, "*/", `*\/`))
	}
	lines := inert(strings.Join(slices.DeleteFunc(paragraphs, func(text string) bool { return text == "" }), "\n\n"))
	if deprecated != "" {
		lines = append(lines, "@deprecated "+strings.Join(inert(deprecated), " "))
	}
	switch len(lines) {
	case 0:
		return nil
	case 1:
		return []string{"/** " + lines[0] + " */"}
	}
	comment := []string{"/**"}
	for _, line := range lines {
		comment = append(comment, strings.TrimRight(" * "+line, " \t"))
	}
	return append(comment, " */")
}

// quote returns a string literal. A byte that is not UTF-8 becomes the lone surrogate that a read gives for it.
func quote(text string) string {
	literal := []byte{'"'}
	for i, c := range text {
		switch {
		case c == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD"):
			literal = fmt.Appendf(literal, `\udc%02x`, text[i])
		case c == '"' || c == '\\':
			literal = append(literal, '\\', byte(c))
		case c == '\n':
			literal = append(literal, `\n`...)
		case !unicode.IsPrint(c):
			literal = fmt.Appendf(literal, `\u{%x}`, c)
		default:
			literal = utf8.AppendRune(literal, c)
		}
	}
	return string(append(literal, '"'))
}

func isBig(scalar model.Scalar) bool { return scalar == model.U64 || scalar == model.I64 }

// literal returns a constant, a default or an end of a range. An f32 has all its digits, so that it equals what a read gives.
func literal(t model.Type, value any) string {
	if text, ok := value.(string); ok {
		return quote(text)
	}
	if float, ok := value.(float64); ok {
		if t == model.F32 {
			float = float64(float32(float))
		}
		if magnitude := math.Abs(float); 1e-6 <= magnitude && magnitude < 1e15 {
			return strconv.FormatFloat(float, 'f', -1, 64)
		}
		return strconv.FormatFloat(float, 'g', -1, 64)
	}
	if isBig(t.(model.Scalar)) {
		return fmt.Sprintf("%dn", value)
	}
	return fmt.Sprint(value)
}

func enumLiteral(enum *model.Enum, number int64) string {
	format := "%d"
	if enum.Flags {
		format = "%#x"
	}
	if isBig(enum.Scalar()) {
		format += "n"
	}
	if enum.Unsigned {
		return fmt.Sprintf(format, uint64(number))
	}
	return fmt.Sprintf(format, number)
}
