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
	// [ErrZeroID], [ErrTooLarge] and [ErrCutOff].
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

// A Reader finds the frames in a stream of any length, in constant memory.
type Reader struct {
	framing *framing
	in      *bufio.Reader
	scratch []byte
	offset  int64
	err     error
}

// NewReader returns a Reader of the frames in r.
func NewReader(r io.Reader) *Reader { return newReader(r, format1) }

func newReader(r io.Reader, f *framing) *Reader {
	return &Reader{framing: f, in: bufio.NewReaderSize(r, f.largest)}
}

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
			r.scratch = append(r.scratch[:0], data...)
			var frame Frame
			if frame, reason = r.framing.unframe(r.scratch); reason == nil {
				return frame, nil
			}
		}
		return Frame{}, &DropError{Reason: reason, Offset: start, Size: size, Data: data}
	}
	return Frame{}, r.err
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
