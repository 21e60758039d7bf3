package wirejson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// rhoScanner splits JSON into the tokens of a json.Decoder. A Decoder does not say
// what a mistake is or where, and its errors differ between releases of Go.
type rhoScanner struct {
	text []byte
	at   int
	// closers holds the closing bracket of each open object and array.
	closers []byte
	last    rhoTokenKind
}

type rhoTokenKind uint8

const (
	rhoAfterOpening rhoTokenKind = iota
	rhoAfterKey
	rhoAfterValue
)

// rhoSyntaxError is a mistake at an offset in text that should be JSON.
type rhoSyntaxError struct {
	text  []byte
	at    int
	cause string
}

func (e *rhoSyntaxError) Error() string {
	before := e.text[:e.at]
	line, column := bytes.Count(before, []byte("\n")), utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return fmt.Sprintf("bad JSON at line %d, column %d: %s", line+1, column+1, e.cause)
}

// Unwrap lets errors.As find a *json.SyntaxError.
func (e *rhoSyntaxError) Unwrap() error { return json.Unmarshal(e.text, new(json.RawMessage)) }

func (s *rhoScanner) errorf(format string, args ...any) error {
	return &rhoSyntaxError{s.text, s.at, fmt.Sprintf(format, args...)}
}

func rhoCutShort() error { return fmt.Errorf("bad JSON: %w", io.ErrUnexpectedEOF) }

// peek skips white space, and returns the next byte, or -1 at the end.
func (s *rhoScanner) peek() int {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return int(c)
		}
	}
	return -1
}

// token returns the next bracket, key or value. It must not be called after the outermost value.
func (s *rhoScanner) token() (json.Token, error) {
	if len(s.closers) == 0 {
		return s.value()
	}
	closer := s.closers[len(s.closers)-1]
	switch c := s.peek(); {
	case s.last == rhoAfterKey && c != ':':
		return nil, s.unexpected("a colon after the key")
	case s.last == rhoAfterKey:
		s.at++
		return s.value()
	case c == int(closer):
		s.at, s.closers, s.last = s.at+1, s.closers[:len(s.closers)-1], rhoAfterValue
		return json.Delim(closer), nil
	case s.last == rhoAfterValue && c != ',':
		return nil, s.unexpected("a comma or " + string(rune(closer)))
	case s.last == rhoAfterValue:
		comma := s.at
		if s.at++; s.peek() == int(closer) {
			s.at = comma
			return nil, s.errorf("a trailing comma; remove it")
		}
	}
	if closer == ']' {
		return s.value()
	}
	return s.key()
}

func (s *rhoScanner) key() (json.Token, error) {
	s.last = rhoAfterKey
	if s.peek() == '"' {
		return s.quoted()
	}
	if word := s.word(); word != "" {
		return nil, s.errorf("a key needs double quotes; write %.80q", word)
	}
	return nil, s.unexpected("a key")
}

func (s *rhoScanner) value() (json.Token, error) {
	s.last = rhoAfterValue
	switch c := s.peek(); c {
	case '"':
		return s.quoted()
	case '{', '[':
		closer := byte(']')
		if c == '{' {
			closer = '}'
		}
		s.at, s.closers, s.last = s.at+1, append(s.closers, closer), rhoAfterOpening
		return json.Delim(c), nil
	}
	word := s.word()
	if word == "" || !json.Valid(s.text[s.at:s.at+len(word)]) {
		return nil, s.badWord(word)
	}
	s.at += len(word)
	switch word {
	case "null":
		return nil, nil
	case "true", "false":
		return word == "true", nil
	}
	return json.Number(word), nil
}

// word returns all that may be meant as one number or name, and does not take it.
func (s *rhoScanner) word() string {
	end := s.at
	for ; end < len(s.text); end++ {
		c := s.text[end]
		if lower := c | 0x20; (lower < 'a' || lower > 'z') && strings.IndexByte("0123456789.-+_", c) < 0 {
			break
		}
	}
	return string(s.text[s.at:end])
}

func (s *rhoScanner) quoted() (json.Token, error) {
	start, escapes := s.at, false
	for s.at++; s.at < len(s.text); s.at++ {
		switch c := s.text[s.at]; {
		case c == '"':
			s.at++
			if escapes {
				return rhoUnescape(s.text[start:s.at])
			}
			return string(s.text[start+1 : s.at-1]), nil
		case c < ' ':
			return nil, s.errorf(`a string holds %q; close the string before it, or write \u%04x`, rune(c), c)
		case c == '\\':
			if err := s.escape(); err != nil {
				return nil, err
			}
			escapes = true
		}
	}
	return nil, rhoCutShort()
}

// escape checks what follows a backslash, and skips the next byte, which may be a quote.
func (s *rhoScanner) escape() error {
	switch rest := s.text[s.at+1:]; {
	case len(rest) == 0:
		return rhoCutShort()
	case rest[0] == 'u' && len(bytes.Trim(rest[1:min(5, len(rest))], "0123456789abcdefABCDEF")) > 0:
		return s.errorf(`\u takes four hexadecimal digits; write a backslash as \\`)
	case strings.IndexByte(`"\/bfnrtu`, rest[0]) < 0:
		return s.errorf(`an unknown escape; write a backslash as \\`)
	}
	s.at++
	return nil
}

func rhoUnescape(quoted []byte) (text string, err error) {
	err = json.Unmarshal(quoted, &text)
	return text, err
}
