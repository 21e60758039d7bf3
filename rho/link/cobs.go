package link

import (
	"encoding/binary"
	"math/bits"
)

const (
	// fullRun is the most bytes that one COBS code covers. Its code, fullCode,
	// is the only one that stands for no zero.
	fullRun  = 254
	fullCode = fullRun + 1

	everyByte = 0x0101_0101_0101_0101
)

// stuff COBS-encodes the last size bytes of buf into its start, and returns
// the encoded length. Before those bytes lie one for the first code and one
// for each full run that they could hold.
func stuff(buf []byte, size int) int {
	code, end := 0, 1
	for next := len(buf) - size; next < len(buf); {
		// No run can outgrow its code within this many bytes.
		n := min(len(buf)-next, code+fullCode-end)
		if next != end {
			copy(buf[end:], buf[next:next+n])
		}
		code = chainZeros(buf[:end+n], code, end)
		next += n
		end += n
		if end-code == fullCode {
			buf[code] = fullCode
			code = end
			end++
		}
	}
	buf[code] = byte(end - code)
	return end
}

// chainZeros makes each zero of buf[at:] the next code after the one at index
// code, and returns the index of the last, whose value is still to be written.
func chainZeros(buf []byte, code, at int) int {
	const low7 = 0x7F * everyByte
	for ; at <= len(buf)-8; at += 8 {
		word := binary.LittleEndian.Uint64(buf[at : at+8])
		zeros := ^((word&low7 + low7) | word | low7)
		if zeros == 0 {
			continue
		}
		if word == 0 {
			buf[code] = byte(at - code)
			binary.LittleEndian.PutUint64(buf[at:at+8], everyByte)
			code = at + 7
			continue
		}
		for ; zeros != 0; zeros &= zeros - 1 {
			zero := at + bits.TrailingZeros64(zeros)>>3
			buf[code] = byte(zero - code)
			code = zero
		}
	}
	for ; at < len(buf); at++ {
		if buf[at] == 0 {
			buf[code] = byte(at - code)
			code = at
		}
	}
	return code
}

// unstuff COBS-decodes buf, which holds no zero, in place.
func unstuff(buf []byte) (plain []byte, ok bool) {
	if len(buf) == 0 {
		return nil, true
	}
	// Codes turn back into zeros where they stand, so bytes move only to close
	// the gap after a full run: buf[1:end] is done, and buf[from:at] follows it.
	end, from, at := 1, 1, 0
	for at < len(buf) {
		code := int(buf[at])
		if code == 1 && at <= len(buf)-8 && binary.LittleEndian.Uint64(buf[at:at+8]) == everyByte {
			binary.LittleEndian.PutUint64(buf[at:at+8], 0)
			at += 8
			continue
		}
		buf[at] = 0
		at += code
		if code == fullCode && at < len(buf) {
			end += moveDown(buf, end, from, at)
			from = at + 1
		}
	}
	if at > len(buf) {
		return nil, false
	}
	return buf[1 : end+moveDown(buf, end, from, at)], true
}

// moveDown moves buf[from:to] to index dst, and returns its length.
func moveDown(buf []byte, dst, from, to int) int {
	if dst != from {
		copy(buf[dst:], buf[from:to])
	}
	return to - from
}
