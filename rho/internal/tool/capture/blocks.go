package capture

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// ErrNotCapture is the error for a file that is no pcapng.
var ErrNotCapture = errors.New("this is no pcapng capture")

// errCut ends a file that stops within a block.
var errCut = errors.New("cut off")

// blocks reads the blocks of a pcapng file.
type blocks struct {
	in *bufio.Reader
	// order is that of the present section, and nil before the first.
	order binary.ByteOrder
	// offset is where the next block begins.
	offset int64
	buffer []byte
}

// next returns a block, whose body is valid until the following call. The file ends with io.EOF or errCut.
func (b *blocks) next() (kind uint32, body []byte, err error) {
	head, err := b.in.Peek(blockFrame)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return 0, nil, err
	case len(head) == 0:
		return 0, nil, io.EOF
	case b.order == nil && !strings.HasPrefix(Magic, string(head[:min(len(head), len(Magic))])):
		return 0, nil, otherFormat(head)
	case err != nil:
		return 0, nil, errCut
	}
	if string(head[:len(Magic)]) == Magic {
		switch {
		case little.Uint32(head[8:]) == byteOrderMark:
			b.order = little
		case binary.BigEndian.Uint32(head[8:]) == byteOrderMark:
			b.order = binary.BigEndian
		default:
			return 0, nil, b.cutOr(blockFrame-1, "a section has no byte order mark")
		}
	}
	kind, size := b.order.Uint32(head), b.order.Uint32(head[4:])
	if size < blockFrame || size%4 != 0 || size > maxBlock {
		return 0, nil, b.cutOr(blockFrame/2, fmt.Sprintf("a block claims %d bytes", size))
	}
	if err := b.fill(int(size) - 4); err != nil {
		return 0, nil, err
	}
	tail, err := b.in.Peek(4)
	if err != nil {
		return 0, nil, cutIfEnded(err)
	}
	if b.order.Uint32(tail) != size {
		return 0, nil, b.cutOr(1, "a block's two lengths differ")
	}
	_, _ = b.in.Discard(4) // They have been peeked at.
	b.offset += int64(size)
	return kind, b.buffer[8:], nil
}

// fill grows the buffer only as bytes arrive, whatever a block claims.
func (b *blocks) fill(size int) error {
	for b.buffer = b.buffer[:0]; len(b.buffer) < size; {
		start := len(b.buffer)
		more := min(size-start, max(start, 4096))
		b.buffer = slices.Grow(b.buffer, more)[:start+more]
		if _, err := io.ReadFull(b.in, b.buffer[start:]); err != nil {
			return cutIfEnded(err)
		}
	}
	return nil
}

func cutIfEnded(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCut
	}
	return err
}

// cutOr reports damage, unless only zeros follow the next few bytes: a loss of power leaves those in place of a file's end.
func (b *blocks) cutOr(skip int, damage string) error {
	_, _ = b.in.Discard(skip) // They have been peeked at.
	for {
		next, err := b.in.ReadByte()
		if err != nil {
			return cutIfEnded(err)
		} else if next != 0 {
			return damagedAt(b.offset, damage)
		}
	}
}

func damagedAt(offset int64, damage string) error {
	return fmt.Errorf("the capture is damaged at byte %d: %s", offset, damage)
}

// otherFormat names what else Wireshark may have saved a capture as.
func otherFormat(head []byte) error {
	if bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		return fmt.Errorf("%w; it is compressed, so gunzip it first", ErrNotCapture)
	}
	for _, magic := range []string{"\xd4\xc3\xb2\xa1", "\x4d\x3c\xb2\xa1", "\xa1\xb2\xc3\xd4", "\xa1\xb2\x3c\x4d"} {
		if bytes.HasPrefix(head, []byte(magic)) {
			return fmt.Errorf(`%w; it is pcap, which has lost the schema, so convert it with "editcap -F pcapng" and give --schema`, ErrNotCapture)
		}
	}
	return ErrNotCapture
}
