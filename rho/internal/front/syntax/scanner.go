package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	word
	number
	quoted
	symbol
	comment
	// oddSpace is a character that looks like a space, or like nothing, and is neither.
	oddSpace
)

type token struct {
	kind  tokenKind
	start int
	text  string
	// unclosed marks a string or block comment that never ends.
	unclosed bool
}

func (t token) end() int { return t.start + len(t.text) }

func (t token) isTrivia() bool { return t.kind == comment || t.kind == oddSpace }

// scan returns the first token at or after offset. It keeps no state, so the
// parser can look ahead and go back freely.
func scan(text string, offset int) token {
	for offset < len(text) && isSpace(text[offset]) {
		offset++
	}
	rest := text[offset:]
	t := token{start: offset}
	first, length := utf8.DecodeRuneInString(rest)
	switch {
	case rest == "":
		t.kind = endOfFile
	case isLetter(first):
		t.kind, length = word, wordLength(rest)
	case isDigit(rest[0]):
		t.kind, length = number, numberLength(rest)
	case first == '"':
		t.kind = quoted
		length, t.unclosed = quotedLength(rest)
	case strings.HasPrefix(rest, "//"):
		t.kind, length = comment, lineLength(rest)
	case strings.HasPrefix(rest, "/*"):
		body, _, closed := strings.Cut(rest[2:], "*/")
		t.kind, length, t.unclosed = comment, min(len(body)+4, len(rest)), !closed
	case strings.HasPrefix(rest, "<="):
		t.kind, length = symbol, 2
	case first >= utf8.RuneSelf && (unicode.IsSpace(first) || unicode.Is(unicode.Cf, first)):
		t.kind = oddSpace
	default:
		t.kind = symbol
	}
	t.text = rest[:length]
	return t
}

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c rune) bool { return c == '_' || unicode.IsLetter(c) }

func lineLength(text string) int {
	line, _, _ := strings.Cut(text, "\n")
	return len(line)
}

func wordLength(text string) int {
	for i, c := range text {
		if !isLetter(c) && !unicode.IsDigit(c) && !unicode.IsMark(c) {
			return i
		}
	}
	return len(text)
}

// numberLength takes in letters too, so that "12ab" is one bad number and not two tokens.
func numberLength(text string) int {
	length := wordLength(text)
	digitAfter := func() bool { return length+1 < len(text) && isDigit(text[length+1]) }
	if digitAfter() && text[length] == '.' {
		length += 1 + wordLength(text[length+1:])
	}
	hasExponent := text[length-1]|0x20 == 'e' && !strings.ContainsAny(text[:length], "xX")
	if hasExponent && digitAfter() && (text[length] == '-' || text[length] == '+') {
		length += 1 + wordLength(text[length+1:])
	}
	return length
}

func quotedLength(text string) (length int, unclosed bool) {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1, false
		case '\n':
			return i, true
		}
	}
	return len(text), true
}
