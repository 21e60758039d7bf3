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
		n := rhoPlainLength(text)
		if n < len(text) && text[n] >= utf8.RuneSelf {
			n += rhoGraphicLength(text[n:])
		}
		if out, text = append(out, text[:n]...), text[n:]; len(text) == 0 || text[0] == 0 {
			return append(out, '"')
		}
		if text[0] == '"' || text[0] == '\\' {
			out, text = append(out, '\\', text[0]), text[1:]
			continue
		}
		c, size := utf8.DecodeRune(text)
		switch text = text[size:]; {
		case c == '\n':
			out = append(out, `\n`...)
		case c <= 0xFFFF && rhoGraphic()[c/64]&(1<<(c%64)) == 0:
			out = rhoAppendEscape(out, c)
		default:
			out = utf8.AppendRune(out, c)
		}
	}
}

// rhoGraphicLength counts some of the first bytes of text that are written as they are: those of characters up to U+FFFF.
func rhoGraphicLength(text []byte) (n int) {
	for graphic := rhoGraphic(); n+4 <= len(text); {
		var c uint32
		var size int
		switch word := binary.LittleEndian.Uint32(text[n : n+4]); {
		case word&0xC0C0C0 == 0x8080C0 && byte(word)-0xE5 < 4:
			// All from U+5000 to U+8FFF are ideographs.
			n += 3
			continue
		case word&0xC0C0F0 == 0x8080E0 && word&0x200F != 0:
			c, size = word&0xF<<12|word>>2&0xFC0|word>>16&0x3F, 3
		case word&0xC0E0 == 0x80C0 && word&0x1E != 0:
			c, size = word&0x1F<<6|word>>8&0x3F, 2
		case byte(word)-' ' < 0x5F && byte(word) != '"' && byte(word) != '\\':
			n++
			continue
		}
		if graphic[c>>6&1023]&(1<<(c&63)) == 0 {
			break
		}
		n += size
	}
	return n
}

func rhoAppendEscape(out []byte, c rune) []byte {
	const hex = "0123456789abcdef"
	return append(out, '\\', 'u', hex[c>>12&15], hex[c>>8&15], hex[c>>4&15], hex[c&15])
}
