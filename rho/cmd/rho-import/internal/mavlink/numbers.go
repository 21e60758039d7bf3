package mavlink

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// scalar is a type of number: its letter is 'u', 'i' or 'f'.
type scalar struct {
	letter byte
	bits   int
}

var scalars = map[string]scalar{
	"uint8_t": {'u', 8}, "uint16_t": {'u', 16}, "uint32_t": {'u', 32}, "uint64_t": {'u', 64},
	"int8_t": {'i', 8}, "int16_t": {'i', 16}, "int32_t": {'i', 32}, "int64_t": {'i', 64},
	"float": {'f', 32}, "double": {'f', 64},
	"char": {'u', 8}, "array": {'i', 8}, versionType: {'u', 8},
}

const versionType = "uint8_t_mavlink_version"

func (s scalar) String() string { return fmt.Sprintf("%c%d", s.letter, s.bits) }

func (s scalar) limits() (low, high *big.Rat) {
	switch {
	case s.letter == 'u':
		return new(big.Rat), new(big.Rat).SetUint64(math.MaxUint64 >> (64 - s.bits))
	case s.letter == 'i':
		return big.NewRat(math.MinInt64>>(64-s.bits), 1), big.NewRat(math.MaxInt64>>(64-s.bits), 1)
	case s.bits == 32:
		high = new(big.Rat).SetFloat64(math.MaxFloat32)
	default:
		high = new(big.Rat).SetFloat64(math.MaxFloat64)
	}
	return new(big.Rat).Neg(high), high
}

func within(n, low, high *big.Rat) bool { return n != nil && n.Cmp(low) >= 0 && n.Cmp(high) <= 0 }

func (s scalar) holds(n *big.Rat) bool {
	low, high := s.limits()
	return within(n, low, high) && (s.letter == 'f' || n.IsInt())
}

// literal spells a number that the type holds.
func (s scalar) literal(n *big.Rat) string {
	if s.letter != 'f' {
		return n.Num().String()
	}
	value, _ := n.Float64()
	return strconv.FormatFloat(value, 'g', -1, s.bits)
}

var (
	plainNumber = regexp.MustCompile(`^[-+]?(?:0[xX][0-9a-fA-F]{1,16}|0[bB][01]{1,64}|(?:\d{1,40}\.?\d{0,40}|\.\d{1,40})(?:[eE][-+]?\d{1,3})?)$`)
	powerOfTwo  = regexp.MustCompile(`^2\*\*(\d{1,2})$`)
	limitName   = regexp.MustCompile(`^(U?INT\d+)_(MIN|MAX)$`)
)

// number reads 12, 0x0C, 0b1100, 1.5, 2**4 or UINT8_MAX. It returns nil for all else, NaN included.
func number(text string) *big.Rat {
	if match := powerOfTwo.FindStringSubmatch(text); match != nil {
		power, _ := strconv.Atoi(match[1])
		return new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), uint(power)))
	}
	if match := limitName.FindStringSubmatch(text); match != nil {
		if s, ok := scalars[strings.ToLower(match[1])+"_t"]; ok {
			low, high := s.limits()
			return map[string]*big.Rat{"MIN": low, "MAX": high}[match[2]]
		}
	}
	if !plainNumber.MatchString(text) {
		return nil
	}
	n, _ := new(big.Rat).SetString(text)
	return n
}
