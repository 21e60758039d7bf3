// Package plainframe frames a byte at a time, in the most obvious way. Tests
// compare the real framers with it, and benchmarks measure against it.
package plainframe

// Check returns the Fletcher-16 sums of data, the plain one first.
func Check(data []byte) (plain, running byte) {
	var a, b uint32
	for _, value := range data {
		a = (a + uint32(value)) % 255
		b = (b + a) % 255
	}
	return byte(a), byte(b)
}

// AppendBody appends a frame's header, payload and check to dst.
func AppendBody(dst []byte, msgID, txID uint16, payload []byte) []byte {
	start, size := len(dst), len(payload)
	dst = append(dst, byte(msgID), byte(msgID>>8), byte(txID), byte(txID>>8), byte(size), byte(size>>8))
	dst = append(dst, payload...)
	plain, running := Check(dst[start:])
	return append(dst, plain, running)
}

// AppendStuffed appends the COBS encoding of body and a closing zero to dst.
func AppendStuffed(dst, body []byte) []byte {
	code := len(dst)
	dst = append(dst, 1)
	for _, value := range body {
		if value != 0 {
			dst = append(dst, value)
			dst[code]++
		}
		if value == 0 || dst[code] == 0xFF {
			code = len(dst)
			dst = append(dst, 1)
		}
	}
	return append(dst, 0)
}

// Frame returns an encoded frame with its closing zero.
func Frame(msgID, txID uint16, payload []byte) []byte {
	return AppendStuffed(nil, AppendBody(nil, msgID, txID, payload))
}

// Unframe decodes a frame without its closing zero, using the capacity of
// scratch, and reports whether a receiver accepts it.
func Unframe(scratch, data []byte) (msgID, txID uint16, payload []byte, ok bool) {
	body := scratch[:0]
	left, zeroFollows := 0, false
	for _, value := range data {
		switch {
		case value == 0:
			return 0, 0, nil, false
		case left > 0:
			body = append(body, value)
			left--
		default:
			if zeroFollows {
				body = append(body, 0)
			}
			left, zeroFollows = int(value)-1, value != 0xFF
		}
	}
	end := len(body) - 2
	if left > 0 || end < 6 {
		return 0, 0, nil, false
	}
	word := func(at int) uint16 { return uint16(body[at]) | uint16(body[at+1])<<8 }
	plain, running := Check(body[:end])
	ok = int(word(4)) == end-6 && plain == body[end] && running == body[end+1] && word(0) != 0
	return word(0), word(2), body[6:end], ok
}
