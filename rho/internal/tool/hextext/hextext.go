// Package hextext reads bytes from hexadecimal as people paste it.
package hextext

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode"
)

type reader struct {
	in           *bufio.Reader
	line, column int
	err          error

	// digits counts those of the current group, and prefixed says whether "0x" began it.
	digits   int
	prefixed bool
	// high is the first digit of an unfinished byte, and highPlace its line and column.
	high      byte
	highPlace [2]int
}

// NewReader returns the bytes that the text of in spells: digits of either case,
// with or without spaces, colons, commas, "0x" and line breaks. It works in constant memory.
func NewReader(in io.Reader) io.Reader { return &reader{in: bufio.NewReader(in), line: 1} }

// Resembles reports whether the start of a stream is more likely hexadecimal text than raw bytes.
func Resembles(head []byte) bool {
	return len(head) >= 2 && len(bytes.Trim(head, "0123456789abcdefABCDEFxX:, \t\r\n\uFEFF")) == 0
}

// Read waits for more text only while it has no byte to return.
func (r *reader) Read(out []byte) (n int, err error) {
	for n < len(out) && r.err == nil && (n == 0 || r.in.Buffered() > 0) {
		if b, complete := r.step(); complete {
			out[n] = b
			n++
		}
	}
	if n > 0 {
		return n, nil
	}
	return 0, r.err
}

// step takes one character.
func (r *reader) step() (b byte, complete bool) {
	c, _, err := r.in.ReadRune()
	r.column++
	if err != nil {
		if r.err = err; errors.Is(err, io.EOF) {
			return r.endGroup()
		}
		return 0, false
	}
	digit, isDigit := digitOf(c)
	unfinished := r.digits%2 == 1
	switch {
	case isDigit:
		if r.digits++; unfinished {
			return r.high<<4 | digit, true
		}
		r.high, r.highPlace = digit, [2]int{r.line, r.column}
	case (c == 'x' || c == 'X') && unfinished && r.high == 0 && (r.digits > 1 || !r.prefixed):
		r.digits, r.prefixed = 0, true
	case c == '\n' || c == '\r':
		if c == '\n' {
			r.line, r.column = r.line+1, 0
		}
		// A terminal wraps a long run of digits at any column, even within a byte.
		if !unfinished || r.digits == 1 {
			return r.endGroup()
		}
	case c == ':' || c == ',' || c == '\uFEFF' || unicode.IsSpace(c):
		return r.endGroup()
	case c == 0 || c == unicode.ReplacementChar:
		r.fail([2]int{r.line, r.column}, "this is not UTF-8 text")
	default:
		r.fail([2]int{r.line, r.column}, strconv.QuoteRune(c)+" is not a hex digit")
	}
	return 0, false
}

// endGroup takes one digit for a byte only after "0x", as C writes it. Elsewhere it may be a slip, or decimal.
func (r *reader) endGroup() (b byte, complete bool) {
	digits, prefixed := r.digits, r.prefixed
	r.digits, r.prefixed = 0, false
	switch {
	case prefixed && digits == 1:
		return r.high, true
	case prefixed && digits == 0:
		r.fail(r.highPlace, `no digit follows "0x"`)
	case digits%2 == 1:
		r.fail(r.highPlace, "this digit is half a byte; write two for each")
	}
	return 0, false
}

func (r *reader) fail(place [2]int, cause string) {
	r.err = fmt.Errorf("hex input, line %d, column %d: %s", place[0], place[1], cause)
}

func digitOf(c rune) (value byte, isDigit bool) {
	switch lower := c | 0x20; {
	case '0' <= c && c <= '9':
		return byte(c - '0'), true
	case 'a' <= lower && lower <= 'f':
		return byte(lower-'a') + 10, true
	}
	return 0, false
}
