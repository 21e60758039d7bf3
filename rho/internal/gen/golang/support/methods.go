//go:build ignore

package support

import (
	"bytes"
	"encoding/binary"
)

// rhoPutText writes a Go string, and zeros after it.
func rhoPutText(wire []byte, place, text string) error {
	err := rhoTextError(place, text, len(wire))
	if err == nil {
		clear(wire[copy(wire, text):])
	}
	return err
}

// rhoTrim returns text up to its first zero.
func rhoTrim(text []byte) []byte {
	if end := bytes.IndexByte(text, 0); end >= 0 {
		return text[:end]
	}
	return text
}

// rhoGetText reads text up to its first zero, and leaves nothing after it.
func rhoGetText(text, wire []byte) {
	// Short text goes a word at a time, as the calls below would cost more than the work.
	for 8 <= len(wire) && len(wire) <= 64 {
		word := binary.LittleEndian.Uint64(wire)
		// The lowest bit set here is the top bit of the first zero byte.
		if zeros := (word - 0x0101010101010101) &^ word & 0x8080808080808080; zeros != 0 {
			binary.LittleEndian.PutUint64(text, word&(zeros^(zeros-1)))
			clear(text[8:])
			return
		}
		binary.LittleEndian.PutUint64(text, word)
		text, wire = text[8:], wire[8:]
	}
	clear(text[copy(text, rhoTrim(wire)):])
}

// rhoGetString allocates only if the text has changed.
func rhoGetString(text *string, wire []byte) {
	if wire = rhoTrim(wire); *text != string(wire) {
		*text = string(wire)
	}
}

// rhoExtend lengthens b by size bytes, without clearing them. It returns all of b, and the added part.
func rhoExtend(b []byte, size int) (whole, added []byte) {
	start := len(b)
	if cap(b)-start < size {
		b = append(make([]byte, 0, max(start+size, 2*start)), b...)
	}
	return b[:start+size], b[start : start+size]
}

func rhoBoolByte(value bool) byte {
	if value {
		return 1
	}
	return 0
}

func rhoMust[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
