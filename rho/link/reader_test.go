package link_test

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/rules-rho/rules_rho/internal/plainframe"
	"github.com/rules-rho/rules_rho/rho/link"
)

func TestReaderFindsEveryGoodFrame(t *testing.T) {
	good := plainframe.Frame(7, 3, []byte("good"))
	largest := plainframe.Frame(0x0101, 0x0101, bytes.Repeat([]byte{1}, link.MaxPayload))
	pieces := slices.Concat([]badFrame{
		{[]byte("booting v1.2\r\n\x00"), link.ErrCOBS},
		{append(bytes.Clone(good[:len(good)/2]), 0), link.ErrCOBS},
		{append(bytes.Repeat([]byte{1}, 200_000), 0), link.ErrTooLarge},
		{good, nil},
		{largest, nil},
	}, badFrames(), []badFrame{{good, nil}, {good[:5], link.ErrCutOff}})
	var stream []byte
	for _, piece := range pieces {
		stream = append(append(stream, 0), piece.data...)
	}

	for _, source := range []io.Reader{bytes.NewReader(stream), iotest.OneByteReader(bytes.NewReader(stream))} {
		reader, offset := link.NewReader(source), int64(1)
		for i, piece := range pieces {
			frame, err := reader.Next()
			if !errors.Is(err, piece.reason) {
				t.Fatalf("piece %d: %v, want %v", i, err, piece.reason)
			}
			raw := bytes.TrimSuffix(piece.data, []byte{0})
			var drop *link.DropError
			if errors.As(err, &drop) {
				kept := bytes.Equal(drop.Data, raw) || errors.Is(err, link.ErrTooLarge) && drop.Data == nil
				if drop.Offset != offset || drop.Size != int64(len(raw)) || !kept {
					t.Errorf("piece %d: %v, want %d bytes at %d", i, drop, len(raw), offset)
				}
			} else if !bytes.Equal(plainframe.Frame(frame.MsgID, frame.TxID, frame.Payload), piece.data) {
				t.Errorf("piece %d: got another frame", i)
			}
			offset += int64(len(piece.data)) + 1
		}
		for range 2 {
			if _, err := reader.Next(); !errors.Is(err, io.EOF) {
				t.Errorf("at the end: %v", err)
			}
		}
	}
}

// FuzzReader checks that no noise costs the frame after the next delimiter.
func FuzzReader(f *testing.F) {
	for _, bad := range badFrames() {
		f.Add(bad.data)
		f.Add(bad.data[:len(bad.data)/2])
	}
	want := link.Frame{MsgID: 7, TxID: 3, Payload: []byte("good")}
	f.Fuzz(func(t *testing.T, noise []byte) {
		reader := link.NewReader(bytes.NewReader(slices.Concat(noise, []byte{0}, plainframe.Frame(7, 3, want.Payload))))
		for found := false; ; {
			frame, err := reader.Next()
			if errors.Is(err, io.EOF) {
				if !found {
					t.Fatal("the good frame did not come last")
				}
				return
			}
			found = sameFrame(frame, want)
		}
	})
}
