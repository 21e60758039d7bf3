package wirejson

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"
)

func (s *rhoScanner) atComment() bool {
	rest := s.text[s.at:]
	return bytes.HasPrefix(rest, []byte("//")) || bytes.HasPrefix(rest, []byte("/*")) || bytes.HasPrefix(rest, []byte("#"))
}

// unexpected explains the next character, which is not what was wanted.
func (s *rhoScanner) unexpected(wanted string) error {
	c, size := utf8.DecodeRune(s.text[s.at:])
	switch {
	case size == 0:
		return rhoCutShort()
	case s.atComment():
		return s.errorf("a comment, which JSON does not allow; remove it")
	case c == '\'':
		return s.errorf("a single quote; use double quotes")
	case strings.ContainsRune("\u2018\u2019\u201C\u201D\u201E", c):
		return s.errorf("a typographic quote; use plain double quotes")
	}
	return s.errorf("expected %s, found %q", wanted, c)
}

// badWord explains an unquoted word that is no JSON value, as other languages would have meant it.
func (s *rhoScanner) badWord(word string) error {
	switch lower := strings.ToLower(word); strings.TrimLeft(lower, "+-") {
	case "true", "false":
		return s.errorf("%.80s is not a JSON value; write true or false", word)
	case "null", "none", "nil", "undefined":
		return s.errorf("%.80s is not a JSON value; write null", word)
	case "nan", "inf", "infinity":
		return s.errorf(`%.80s is not a JSON value; write "NaN", "Infinity" and "-Infinity" in quotes`, word)
	}
	switch {
	case word == "":
		return s.unexpected("a value")
	case s.at+len(word) == len(s.text) && len(s.closers) > 0:
		return rhoCutShort()
	case strings.IndexByte("0123456789.-+", word[0]) >= 0:
		return s.errorf("%.80s is not a JSON number; write it in plain decimal, like 16, -0.5 or 1e3", word)
	}
	return s.errorf("a name or text needs double quotes; write %.80q", word)
}

// didYouMean returns a question that offers the member with the nearest name, or "".
func (s *rhoShape) didYouMean(name string) string {
	const longest, mostEdits = 128, 2
	if len(name) > longest {
		return ""
	}
	// Generated code puts the type's name first, as in MODE_RUN.
	whole := rhoFold(name)
	bare := strings.TrimPrefix(whole, rhoFold(s.Name))
	for edits := 0; edits <= min(len(whole)/3, mostEdits); edits++ {
		for _, member := range s.Members {
			if known := rhoFold(member.Name); known == bare || rhoWithinEdits(whole, known, edits) {
				return fmt.Sprintf("; did you mean %q?", member.Name)
			}
		}
	}
	return ""
}

// rhoFold leaves out what differs between motor_id, motorId and MOTOR-ID.
func rhoFold(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

// rhoWithinEdits reports whether so many insertions, deletions, changes or swaps of neighbours turn a into b.
func rhoWithinEdits(a, b string, edits int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" || edits == 0 {
		return len(a)+len(b) <= edits
	}
	edits--
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return rhoWithinEdits(a[1:], b, edits) || rhoWithinEdits(a, b[1:], edits) || rhoWithinEdits(a[1:], b[1:], edits) ||
		swapped && rhoWithinEdits(a[2:], b[2:], edits)
}
