package codec

import (
	"bytes"
	"testing"
)

// The reader searches by words, so this tries each length, each place for the zero, and the bytes that borrow or carry.
func TestTextEndsAtItsFirstZero(t *testing.T) {
	for length := 1; length <= 80; length++ {
		for end := range length + 1 {
			for _, fill := range []byte{0x01, 0x7F, 0x80, 0x81, 0xFF} {
				wire := bytes.Repeat([]byte{fill}, length)
				want := append(bytes.Clone(wire[:end]), make([]byte, length-end)...)
				if end < length {
					wire[end] = 0
				}
				text := bytes.Repeat([]byte{0xAA}, length)
				rhoGetText(text, wire)
				rhoGetText(wire, wire)
				if !bytes.Equal(text, want) || !bytes.Equal(wire, want) {
					t.Fatalf("got %x, and %x in place, want %x", text, wire, want)
				}
			}
		}
	}
}
