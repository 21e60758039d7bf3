// Package cinclude finds the #include lines of C and C++ source, without a preprocessor.
package cinclude

import (
	"regexp"
	"strings"
)

// Include is one #include line.
type Include struct {
	// Path is the header as written, or "" if a macro names it.
	Path string
	// Line counts from 1, and is that of the "#".
	Line int
}

// Scan returns the includes of a file. Any condition may hold, so only those under "#if 0" are left out.
func Scan(source []byte) []Include {
	s := scanner{line: 1}
	s.joinLines(string(source))
	for startsLine := true; s.skipBlanks(); {
		c := s.text[s.at]
		switch {
		case c == '#' && startsLine:
			s.directive()
		case c == '"' || c == '\'':
			s.skipQuoted(c)
		case isWordByte(c):
			s.skipToken()
		default:
			s.at++
		}
		startsLine = c == '\n'
	}
	return s.includes
}

type scanner struct {
	text string
	at   int
	// joins holds the offsets in text where a continuation was, from counted onwards.
	joins []int
	// line is the line of the offset counted.
	line, counted int
	// disabled is the depth of conditions, from the "#if 0" that we are in.
	disabled int
	includes []Include
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// joinLines removes continuations. Like GCC and Clang, it allows blanks after the backslash.
func (s *scanner) joinLines(source string) {
	var text strings.Builder
	text.Grow(len(source))
	for line := range strings.Lines(lineEnds.Replace(strings.TrimPrefix(source, "\uFEFF"))) {
		if start, continues := strings.CutSuffix(strings.TrimRight(line, " \t\n"), `\`); continues {
			text.WriteString(start)
			s.joins = append(s.joins, text.Len())
		} else {
			text.WriteString(line)
		}
	}
	s.text = text.String()
}

func (s *scanner) currentLine() int {
	s.line += strings.Count(s.text[s.counted:s.at], "\n")
	s.counted = s.at
	for len(s.joins) > 0 && s.joins[0] <= s.at {
		s.line, s.joins = s.line+1, s.joins[1:]
	}
	return s.line
}

// skipBlanks passes spaces and comments but no line's end, and reports whether text is left.
func (s *scanner) skipBlanks() bool {
	for s.at < len(s.text) {
		switch rest := s.text[s.at:]; {
		case rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\f' || rest[0] == '\v':
			s.at++
		case strings.HasPrefix(rest, "/*"):
			s.at += len("/*")
			s.skipPast("*/")
		case strings.HasPrefix(rest, "//"):
			comment, _, _ := strings.Cut(rest, "\n")
			s.at += len(comment)
		default:
			return true
		}
	}
	return false
}

func (s *scanner) skipPast(end string) {
	_, rest, _ := strings.Cut(s.text[s.at:], end)
	s.at = len(s.text) - len(rest)
}

// skipQuoted stops at the line's end, as an apostrophe in an #error has no partner.
func (s *scanner) skipQuoted(quote byte) {
	escaped := false
	for s.at++; s.at < len(s.text) && s.text[s.at] != '\n'; s.at++ {
		if s.text[s.at] == quote && !escaped {
			s.at++
			return
		}
		escaped = !escaped && s.text[s.at] == '\\'
	}
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c >= 0x80
}

func (s *scanner) word() string {
	start := s.at
	for s.at < len(s.text) && isWordByte(s.text[s.at]) {
		s.at++
	}
	return s.text[start:s.at]
}

var rawOpening = regexp.MustCompile(`^"([^\s()\\]{0,16})\(`)

// skipToken passes a name, a number such as 1'000, or a raw string of C++.
func (s *scanner) skipToken() {
	switch word := s.word(); word {
	case "R", "LR", "uR", "UR", "u8R":
		if opening := rawOpening.FindStringSubmatch(s.text[s.at:]); opening != nil {
			s.at += len(opening[0])
			s.skipPast(")" + opening[1] + `"`)
		}
	default:
		for '0' <= word[0] && word[0] <= '9' && s.at+1 < len(s.text) && s.text[s.at] == '\'' && isWordByte(s.text[s.at+1]) {
			s.at++
			s.word()
		}
	}
}

func (s *scanner) directive() {
	line := s.currentLine()
	s.at++
	s.skipBlanks()
	switch name := s.word(); name {
	case "include", "include_next", "import":
		if path, ok := s.headerName(); ok && s.disabled == 0 {
			s.includes = append(s.includes, Include{Path: path, Line: line})
		}
	case "if", "ifdef", "ifndef":
		if s.disabled > 0 || name == "if" && s.isZero() {
			s.disabled++
		}
	case "else", "elif", "elifdef", "elifndef":
		if s.disabled == 1 {
			s.disabled = 0
		}
	case "endif":
		s.disabled = max(s.disabled-1, 0)
	}
}

// isZero reports whether the rest of the line is "0".
func (s *scanner) isZero() bool {
	s.skipBlanks()
	return s.word() == "0" && (!s.skipBlanks() || s.text[s.at] == '\n')
}

// headerName reads what follows "#include". In it, neither a backslash nor "//" means anything.
func (s *scanner) headerName() (path string, ok bool) {
	if !s.skipBlanks() {
		return "", false
	}
	closing := `"`
	switch c := s.text[s.at]; c {
	case '"':
	case '<':
		closing = ">"
	default:
		return "", isWordByte(c)
	}
	line, _, _ := strings.Cut(s.text[s.at+1:], "\n")
	if path, _, ok = strings.Cut(line, closing); ok {
		s.at += len(path) + 2
	}
	return path, ok && path != ""
}
