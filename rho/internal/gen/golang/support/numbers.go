//go:build ignore

package support

import (
	"encoding/binary"
	"slices"
	"unsafe"
)

type rhoNumber interface {
	~uint8 | ~int8 | ~uint16 | ~int16 | ~uint32 | ~int32 | ~uint64 | ~int64 | ~float32 | ~float64
}

var rhoBigEndian = binary.NativeEndian.Uint16([]byte{0, 1}) == 1

// rhoMemory returns the bytes that hold numbers, so that an array is copied whole.
func rhoMemory[T rhoNumber](numbers []T) []byte {
	var one T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)*int(unsafe.Sizeof(one)))
}

// rhoCopyNumbers copies numbers of one width between memory and the wire.
func rhoCopyNumbers(to, from []byte, width int) {
	size := copy(to, from)
	if rhoBigEndian {
		rhoReverseEach(to[:size], width)
	}
}

func rhoReverseEach(numbers []byte, width int) {
	for ; len(numbers) > 0; numbers = numbers[width:] {
		slices.Reverse(numbers[:width])
	}
}
