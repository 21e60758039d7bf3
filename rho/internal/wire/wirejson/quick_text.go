package wirejson

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
)

// rhoNameRoom is the most that the quick reader unescapes of a string that is not a field's text.
const rhoNameRoom = 128

// rhoIsPlain reports whether a byte is printable ASCII that needs no escape.
func rhoIsPlain(c byte) bool { return ' ' <= c && c <= '~' && c != '"' && c != '\\' }

// rhoMarkUnplain sets the top bit of the first byte that is not plain, and of none before it.
func rhoMarkUnplain(word uint64) uint64 {
	const ones = 0x0101010101010101
	// With its second bit flipped, the quote follows the control characters.
	return ((word + ones) | (word ^ 2*ones - (' '+1)*ones) | (word ^ '\\'*ones - ones)) & (0x80 * ones)
}

// rhoPlainLength counts the first bytes of text that are plain.
func rhoPlainLength(text []byte) (n int) {
	for ; n+16 <= len(text); n += 16 {
		words := (*[16]byte)(text[n : n+16])
		first, second := rhoMarkUnplain(binary.LittleEndian.Uint64(words[:8])), rhoMarkUnplain(binary.LittleEndian.Uint64(words[8:]))
		if first != 0 {
			return n + bits.TrailingZeros64(first)/8
		} else if second != 0 {
			return n + 8 + bits.TrailingZeros64(second)/8
		}
	}
	if n+8 <= len(text) {
		if marks := rhoMarkUnplain(binary.LittleEndian.Uint64(text[n : n+8])); marks != 0 {
			return n + bits.TrailingZeros64(marks)/8
		}
		n += 8
	}
	for n < len(text) && rhoIsPlain(text[n]) {
		n++
	}
	return n
}

// rhoWideLength counts the first bytes of text that need no escape, whether or not they are ASCII.
func rhoWideLength(text []byte) (n int) {
	const ones = 0x0101010101010101
	for ; n+8 <= len(text); n += 8 {
		word := binary.LittleEndian.Uint64(text[n:])
		if marks := ((word - ' '*ones) | (word ^ '"'*ones - ones) | (word ^ '\\'*ones - ones)) &^ word & (0x80 * ones); marks != 0 {
			return n + bits.TrailingZeros64(marks)/8
		}
	}
	for n < len(text) && ' ' <= text[n] && text[n] != '"' && text[n] != '\\' {
		n++
	}
	return n
}

// rhoQuickString returns the value of a string that holds no zero: a part of the text, or of room if it has escapes.
func rhoQuickString(room, text []byte, at int) (value []byte, next int) {
	if at = rhoPast(text, at, '"'); at == rhoUnsure {
		return nil, rhoUnsure
	}
	// The text from start on has not been copied, and room has that many bytes from before it.
	for start, used := at, 0; ; {
		if at += rhoPlainLength(text[at:]); at == len(text) {
			return nil, rhoUnsure
		}
		var size int
		switch c := rune(text[at]); {
		case c == '"' && used == 0:
			return text[start:at], at + 1
		case c == '"' && used+at-start <= len(room):
			return room[:used+copy(room[used:], text[start:at])], at + 1
		case c == '\\' && at+1 < len(text) && rhoShortEscapes[text[at+1]] != 0 && used+at-start < len(room):
			used += copy(room[used:], text[start:at])
			room[used], size = rhoShortEscapes[text[at+1]], 2
			used, start = used+1, at+size
		case c == '\\':
			if c, size = rhoQuickEscape(text[at:]); c == 0 || used+at-start+utf8.RuneLen(c) > len(room) {
				return nil, rhoUnsure
			}
			used += copy(room[used:], text[start:at])
			used, start = used+utf8.EncodeRune(room[used:], c), at+size
		case c > '~':
			if size = rhoWideLength(text[at:]); !utf8.Valid(text[at : at+size]) {
				return nil, rhoUnsure
			}
		default:
			return nil, rhoUnsure
		}
		at += size
	}
}

var rhoShortEscapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// rhoQuickEscape returns the character of the escape with a number that begins text, or 0 if it is bad.
func rhoQuickEscape(text []byte) (c rune, size int) {
	if c = rhoQuickUnit(text); !utf16.IsSurrogate(c) {
		return c, 6
	}
	if c = utf16.DecodeRune(c, rhoQuickUnit(text[6:])); c == utf8.RuneError {
		return c, 6
	}
	return c, 12
}

// rhoQuickUnit returns the number in an escape such as \u00e9, or else 0.
func rhoQuickUnit(text []byte) (unit rune) {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' {
		return 0
	}
	for _, c := range text[2:6] {
		switch {
		case c-'0' <= 9:
			unit = unit<<4 | rune(c-'0')
		case c|0x20-'a' < 6:
			unit = unit<<4 | rune(c|0x20-'a'+10)
		default:
			return 0
		}
	}
	return unit
}
