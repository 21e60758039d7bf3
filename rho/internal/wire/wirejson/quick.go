package wirejson

import (
	"encoding/base64"
	"math"
)

// The quick reader allocates nothing and explains nothing. Its functions read from an offset in the text into
// zeroed bytes, and return the offset after what they took. Whatever they are unsure of, they leave to rhoReader.

// rhoUnsure is such an offset. It lies past any text, so every later step fails too.
const rhoUnsure = math.MaxInt / 2

func (s *rhoShape) readQuickly(wire, text []byte) bool {
	if len(text) >= rhoUnsure {
		return false
	}
	at := 0
	if len(text) >= 3 && string(text[:3]) == "\uFEFF" {
		at = len("\uFEFF")
	}
	_, at = rhoPeek(text, s.quickValue(wire, text, at))
	return at == len(text)
}

// rhoPeek skips white space, and returns the next byte with its offset. At the end the byte is 0.
func rhoPeek(text []byte, at int) (byte, int) {
	for ; uint(at) < uint(len(text)); at++ {
		if c := text[at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c, at
		}
	}
	return 0, at
}

func rhoHas(text []byte, at int, word string) bool {
	return at+len(word) <= len(text) && string(text[at:at+len(word)]) == word
}

// rhoPast takes a byte that must come next.
func rhoPast(text []byte, at int, wanted byte) int {
	if c, at := rhoPeek(text, at); c == wanted {
		return at + 1
	}
	return rhoUnsure
}

func (s *rhoShape) quickValue(wire, text []byte, at int) int {
	c, at := rhoPeek(text, at)
	wire = wire[:s.Size]
	switch s.Kind {
	case rhoUnsigned, rhoSigned, rhoMasks:
		if c == '"' || c == '[' {
			return s.quickNames(wire, text, at)
		}
		return s.quickInteger(wire, text, at)
	case rhoFloat:
		return rhoQuickFloat(wire, text, at)
	case rhoFlag:
		return rhoQuickBool(wire, text, at)
	case rhoText:
		value, next := rhoQuickString(wire, text, at)
		if copy(wire, value) == len(value) {
			return next
		}
	case rhoArray:
		if used, next := s.Element.quickItems(wire, text, at); used == len(wire) {
			return next
		}
	case rhoList:
		used, next := s.Element.quickItems(wire[rhoCountSize:], text, at)
		rhoStore(wire[:rhoCountSize], uint64(used/s.Element.Size))
		return next
	case rhoOption, rhoUnion:
		if c == 'n' && rhoHas(text, at, "null") {
			return at + len("null")
		} else if s.Kind == rhoOption {
			wire[0] = 1
			return s.Element.quickValue(wire[1:], text, at)
		} else if c == '{' {
			return rhoPast(text, s.quickArm(wire, text, at+1), '}')
		}
	case rhoMessage:
		if c == '{' {
			return s.quickFields(wire, text, at+1)
		}
	}
	return rhoUnsure
}

func rhoQuickBool(wire, text []byte, at int) int {
	switch rest := text[min(at, len(text)):]; {
	case len(rest) >= 4 && string(rest[:4]) == "true":
		wire[0] = 1
		return at + 4
	case len(rest) >= 5 && string(rest[:5]) == "false":
		return at + 5
	}
	return rhoUnsure
}

// quickItems reads an array of s into slots, and also returns how many of their bytes it used.
func (s *rhoShape) quickItems(slots, text []byte, at int) (used, next int) {
	c, at := rhoPeek(text, at)
	if c == '"' && s == &rhoU8 {
		return rhoQuickBase64(slots, text, at)
	} else if c != '[' {
		return 0, rhoUnsure
	}
	if c, at = rhoPeek(text, at+1); c == ']' {
		return 0, at + 1
	}
	if (s.Kind == rhoUnsigned || s.Kind == rhoSigned) && s.Size < 8 {
		used, at = s.quickIntegers(slots, text, at)
		c, at = rhoPeek(text, at)
	}
	for size := s.Size; used < len(slots); c, at = rhoPeek(text, at+1) {
		switch slot := slots[used : used+size]; {
		case s.Kind == rhoFloat:
			at = rhoQuickFloat(slot, text, at)
		case (s.Kind == rhoUnsigned || s.Kind == rhoSigned) && c != '"':
			at = s.quickInteger(slot, text, at)
		case s.Kind == rhoFlag:
			at = rhoQuickBool(slot, text, at)
		case s.Kind == rhoMessage && c == '{':
			at = s.quickFields(slot, text, at+1)
		default:
			at = s.quickValue(slot, text, at)
		}
		used += size
		if c, at = rhoPeek(text, at); c == ']' {
			return used, at + 1
		} else if c != ',' {
			break
		}
	}
	return 0, rhoUnsure
}

func rhoQuickBase64(slots, text []byte, at int) (used, next int) {
	var room [rhoNameRoom]byte
	encoded, next := rhoQuickString(room[:], text, at)
	size := len(encoded) / 4 * 3
	for end := len(encoded) - 1; end >= max(len(encoded)-2, 0) && encoded[end] == '='; end-- {
		size--
	}
	if len(encoded)%4 != 0 || size > len(slots) {
		return 0, rhoUnsure
	}
	used, err := base64.StdEncoding.Decode(slots[:size], encoded)
	if err != nil {
		return 0, rhoUnsure
	}
	return used, next
}
