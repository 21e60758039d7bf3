package wirejson

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// rhoEightDigits returns a number below 1e8 as a decimal digit in each byte, with the first in the lowest.
// It splits the number in halves three times, dividing all of the parts at once by a multiplication.
func rhoEightDigits(n uint64) uint64 {
	fours := n/10000 | n%10000<<32
	high := fours * 10486 >> 20 & 0x7F_0000007F
	twos := high | (fours-high*100)<<16
	tens := twos * 103 >> 10 & 0x000F_000F_000F_000F
	return tens | (twos-tens*10)<<8
}

// rhoAppendLast appends all but the first few of eight digits.
func rhoAppendLast(out []byte, digits uint64, skipped int) []byte {
	out = binary.LittleEndian.AppendUint64(out, (digits|0x3030303030303030)>>(8*skipped&63))
	return out[:len(out)-skipped]
}

func rhoAppendUint(out []byte, n uint64) []byte {
	if n < 10 {
		return append(out, '0'+byte(n))
	}
	if n >= 1e8 {
		return rhoAppendLast(rhoAppendUint(out, n/1e8), rhoEightDigits(n%1e8), 0)
	}
	digits := rhoEightDigits(n)
	return rhoAppendLast(out, digits, bits.TrailingZeros64(digits)/8)
}

// rhoAppendPadded appends that many digits, with zeros in front.
func rhoAppendPadded(out []byte, n uint64, count int) []byte {
	if count > 8 {
		out, n, count = rhoAppendPadded(out, n/1e8, count-8), n%1e8, 8
	}
	return rhoAppendLast(out, rhoEightDigits(n), 8-count)
}

func rhoAppendInt(out, wire []byte) []byte {
	unused := (64 - 8*len(wire)) & 63
	n := int64(rhoLoad(wire)<<unused) >> unused
	// The sign is taken back rather than tested, as a branch on a reading's sign is often mispredicted.
	negative := n >> 63
	out = append(out, '-')
	return rhoAppendUint(out[:len(out)-1-int(negative)], uint64(n^negative-negative))
}

var rhoPowersOf5 = func() (powers [27]uint64) {
	for i, power := 0, uint64(1); i < len(powers); i, power = i+1, 5*power {
		powers[i] = power
	}
	return powers
}()

// rhoAppendFloat appends the fewest digits that read back as the same float, exactly as strconv would.
func rhoAppendFloat(out, wire []byte) []byte {
	var value float64
	var mantissa uint64
	var shift int
	if len(wire) == 4 {
		raw := binary.LittleEndian.Uint32(wire)
		value, mantissa, shift = float64(math.Float32frombits(raw)), uint64(raw&(1<<23-1)|1<<23), 150-int(raw>>23&0xFF)
	} else {
		raw := binary.LittleEndian.Uint64(wire)
		value, mantissa, shift = math.Float64frombits(raw), raw&(1<<52-1)|1<<52, 1075-int(raw>>52&0x7FF)
	}
	format := byte('f')
	switch magnitude := math.Abs(value); {
	case magnitude >= 1e-6 && shift > 0:
		if longer, ok := rhoAppendFraction(out, value < 0, mantissa, uint(shift)); ok {
			return longer
		}
	case magnitude >= 1 && magnitude < 1<<62:
		if digits, ok := rhoRoundestInteger(mantissa, uint(-shift)); ok && value < 0 {
			return rhoAppendUint(append(out, '-'), digits)
		} else if ok {
			return rhoAppendUint(out, digits)
		}
	case math.Float64bits(value) == 0:
		return append(out, '0')
	case math.IsNaN(value):
		return append(out, `"NaN"`...)
	case math.IsInf(value, 1):
		return append(out, `"Infinity"`...)
	case math.IsInf(value, -1):
		return append(out, `"-Infinity"`...)
	case magnitude != 0 && (magnitude < 1e-6 || magnitude >= 1e21):
		format = 'e'
	}
	return strconv.AppendFloat(out, value, format, -1, 8*len(wire))
}

// rhoRoundestInteger returns the integer with the most zeros at its end that rounds to the float mantissa * 2^shift, unless that is left to strconv.
func rhoRoundestInteger(mantissa uint64, shift uint) (digits uint64, ok bool) {
	value, reach, zeros := mantissa<<shift, uint64(1)<<shift/2, shift*78913>>18
	if reach > 0 {
		// What lies halfway between two floats rounds to the even one.
		reach -= mantissa & 1
	}
	// Between one and ten multiples of unit round to this float.
	unit := rhoPowersOf5[zeros] << zeros
	if digits = (value + reach) / (10 * unit) * (10 * unit); digits < value-reach {
		if digits = (value + unit/2) / unit * unit; 2*(digits-value) == unit {
			return 0, false
		}
	}
	return digits, digits == value || mantissa&(mantissa-1) != 0
}

// rhoAppendFraction appends the float mantissa / 2^shift, which is at least 1e-6, unless it is one of the few that are left to strconv.
func rhoAppendFraction(out []byte, negative bool, mantissa uint64, shift uint) ([]byte, bool) {
	if negative {
		out = append(out, '-')
	}
	whole := mantissa >> shift
	if whole<<shift == mantissa {
		return rhoAppendUint(out, whole), true
	}
	// With so many decimal places, between one and ten decimals round to this float. 78913/2^18 is log10(2).
	places := shift*78913>>18 + 1
	fives, twos := rhoPowersOf5[places], (shift+1-places)&63
	scale := func(halves uint64) (quotient, rest uint64) {
		high, low := bits.Mul64(halves, fives)
		return high<<((64-twos)&63) | low>>twos, low << ((64 - twos) & 63)
	}
	// The bounds are halfway to the next floats, and are never whole.
	below, _ := scale(2*mantissa - 1)
	digits, _ := scale(2*mantissa + 1)
	if digits -= digits % 10; digits <= below {
		// None ends in a zero, so the nearest is wanted.
		quotient, rest := scale(2 * mantissa)
		if digits = quotient + rest>>63; rest == 1<<63 {
			return nil, false
		}
	}
	// Below a power of two the next float is nearer, so only its exact value is sure to do.
	if mantissa&(mantissa-1) == 0 {
		if exact, rest := scale(2 * mantissa); exact != digits || rest != 0 {
			return nil, false
		}
	}
	if whole < 10 {
		out = append(out, '0'+byte(whole), '.')
	} else {
		out = append(rhoAppendUint(out, whole), '.')
	}
	fraction, count := digits-whole*fives<<(places&63), int(places)
	for count > 8 && fraction%1e8 == 0 {
		fraction, count = fraction/1e8, count-8
	}
	if count > 8 {
		out, fraction, count = rhoAppendPadded(out, fraction/1e8, count-8), fraction%1e8, 8
	}
	last := rhoEightDigits(fraction)
	out = rhoAppendLast(out, last, 8-count)
	return out[:len(out)-bits.LeadingZeros64(last)/8], true
}
