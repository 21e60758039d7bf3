package link

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"

	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

const (
	// The top two bits of a head say what follows it, and the rest are seq.
	headWithoutTx = 0x40
	headWithTx    = 0x80
	headNewer     = 0xC0
	seqMask       = 0x3F

	shortHeaderSize = 3
	longHeaderSize  = 5
	check2Size      = 4
	largestUnpacked = longHeaderSize + MaxPayload + check2Size
)

// The reasons for which a frame of format 2 is refused, beside [ErrShort], [ErrCheck] and [ErrTooLarge].
var (
	ErrPacking = errors.New("bad packing")
	ErrHead    = errors.New("bad head")
	ErrNewer   = errors.New("of a newer format")
)

// MaxFrame2Size returns the most bytes that [AppendFrame2] adds for a payload of the given size.
func MaxFrame2Size(payloadSize int) int { return channel.LineSize(payloadSize) }

// AppendFrame2 appends a frame in format 2 to dst, with a zero byte on either
// side. Only the low six bits of seq count. It allocates nothing if dst has
// [MaxFrame2Size] bytes to spare, which must not overlap the payload. It fails
// with [ErrTooLarge].
func AppendFrame2(dst []byte, f Frame, seq uint8) ([]byte, error) {
	if len(f.Payload) > MaxPayload {
		return dst, ErrTooLarge
	}
	start, room := len(dst), MaxFrame2Size(len(f.Payload))
	dst = slices.Grow(dst, room)
	out := dst[start : start+room]

	head, size := byte(headWithTx), longHeaderSize+len(f.Payload)+check2Size
	if f.TxID == 0 {
		head, size = headWithoutTx, shortHeaderSize+len(f.Payload)+check2Size
	}
	plain := append(out[room-1-size:][:0], head|seq&seqMask)
	plain = binary.LittleEndian.AppendUint16(plain, f.MsgID)
	if f.TxID != 0 {
		plain = binary.LittleEndian.AppendUint16(plain, f.TxID)
	}
	plain = append(plain, f.Payload...)
	plain = binary.LittleEndian.AppendUint32(plain, crc32.ChecksumIEEE(plain))

	packed := append(appendPacked(append(out[:0], 0), plain), 0)
	return dst[:start+len(packed)], nil
}

// Unframe2 decodes one frame of format 2, with or without its zero bytes. The
// payload lies in buffer if that has room for it and nine bytes more, and
// otherwise in new memory. It fails with [ErrPacking], [ErrShort], [ErrHead],
// [ErrCheck], [ErrTooLarge] or [ErrNewer].
func Unframe2(buffer, data []byte) (f Frame, seq uint8, err error) {
	if len(data) > 0 && data[0] == 0 {
		data = data[1:]
	}
	if len(data) > 0 && data[len(data)-1] == 0 {
		data = data[:len(data)-1]
	}
	plain, err := appendUnpacked(buffer[:0], data)
	if err != nil {
		return Frame{}, 0, err
	}
	end := len(plain) - check2Size
	if end < shortHeaderSize {
		return Frame{}, 0, ErrShort
	}
	if binary.LittleEndian.Uint32(plain[end:]) != crc32.ChecksumIEEE(plain[:end]) {
		return Frame{}, 0, ErrCheck
	}
	f = Frame{MsgID: binary.LittleEndian.Uint16(plain[1:]), Payload: plain[shortHeaderSize:end:end]}
	switch plain[0] &^ seqMask {
	case headWithoutTx:
	case headWithTx:
		if end < longHeaderSize {
			return Frame{}, 0, ErrShort
		}
		if f.TxID, f.Payload = binary.LittleEndian.Uint16(f.Payload), f.Payload[2:]; f.TxID == 0 {
			return Frame{}, 0, ErrHead
		}
	case headNewer:
		return Frame{}, 0, ErrNewer
	default:
		return Frame{}, 0, ErrHead
	}
	if len(f.Payload) > MaxPayload {
		return Frame{}, 0, ErrTooLarge
	}
	return f, plain[0] & seqMask, nil
}
