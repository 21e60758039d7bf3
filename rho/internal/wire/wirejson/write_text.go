package wirejson

import (
	"encoding/binary"
	"math/bits"
	"sync"
	"unicode"
	"unicode/utf8"
)

// rhoGraphic has a bit for each character up to U+FFFF that is unicode.IsGraphic, which itself searches six tables.
var rhoGraphic = sync.OnceValue(func() *[1 << 10]uint64 {
	var set [1 << 10]uint64
	for _, table := range unicode.GraphicRanges {
		for _, run := range table.R16 {
			for c := int(run.Lo); c <= int(run.Hi); c += int(run.Stride) {
				set[c/64] |= 1 << (c % 64)
			}
		}
	}
	return &set
})

// rhoAppendString appends text up to its first zero. It escapes more than encoding/json does: all that a terminal would act on.
func rhoAppendString(out, text []byte) []byte {
	out = append(out, '"')
	// Most text is short and plain, and a word at a time takes less than the calls below.
	for words := 0; words < 4 && len(text) >= 8; words++ {
		word := binary.LittleEndian.Uint64(text)
		out = binary.LittleEndian.AppendUint64(out, word)
		if marks := rhoMarkUnplain(word); marks != 0 {
			n := bits.TrailingZeros64(marks) / 8
			if out, text = out[:len(out)-8+n], text[n:]; text[0] == 0 {
				return append(out, '"')
			}
			break
		}
		text = text[8:]
	}
	for {
		if out, text = rhoAppendASCII(out, text); len(text) == 0 || text[0] == 0 {
			return append(out, '"')
		}
		if text[0] >= utf8.RuneSelf {
			if n := rhoGraphicLength(text); n > 0 {
				out, text = append(out, text[:n]...), text[n:]
				continue
			}
		}
		c, size := utf8.DecodeRune(text)
		switch text = text[size:]; {
		case c == '"' || c == '\\':
			out = append(out, '\\', byte(c))
		case c == '\n':
			out = append(out, `\n`...)
		case ' ' <= c && c <= '~':
			out = append(out, byte(c))
		case c <= 0xFFFF && rhoGraphic()[c/64]&(1<<(c%64)) == 0:
			out = rhoAppendEscape(out, c)
		default:
			out = utf8.AppendRune(out, c)
		}
	}
}

// rhoAppendASCII appends some of the first bytes of text, with the usual escapes, and returns the rest.
// It makes no call, so that all it uses stays in registers. It writes each word at once, and then keeps the plain part.
func rhoAppendASCII(out, text []byte) (longer, rest []byte) {
	room, end, at := out[:cap(out)], len(out), 0
	for {
		for at+16 <= len(text) && end+16 <= len(room) {
			words := (*[16]byte)(text[at : at+16])
			if rhoMarkUnplain(binary.LittleEndian.Uint64(words[:8]))|rhoMarkUnplain(binary.LittleEndian.Uint64(words[8:])) != 0 {
				break
			}
			*(*[16]byte)(room[end : end+16]) = *words
			at, end = at+16, end+16
		}
		if at+8 > len(text) || end+9 > len(room) {
			for ; at < len(text) && end < len(room) && rhoIsPlain(text[at]); at, end = at+1, end+1 {
				room[end] = text[at]
			}
			break
		}
		word := binary.LittleEndian.Uint64(text[at : at+8])
		binary.LittleEndian.PutUint64(room[end:end+8], word)
		n := bits.TrailingZeros64(rhoMarkUnplain(word)) / 8
		if at, end = at+n, end+n; n == 8 {
			continue
		}
		c := text[at]
		if c == '\n' {
			c = 'n'
		} else if c != '"' && c != '\\' {
			break
		}
		room[end], room[end+1] = '\\', c
		at, end = at+1, end+2
	}
	return room[:end], text[at:]
}

// rhoGraphicLength counts some of the first bytes of text that are written as they are: those of characters up to U+FFFF.
func rhoGraphicLength(text []byte) (n int) {
	if text[0] < 0xD4 {
		if n = rhoAlphabeticLength(text); n > 0 {
			return n
		}
	}
	for graphic := rhoGraphic(); n+4 <= len(text); {
		// Chinese, Japanese and Korean come in runs of three bytes a character.
		for ; n+8 <= len(text); n += 6 {
			pair := binary.LittleEndian.Uint64(text[n : n+8])
			if pair&0xC0C0F0_C0C0F0 != 0x8080E0_8080E0 || pair&0xF == 0 || pair&(0xF<<24) == 0 ||
				graphic[pair&0xF<<6|pair>>8&0x3F]>>(pair>>16&0x3F)&(graphic[pair>>18&0x3C0|pair>>32&0x3F]>>(pair>>40&0x3F))&1 == 0 {
				break
			}
		}
		if n+4 > len(text) {
			break
		}
		word := binary.LittleEndian.Uint32(text[n : n+4])
		if word&0xC0C0F0 == 0x8080E0 && word&0x200F != 0 {
			if graphic[word&0xF<<6|word>>8&0x3F]&(1<<(word>>16&0x3F)) == 0 {
				break
			}
			n += 3
		} else if word&0xC0E0 == 0x80C0 && word&0x1E != 0 {
			if graphic[word&0x1F]&(1<<(word>>8&0x3F)) == 0 {
				break
			}
			n += 2
		} else if byte(word) == ' ' {
			n++
		} else {
			break
		}
	}
	return n
}

// rhoAlphabeticLength is rhoGraphicLength for plain bytes, U+00C0 to U+033F and U+03C0 to U+04FF, a word at a time.
// Those have Latin and Cyrillic, and no gap, so the first of a character's two bytes decides.
func rhoAlphabeticLength(text []byte) (n int) {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	var owed uint64
	for ; n+8 <= len(text); n += 8 {
		word := binary.LittleEndian.Uint64(text[n : n+8])
		low := word &^ tops
		// A sum's top bit tells whether the low seven are at least so much.
		plain := (low + (0x80-' ')*ones) &^ (low + ones) & (low ^ '"'*ones + 0x7F*ones) & (low ^ '\\'*ones + 0x7F*ones) &^ word
		firsts := ((low + (0x80-0x43)*ones) ^ (low + (0x80-0x4D)*ones) ^ (low + (0x80-0x4F)*ones) ^ (low + (0x80-0x54)*ones)) & word & tops
		seconds := word &^ (word << 1) & tops
		if (plain|firsts|seconds)&tops != tops || seconds != firsts<<8|owed {
			break
		}
		owed = firsts >> 56
	}
	return n - int(owed>>7)
}

func rhoAppendEscape(out []byte, c rune) []byte {
	const hex = "0123456789abcdef"
	return append(out, '\\', 'u', hex[c>>12&15], hex[c>>8&15], hex[c>>4&15], hex[c&15])
}
