package link

import "encoding/binary"

// fletcher16 returns the check over the header, which is the low six bytes of
// its word, and the payload. The sums of a frame cannot overflow 64 bits, so
// they are reduced once.
func fletcher16(header uint64, payload []byte) uint16 {
	// Zero bytes in front change neither sum.
	plain, running := wordSums(header << 16)
	for len(payload) >= 16 {
		p0, r0 := wordSums(binary.LittleEndian.Uint64(payload))
		p1, r1 := wordSums(binary.LittleEndian.Uint64(payload[8:]))
		running += 16*plain + 8*p0 + r0 + r1
		plain += p0 + p1
		payload = payload[16:]
	}
	for _, b := range payload {
		plain += uint64(b)
		running += plain
	}
	return uint16(plain%255) | uint16(running%255)<<8
}

// wordSums returns the sum of a word's bytes, and their sum under the weights
// 8 down to 1. Multiplying four 16-bit lanes by a constant leaves their
// weighted sum in the top lane.
func wordSums(word uint64) (plain, running uint64) {
	const lanes = 0x00FF_00FF_00FF_00FF
	even := word & lanes
	pairs := even + word>>8&lanes
	return pairs * 0x0001_0001_0001_0001 >> 48,
		(pairs*0x0007_0005_0003_0001 + even*0x0001_0001_0001_0001) >> 48
}
