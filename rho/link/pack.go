package link

import (
	"bytes"
	"math/bits"
)

const (
	fullGroup = 31
	// A code with no bytes stands for 4 << z zeros.
	longestRunCode = 7
	shortestRun    = 8
)

// appendPacked packs plain, which does not begin with a zero. It may lie
// further on in dst's own array, by a byte for each group that it could need.
func appendPacked(dst, plain []byte) []byte {
	for len(plain) > 0 {
		n := min(len(plain), fullGroup)
		if zero := bytes.IndexByte(plain[:n], 0); zero >= 0 {
			n = zero
		}
		end := n
		for end < len(plain) && plain[end] == 0 {
			end++
		}
		zeros := end - n
		dst = append(append(dst, byte(n<<3|zeros%shortestRun)), plain[:n]...)
		for zeros >= shortestRun {
			code := min(bits.Len(uint(zeros))-3, longestRunCode)
			dst = append(dst, byte(code))
			zeros -= 4 << code
		}
		plain = plain[end:]
	}
	return dst
}

// appendUnpacked stops at the size of the largest frame, since one byte can stand for 512.
func appendUnpacked(dst, packed []byte) ([]byte, error) {
	if bytes.IndexByte(packed, 0) >= 0 {
		return nil, ErrPacking
	}
	for len(packed) > 0 {
		n, zeros := int(packed[0]>>3), int(packed[0]&7)
		if n == 0 {
			zeros = 4 << zeros
		}
		if n >= len(packed) {
			return nil, ErrPacking
		}
		if len(dst)+n+zeros > largestUnpacked {
			return nil, ErrTooLarge
		}
		dst = append(append(dst, packed[1:1+n]...), longestRun[:zeros]...)
		packed = packed[1+n:]
	}
	return dst, nil
}

var longestRun [4 << longestRunCode]byte
