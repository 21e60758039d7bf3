package shape

import (
	"encoding/binary"
	"math"
	"strconv"
)

// Extend returns the low bytes of bits, as many as an integer of that kind has, extended to 64 bits by its sign.
func Extend(bits uint64, kind Kind) uint64 {
	spare := 64 - 8*scalars[kind].Size
	if kind.IsSigned() {
		return uint64(int64(bits) << spare >> spare)
	}
	return bits << spare >> spare
}

// fits reports whether an extended integer of one kind is a value of another.
func fits(number uint64, from, to Kind) bool {
	return Extend(number, to) == number && (from.IsSigned() == to.IsSigned() || int64(number) >= 0)
}

// convertIntegers is the quick way through an array or a list. It returns how many it converted before one did not fit.
func convertIntegers(dst, src []byte, count int, writer, reader *Type) int {
	from, to, fromSize, toSize := writer.Number, reader.Number, writer.Size, reader.Size
	var low, high uint64 = 0, math.MaxUint64 >> (64 - 8*toSize)
	switch {
	case to.IsSigned() && from.IsSigned():
		low, high = ^(high >> 1), high>>1
	case to.IsSigned():
		high >>= 1
	case from.IsSigned():
		high = min(high, math.MaxInt64)
	}
	for i := range count {
		number := load(src[i*fromSize:], from)
		if number-low > high-low {
			return i
		}
		store(dst[i*toSize:], toSize, number)
	}
	return count
}

// IntegerText returns an extended integer in decimal.
func IntegerText(number uint64, kind Kind) string {
	if kind.IsSigned() {
		return strconv.FormatInt(int64(number), 10)
	}
	return strconv.FormatUint(number, 10)
}

func load(src []byte, kind Kind) uint64 {
	switch kind {
	case U8:
		return uint64(src[0])
	case I8:
		return uint64(int8(src[0]))
	case U16:
		return uint64(binary.LittleEndian.Uint16(src))
	case I16:
		return uint64(int16(binary.LittleEndian.Uint16(src)))
	case U32, F32:
		return uint64(binary.LittleEndian.Uint32(src))
	case I32:
		return uint64(int32(binary.LittleEndian.Uint32(src)))
	}
	return binary.LittleEndian.Uint64(src)
}

func store(dst []byte, size int, bits uint64) {
	switch size {
	case 1:
		dst[0] = byte(bits)
	case 2:
		binary.LittleEndian.PutUint16(dst, uint16(bits))
	case 4:
		binary.LittleEndian.PutUint32(dst, uint32(bits))
	default:
		binary.LittleEndian.PutUint64(dst, bits)
	}
}
