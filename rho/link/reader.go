package link

import (
	"bufio"
	"errors"
	"fmt"
	"io"
)

// A DropError describes bytes of a stream that are not a good frame.
type DropError struct {
	// Reason is one of [ErrCOBS], [ErrShort], [ErrLength], [ErrCheck],
	// [ErrZeroID], [ErrTooLarge] and [ErrCutOff], or on a channel [ErrPacking],
	// [ErrHead] or [ErrNewer]. It is that of the format last read.
	Reason error
	// Offset and Size place the bytes in the stream, without their delimiter.
	Offset, Size int64
	// Data is the bytes as they arrived, or nil if they were too many to keep.
	// It is valid until the next frame is read.
	Data []byte
}

func (e *DropError) Error() string {
	return fmt.Sprintf("dropped %d bytes at offset %d: %v", e.Size, e.Offset, e.Reason)
}

// Unwrap returns the reason.
func (e *DropError) Unwrap() error { return e.Reason }

// A Reader finds the frames in a stream of any length, in constant memory. It
// reads both formats, mixed. A channel's own messages have the id 0.
type Reader struct {
	framing *framing // of the last good frame
	seq     uint8
	in      *bufio.Reader
	scratch []byte
	offset  int64
	err     error
}

// NewReader returns a Reader of the frames in r.
func NewReader(r io.Reader) *Reader {
	return &Reader{framing: format1, in: bufio.NewReaderSize(r, format2.largest+1), scratch: make([]byte, 0, format1.largest)}
}

// Format returns the format of the last good frame, 1 or 2. Before any it is 1.
func (r *Reader) Format() int { return r.framing.format }

// Seq returns the sender's count of the last good frame, modulo 64. In format 1 it is 0.
func (r *Reader) Seq() uint8 { return r.seq }

// Next returns the next frame, whose payload is valid until the following
// call. After a [*DropError] reading can go on. Any other error is the
// stream's own, such as [io.EOF], and is final.
func (r *Reader) Next() (Frame, error) {
	for r.err == nil {
		start := r.offset
		data, size := r.readToDelimiter()
		if size == 0 {
			continue
		}
		var reason error
		switch {
		case int64(len(data)) < size:
			data, reason = nil, ErrTooLarge
		case r.err != nil:
			reason = ErrCutOff
		default:
			var frame Frame
			if frame, reason = r.unframe(data); reason == nil {
				return frame, nil
			}
		}
		return Frame{}, &DropError{Reason: reason, Offset: start, Size: size, Data: data}
	}
	return Frame{}, r.err
}

// unframe tries the format of the last frame, and then the other.
func (r *Reader) unframe(data []byte) (Frame, error) {
	var reason error
	for _, f := range [...]*framing{r.framing, r.framing.other()} {
		err := ErrTooLarge
		if len(data) <= f.largest {
			var frame Frame
			var seq uint8
			if frame, seq, err = f.unframe(r.scratch, data); err == nil {
				r.framing, r.seq = f, seq
				return frame, nil
			}
		}
		// A newer frame has passed its check, so that reason is sure.
		if reason == nil || errors.Is(err, ErrNewer) {
			reason = err
		}
	}
	return Frame{}, reason
}

// readToDelimiter reads past the next zero, or to the end of the stream. It
// returns how many bytes came before, and the last bufferful of them.
func (r *Reader) readToDelimiter() (data []byte, size int64) {
	start := r.offset
	for {
		data, err := r.in.ReadSlice(0)
		r.offset += int64(len(data))
		if err == nil {
			return data[:len(data)-1], r.offset - start - 1
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			r.err = err
			return data, r.offset - start
		}
	}
}
