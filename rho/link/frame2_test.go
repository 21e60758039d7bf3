package link_test

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/rules-rho/rules_rho/internal/plainframe"
	"github.com/rules-rho/rules_rho/rho/link"
)

func checked(body ...byte) []byte {
	return binary.LittleEndian.AppendUint32(body, crc32.ChecksumIEEE(body))
}

func body2(f link.Frame, seq uint8) []byte {
	body := []byte{0x40 + seq, byte(f.MsgID), byte(f.MsgID >> 8)}
	if f.TxID != 0 {
		body = append(body, byte(f.TxID), byte(f.TxID>>8))
		body[0] += 0x40
	}
	return checked(append(body, f.Payload...)...)
}

// pack groups a byte at a time. With no random source it is the writer's own grouping.
func pack(body []byte, random *rand.Rand) []byte {
	out := []byte{0}
	for at := 0; at < len(body); {
		code, limit := len(out), 31
		if random != nil {
			limit = 1 + random.IntN(31)
		}
		for out = append(out, 0); at < len(body) && body[at] != 0 && len(out)-code <= limit; at++ {
			out = append(out, body[at])
			out[code] += 8
		}
		zeros := 0
		for ; at < len(body) && body[at] == 0; at++ {
			zeros++
		}
		out[code] += byte(zeros % 8)
		for zeros -= zeros % 8; zeros > 0; {
			z := 7
			if random != nil {
				z = 1 + random.IntN(7)
			}
			for 4<<z > zeros {
				z--
			}
			out, zeros = append(out, byte(z)), zeros-4<<z
		}
	}
	return append(out, 0)
}

func runsOfZeros(random *rand.Rand) (payload []byte) {
	for range random.IntN(6) {
		for range random.IntN(70) {
			payload = append(payload, byte(1+random.IntN(255)))
		}
		payload = append(payload, make([]byte, random.IntN(1<<random.IntN(12)))...)
	}
	return payload
}

func TestFormat2MatchesTheManualsExample(t *testing.T) {
	got, err := link.AppendFrame2(nil, link.Frame{MsgID: 0x5B2E, TxID: 0x1234, Payload: []byte{1, 0xE8, 3}}, 63)
	if want := "0060bf2e5b341201e803ac62e23300"; err != nil || hex.EncodeToString(got) != want {
		t.Errorf("got %x, %v; want %s", got, err, want)
	}
}

func TestFormat2IsWrittenOneWayAndReadInAnyGroupingAmongFormat1(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	type sent struct {
		link.Frame
		format int
		seq    uint8
	}
	var stream []byte
	var frames []sent
	for i := range 2000 {
		f := link.Frame{MsgID: uint16(random.IntN(3) << random.IntN(15)), TxID: uint16(random.IntN(3) << random.IntN(15)), Payload: runsOfZeros(random)}
		seq := uint8(i % 64)
		got, err := link.AppendFrame2([]byte{9}, f, uint8(i))
		if want := pack(body2(f, seq), nil); err != nil || !bytes.Equal(got[1:], want) || len(want) > link.MaxFrame2Size(len(f.Payload)) {
			t.Fatalf("%v gives %x, %v; want %x", f, got, err, want)
		}
		if f.MsgID != 0 && random.IntN(3) == 0 {
			stream, frames = append(stream, plainframe.Frame(f.MsgID, f.TxID, f.Payload)...), append(frames, sent{f, 1, 0})
		} else {
			stream, frames = append(stream, pack(body2(f, seq), random)...), append(frames, sent{f, 2, seq})
		}
	}
	for _, source := range []io.Reader{bytes.NewReader(stream), iotest.OneByteReader(bytes.NewReader(stream))} {
		reader := link.NewReader(source)
		for i, want := range frames {
			if got, err := reader.Next(); err != nil || !sameFrame(got, want.Frame) || reader.Format() != want.format || reader.Seq() != want.seq {
				t.Fatalf("frame %d: %v, %v in format %d with seq %d; want %v", i, got, err, reader.Format(), reader.Seq(), want)
			}
		}
	}
}

func TestTheLargestFrameOfFormat2(t *testing.T) {
	f := link.Frame{MsgID: 0x0101, TxID: 0x0101, Payload: bytes.Repeat([]byte{1}, link.MaxPayload)}
	data, err := link.AppendFrame2(nil, f, 0)
	if err != nil || len(data) != 67_661 {
		t.Fatalf("%d bytes, %v", len(data), err)
	}
	var loosest []byte
	for _, b := range body2(f, 0) {
		loosest = append(loosest, 1<<3, b)
	}
	for _, data := range [][]byte{data, append(loosest, 0)} {
		if got, err := link.NewReader(bytes.NewReader(data)).Next(); err != nil || !sameFrame(got, f) {
			t.Errorf("reading %d bytes: %v", len(data), err)
		}
	}
	f.Payload = append(f.Payload, 1)
	if _, err := link.AppendFrame2(nil, f, 0); !errors.Is(err, link.ErrTooLarge) {
		t.Errorf("a byte more gives %v", err)
	}
}

func badFrames2() []badFrame {
	return []badFrame{
		{[]byte{0, 3 << 3, 1, 2, 0}, link.ErrPacking},
		{pack(checked(0x40, 1), nil), link.ErrShort},
		{pack(checked(0x80, 1, 1, 1), nil), link.ErrShort},
		{pack([]byte{0x40, 1, 1, 9, 9, 9, 9}, nil), link.ErrCheck},
		{pack(checked(0x3F, 1, 1), nil), link.ErrHead},
		{pack(checked(0x80, 1, 1, 0, 0), nil), link.ErrHead},
		{pack(checked(0xC0, 1, 1), nil), link.ErrNewer},
		{pack(body2(link.Frame{MsgID: 1, Payload: make([]byte, link.MaxPayload+1)}, 0), nil), link.ErrTooLarge},
		{slices.Concat([]byte{0}, bytes.Repeat([]byte{7}, 60_000), []byte{0}), link.ErrTooLarge},
	}
}

func TestFormat2SaysWhyItDropsAFrame(t *testing.T) {
	good := pack(body2(link.Frame{MsgID: 1}, 0), nil)
	for _, bad := range badFrames2() {
		reader := link.NewReader(bytes.NewReader(slices.Concat(good, bad.data, good)))
		for _, want := range []error{nil, bad.reason, nil} {
			if _, err := reader.Next(); !errors.Is(err, want) {
				t.Errorf("around %.20x: %v, want %v", bad.data, err, want)
			}
		}
	}
	if _, err := link.NewReader(bytes.NewReader(pack(checked(0xC5, 1, 1), nil))).Next(); !errors.Is(err, link.ErrNewer) {
		t.Errorf("a newer frame that comes first gives %v", err)
	}
}

func TestFormat2AllocatesNothing(t *testing.T) {
	f := link.Frame{MsgID: 7, TxID: 3, Payload: append([]byte("text"), make([]byte, 60)...)}
	out, buffer := make([]byte, 0, link.MaxFrame2Size(len(f.Payload))), make([]byte, len(f.Payload)+9)
	allocations := testing.AllocsPerRun(10, func() {
		data, _ := link.AppendFrame2(out, f, 0)
		if got, _, err := link.Unframe2(buffer, data); err != nil || !sameFrame(got, f) {
			t.Fatal(got, err)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

// FuzzUnframe2 checks that whatever is read is written back, and that any payload is.
func FuzzUnframe2(f *testing.F) {
	f.Add(pack(body2(link.Frame{MsgID: 1, TxID: 2, Payload: make([]byte, 20)}, 5), nil))
	for _, bad := range badFrames2()[:7] {
		f.Add(bad.data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		frame, seq, err := link.Unframe2(nil, data)
		if err != nil {
			frame = link.Frame{MsgID: 1, Payload: data[:min(len(data), link.MaxPayload)]}
		}
		written, err := link.AppendFrame2(nil, frame, seq)
		if err != nil || !bytes.Equal(written, pack(body2(frame, seq), nil)) {
			t.Fatalf("%v gives %x, %v", frame, written, err)
		}
		if again, againSeq, err := link.Unframe2(nil, written); err != nil || !sameFrame(again, frame) || againSeq != seq {
			t.Fatalf("%x gives %v, %v", written, again, err)
		}
	})
}
