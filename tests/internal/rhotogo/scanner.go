package rhotogo

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type kind uint8

const (
	word kind = iota
	number
	text
	symbol
	lineBreak
	endOfFile
)

type token struct {
	kind kind
	text string
	line int
}

var (
	// symbols has the longer ones first.
	symbols     = strings.Fields("|| && == != <= >= << >> += -= *= /= < > + - | ^ & * / % = ( ) [ ] { } , : ; .")
	numberShape = regexp.MustCompile(`^(0|[1-9][0-9]*)(\.[0-9]+)?$`)
	textShape   = regexp.MustCompile(`^"([^"\\\n\x00]|\\["\\nt]|\\x[0-9a-fA-F]{2})*"`)
)

// scan drops comments, and the line breaks that follow an operator.
func scan(path, source string) []token {
	var tokens []token
	line := 1
	for rest := source; rest != ""; {
		next, ok := firstToken(rest)
		if !ok {
			panic(refusal{fmt.Errorf("%s:%d: cannot read %.20q", path, line, rest)})
		}
		next.line, rest = line, rest[len(next.text):]
		switch {
		case next.kind == lineBreak:
			line++
			if len(tokens) == 0 || precedence[tokens[len(tokens)-1].text] == 0 {
				tokens = append(tokens, next)
			}
		case next.text != " " && next.text != "\t" && !strings.HasPrefix(next.text, "//"):
			tokens = append(tokens, next)
		}
	}
	return append(tokens, token{endOfFile, "the end of the file", line})
}

func firstToken(source string) (token, bool) {
	span := func(within func(rune) bool) string {
		return source[:len(source)-len(strings.TrimLeftFunc(source, within))]
	}
	isWordPart := func(c rune) bool { return c == '_' || unicode.IsLetter(c) || '0' <= c && c <= '9' }
	switch first, _ := utf8.DecodeRuneInString(source); {
	case first == '\n':
		return token{kind: lineBreak, text: "\n"}, true
	case first == ' ' || first == '\t':
		return token{text: source[:1]}, true
	case strings.HasPrefix(source, "//"):
		comment, _, _ := strings.Cut(source, "\n")
		return token{text: comment}, utf8.ValidString(comment)
	case first == '"':
		quoted := textShape.FindString(source)
		return token{kind: text, text: quoted}, quoted != "" && utf8.ValidString(quoted)
	case '0' <= first && first <= '9':
		digits := span(func(c rune) bool { return c == '.' || isWordPart(c) })
		return token{kind: number, text: digits}, numberShape.MatchString(digits)
	case isWordPart(first):
		return token{kind: word, text: span(isWordPart)}, true
	}
	at := slices.IndexFunc(symbols, func(s string) bool { return strings.HasPrefix(source, s) })
	if at < 0 {
		return token{}, false
	}
	return token{kind: symbol, text: symbols[at]}, true
}

// unquote reads \xHH as a character, as Rho does: above \x7f that is two bytes.
func unquote(quoted string) string {
	var value strings.Builder
	for rest := quoted[1 : len(quoted)-1]; rest != ""; {
		var c rune
		c, _, rest, _ = strconv.UnquoteChar(rest, '"')
		value.WriteRune(c)
	}
	return value.String()
}
