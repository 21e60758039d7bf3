package wirejson

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// rhoPowersOf10 has those that a float64 holds exactly.
var rhoPowersOf10 = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22}

func rhoQuickFloat(wire, text []byte, at int) int {
	minus := rhoSign(text, at)
	digits, exponent, next := rhoQuickDecimal(text, at+minus)
	if next == rhoUnsure {
		return rhoQuickNamedFloat(wire, text, at)
	}
	if digits < 1<<53 && -len(rhoPowersOf10) < exponent && exponent < len(rhoPowersOf10) {
		// Both operands are exact, so the result is rounded once.
		value := float64(int64(digits))
		if exponent < 0 {
			value /= rhoPowersOf10[-exponent]
		} else {
			value *= rhoPowersOf10[exponent]
		}
		if len(wire) == 8 {
			binary.LittleEndian.PutUint64(wire, math.Float64bits(value)|uint64(minus)<<63)
			return next
		}
		// Rounding it again can be wrong only if it now lies halfway between two float32s.
		if math.Float64bits(value)&(1<<29-1) != 1<<28 {
			binary.LittleEndian.PutUint32(wire, math.Float32bits(float32(value))|uint32(minus)<<31)
			return next
		}
	}
	// Within these bounds every result is a normal float32.
	if digits != 0 && -len(rhoPowersOf5) < exponent && exponent <= rhoSureDigits {
		rhoStore(wire, rhoRoundDecimal(digits, exponent, len(wire))|uint64(minus)<<((8*len(wire)-1)&63))
		return next
	}
	value, err := strconv.ParseFloat(string(text[at:next]), 8*len(wire))
	if err != nil {
		return rhoUnsure
	}
	rhoStoreFloat(wire, value)
	return next
}

// rhoRoundDecimal returns the bits of the float of that size which is nearest to digits * 10^exponent.
func rhoRoundDecimal(digits uint64, exponent, size int) uint64 {
	// The number is (top + a fraction) * 2^twos, where top has at least 63 bits and rest is 0 only if the fraction is.
	var top, rest uint64
	zeros := bits.LeadingZeros64(digits)
	fives := rhoPowersOf5[max(exponent, -exponent)]
	spare := bits.LeadingZeros64(fives)
	twos := exponent - zeros
	if digits, fives = digits<<(zeros&63), fives<<(spare&63); exponent >= 0 {
		top, rest = bits.Mul64(digits, fives)
		twos += 64 - spare
	} else {
		top, rest = bits.Div64(digits>>1, digits<<63, fives)
		twos += spare - 63
	}
	// The lowest bit stands for all that was cut off, so that the conversion rounds as if it had that.
	whole := int64(top>>1 | top&1 | min(rest, 1))
	if size == 4 {
		return uint64(math.Float32bits(float32(whole)) + uint32(twos+1)<<23)
	}
	return math.Float64bits(float64(whole)) + uint64(twos+1)<<52
}

func rhoQuickNamedFloat(wire, text []byte, at int) int {
	var room [len("-Infinity")]byte
	switch name, next := rhoQuickString(room[:], text, at); {
	case string(name) == "NaN":
		rhoStoreFloat(wire, math.NaN())
		return next
	case string(bytes.TrimPrefix(name, []byte("-"))) == "Infinity":
		rhoStoreFloat(wire, math.Inf(-rhoSign(name, 0)))
		return next
	}
	return rhoUnsure
}
