package link

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

const (
	// MaxPayload is the size of the largest payload that a frame can carry.
	MaxPayload = 0xFFFF
	// FailureID is the id of the frame that answers a failed call.
	FailureID = 0x0FFF
	// SealedFlag is set in the id of a frame whose payload RoboHub has sealed.
	SealedFlag = 0x8000

	headerSize = 6
	checkSize  = 2
)

// The reasons for which a frame is refused.
var (
	ErrCOBS     = errors.New("bad COBS encoding")
	ErrShort    = errors.New("shorter than a header and check")
	ErrLength   = errors.New("wrong length in the header")
	ErrCheck    = errors.New("wrong check")
	ErrZeroID   = errors.New("message id 0")
	ErrTooLarge = errors.New("larger than a frame can be")
	ErrCutOff   = errors.New("cut off by the end of the stream")
)

// A Frame is a message's wire bytes with the ids that it travels under.
type Frame struct {
	MsgID uint16
	// TxID is shared by a call and its answer, and is 0 in any other frame.
	TxID    uint16
	Payload []byte
}

// Sealed reports whether RoboHub has sealed the payload.
func (f Frame) Sealed() bool { return f.MsgID&SealedFlag != 0 }

// MaxFrameSize returns the most bytes that [AppendFrame] adds for a payload of
// the given size.
func MaxFrameSize(payloadSize int) int {
	n := headerSize + payloadSize + checkSize
	return 1 + n + n/fullRun + 1
}

// AppendFrame appends the encoded frame and its closing zero byte to dst. It
// allocates nothing if dst has [MaxFrameSize] bytes to spare, which must not
// overlap the payload. It fails with [ErrZeroID] or [ErrTooLarge].
func AppendFrame(dst []byte, f Frame) ([]byte, error) {
	size := len(f.Payload)
	if f.MsgID == 0 {
		return dst, ErrZeroID
	}
	if size > MaxPayload {
		return dst, ErrTooLarge
	}
	start, room := len(dst), MaxFrameSize(size)
	dst = slices.Grow(dst, room)
	out := dst[start : start+room]

	header := uint64(f.MsgID) | uint64(f.TxID)<<16 | uint64(size)<<32
	plainSize := headerSize + size + checkSize
	plain := out[room-1-plainSize : room-1]
	binary.LittleEndian.PutUint64(plain, header)
	copy(plain[headerSize:], f.Payload)
	binary.LittleEndian.PutUint16(plain[headerSize+size:], fletcher16(header, f.Payload))

	n := stuff(out[:room-1], plainSize)
	out[n] = 0
	return dst[:start+n+1], nil
}

// Unframe decodes one frame, with or without its closing zero byte. It works
// in place: data is overwritten, also on failure, and the payload is part of
// it. It fails with [ErrCOBS], [ErrShort], [ErrLength], [ErrCheck] or
// [ErrZeroID].
func Unframe(data []byte) (Frame, error) {
	if end := bytes.IndexByte(data, 0); end >= 0 {
		if end != len(data)-1 {
			return Frame{}, ErrCOBS
		}
		data = data[:end]
	}
	plain, ok := unstuff(data)
	if !ok {
		return Frame{}, ErrCOBS
	}
	if len(plain) < headerSize+checkSize {
		return Frame{}, ErrShort
	}
	header := binary.LittleEndian.Uint64(plain)
	end := len(plain) - checkSize
	payload := plain[headerSize:end:end]
	switch {
	case int(uint16(header>>32)) != len(payload):
		return Frame{}, ErrLength
	case binary.LittleEndian.Uint16(plain[end:]) != fletcher16(header, payload):
		return Frame{}, ErrCheck
	case uint16(header) == 0:
		return Frame{}, ErrZeroID
	}
	return Frame{MsgID: uint16(header), TxID: uint16(header >> 16), Payload: payload}, nil
}
