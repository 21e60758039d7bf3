package wirejson

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// rhoSureDigits is how many digits always fit a uint64.
const rhoSureDigits = 19

// rhoTakeDigits adds a run of digits to the end of n, which may overflow.
func rhoTakeDigits(text []byte, at int, n uint64) (uint64, int) {
	for ; uint(at) < uint(len(text)) && text[at]-'0' <= 9; at++ {
		n = 10*n + uint64(text[at]-'0')
	}
	return n, at
}

// rhoTakeManyDigits is rhoTakeDigits for a run that is likely to be long. It takes up to eight at once.
func rhoTakeManyDigits(text []byte, at int, n uint64) (uint64, int) {
	const ones = 0x0101010101010101
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:at+8]) ^ '0'*ones
		count := bits.TrailingZeros64((word|(word+0x76*ones))&(0x80*ones)) / 8
		word <<= 64 - 8*uint(count)
		word = word * (10<<8 + 1) >> 8 & 0x00FF_00FF_00FF_00FF
		word = word * (100<<16 + 1) >> 16 & 0x0000FFFF_0000FFFF
		if n = n*rhoPowersOf5[count]<<(count&63) + word*(10000<<32+1)>>32; count < 8 {
			return n, at + count
		}
	}
	return rhoTakeDigits(text, at, n)
}

// rhoSign returns 1 for a minus, or else 0.
func rhoSign(text []byte, at int) (minus int) {
	if uint(at) < uint(len(text)) && text[at] == '-' {
		return 1
	}
	return 0
}

// rhoQuickDecimal reads a JSON number from after its sign, as digits * 10^exponent. If they do not fit, the exponent is rhoUnsure.
func rhoQuickDecimal(text []byte, start int) (digits uint64, exponent, next int) {
	digits, at := rhoTakeDigits(text, start, 0)
	count := at - start
	if count == 0 || count > 1 && text[start] == '0' {
		return 0, 0, rhoUnsure
	}
	if at < len(text) && text[at] == '.' {
		start = at + 1
		if digits, at = rhoTakeManyDigits(text, start, digits); at == start {
			return 0, 0, rhoUnsure
		}
		count, exponent = count+at-start, start-at
	}
	if at < len(text) && text[at]|0x20 == 'e' {
		minus := rhoSign(text, at+1)
		if start = at + 1 + minus; minus == 0 && rhoHas(text, start, "+") {
			start++
		}
		var written uint64
		if written, at = rhoTakeDigits(text, start, 0); at == start || at-start > 4 {
			return 0, 0, rhoUnsure
		}
		exponent += int(written) * (1 - 2*minus)
	}
	if count > rhoSureDigits {
		exponent = rhoUnsure
	}
	return digits, exponent, at
}

// most returns the largest integer of a shape.
func (s *rhoShape) most() uint64 {
	most := uint64(math.MaxUint64) >> ((64 - 8*s.Size) & 63)
	if s.Kind == rhoSigned {
		return most >> 1
	}
	return most
}

func (s *rhoShape) quickInteger(wire, text []byte, at int) int {
	minus := rhoSign(text, at)
	start := at + minus
	var n uint64
	var next int
	if len(wire) == 8 {
		n, next = rhoTakeManyDigits(text, start, 0)
	} else {
		n, next = rhoTakeDigits(text, start, 0)
	}
	if count := next - start; count == 0 || count > 1 && text[start] == '0' ||
		next < len(text) && (text[next] == '.' || text[next]|0x20 == 'e') {
		n, next = rhoQuickWhole(text, start)
	} else if count > rhoSureDigits && (count > rhoSureDigits+1 || text[start] != '1' || n < 1e19) {
		// Of the numbers that have twenty digits and begin with 1, those that overflow come out smaller than all that do not.
		return rhoUnsure
	}
	most := s.most()
	if s.Kind == rhoSigned {
		most += uint64(minus)
	} else if minus != 0 {
		most = 0
	}
	if n > most {
		return rhoUnsure
	}
	rhoStore(wire, n^-uint64(minus)+uint64(minus))
	return next
}

// quickIntegers reads small integers for as long as each is plain and a comma follows at once, and also returns how many bytes of slots they fill.
func (s *rhoShape) quickIntegers(slots, text []byte, at int) (used, next int) {
	size, most := s.Size, s.most()
	for ; used+size < len(slots); used += size {
		_, start := rhoPeek(text, at)
		minus := rhoSign(text, start)
		start += minus
		n, end := rhoTakeDigits(text, start, 0)
		if uint(end) >= uint(len(text)) || text[end] != ',' || uint(end-start-1) >= rhoSureDigits || n > most ||
			end-start > 1 && text[start] == '0' || minus != 0 && s.Kind != rhoSigned {
			break
		}
		rhoStore(slots[used:used+size], n^-uint64(minus)+uint64(minus))
		at = end + 1
	}
	return used, at
}

// rhoQuickWhole reads a whole number that is written like 250.0 or 1e3.
func rhoQuickWhole(text []byte, start int) (n uint64, next int) {
	n, exponent, next := rhoQuickDecimal(text, start)
	if exponent == rhoUnsure {
		return 0, rhoUnsure
	}
	for ; n != 0 && exponent < 0 && n%10 == 0; exponent++ {
		n /= 10
	}
	for ; n != 0 && exponent > 0 && n <= math.MaxUint64/10; exponent-- {
		n *= 10
	}
	if n != 0 && exponent != 0 {
		return 0, rhoUnsure
	}
	return n, next
}

// quickDigits reads an integer from the string between two offsets, where it may have no fraction or exponent.
func (s *rhoShape) quickDigits(wire, text []byte, at, next int) bool {
	_, end := rhoTakeDigits(text, at+1+rhoSign(text, at+1), 0)
	return next != rhoUnsure && end == next-1 && s.quickInteger(wire, text, at+1) == end
}

// quickNames reads an integer from a string, or flags from an array of names.
func (s *rhoShape) quickNames(wire, text []byte, at int) int {
	if text[at] == '"' {
		i, next := s.keys().quickFind(text, at)
		if i >= 0 {
			rhoStore(wire, uint64(s.Members[i].Number))
		} else if len(wire) < 8 || !s.quickDigits(wire, text, at, next) {
			return rhoUnsure
		}
		return next
	}
	if s.Kind != rhoMasks {
		return rhoUnsure
	}
	if end := rhoPast(text, at+1, ']'); end != rhoUnsure {
		return end
	}
	for c := byte(','); c == ','; {
		_, at = rhoPeek(text, at+1)
		i, next := s.keys().quickFind(text, at)
		if i < 0 {
			return rhoUnsure
		}
		rhoStore(wire, rhoLoad(wire)|uint64(s.Members[i].Number))
		c, at = rhoPeek(text, next)
	}
	return rhoPast(text, at, ']')
}
