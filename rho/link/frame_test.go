package link_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/rules-rho/rules_rho/internal/plainframe"
	"github.com/rules-rho/rules_rho/rho/link"
)

func checkBothWays(t *testing.T, frame link.Frame, want []byte) {
	t.Helper()
	got, err := link.AppendFrame([]byte("kept"), frame)
	if err != nil || !bytes.Equal(got, append([]byte("kept"), want...)) {
		t.Fatalf("AppendFrame(%x) = %x, %v; want %x after the prefix", frame, got, err, want)
	}
	if limit := link.MaxFrameSize(len(frame.Payload)); len(want) > limit {
		t.Fatalf("%d bytes exceed MaxFrameSize, %d", len(want), limit)
	}
	for _, data := range [][]byte{want, want[:len(want)-1]} {
		back, err := link.Unframe(bytes.Clone(data))
		if err != nil || !sameFrame(back, frame) {
			t.Fatalf("Unframe(%x) = %x, %v; want %x", data, back, err, frame)
		}
	}
}

func sameFrame(a, b link.Frame) bool {
	return a.MsgID == b.MsgID && a.TxID == b.TxID && bytes.Equal(a.Payload, b.Payload)
}

func TestKnownFrame(t *testing.T) {
	// The body is 02 01 05 00 02 00 0a 00. Its plain sums are 2 3 8 8 10 10 20 20,
	// which end on 0x14 and add up to 0x51.
	want, _ := hex.DecodeString("040201050202020a03145100")
	checkBothWays(t, link.Frame{MsgID: 0x0102, TxID: 5, Payload: []byte{10, 0}}, want)
}

func TestFramesMatchThePlainLoop(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sizes := []int{link.MaxPayload - 1, link.MaxPayload}
	for size := range 1030 {
		sizes = append(sizes, size)
	}
	for _, size := range sizes {
		for _, zeroOneIn := range []int{1, 2, 20, 250, 1 << 30} {
			payload := bytes.Repeat([]byte{0xFF}, size)
			for i := range payload {
				if random.IntN(zeroOneIn) == 0 {
					payload[i] = 0
				} else if size%2 == 0 {
					payload[i] = byte(1 + random.IntN(255))
				}
			}
			checkBothWays(t, link.Frame{MsgID: 0x0101, TxID: 0xFFFF, Payload: payload}, plainframe.Frame(0x0101, 0xFFFF, payload))
		}
	}
}

func TestEitherEndingOfAFullRun(t *testing.T) {
	payload := bytes.Repeat([]byte{7}, 252)
	data := plainframe.Frame(1, 1, payload)
	short, ok := bytes.CutSuffix(data, []byte{1, 0})
	if !ok || short[len(short)-255] != 0xFF {
		t.Fatalf("%x does not end on a full run", data)
	}
	if frame, err := link.Unframe(short); err != nil || !bytes.Equal(frame.Payload, payload) {
		t.Errorf("without the last code: %x, %v", frame, err)
	}
}

type badFrame struct {
	data   []byte
	reason error
}

func badFrames() []badFrame {
	body := plainframe.AppendBody(nil, 9, 9, []byte{1, 2, 3})
	flipped := bytes.Clone(body)
	flipped[7] ^= 0x10
	return []badFrame{
		{[]byte{5, 1, 1, 0}, link.ErrCOBS},
		{plainframe.AppendStuffed(nil, body[:7]), link.ErrShort},
		{plainframe.AppendStuffed(nil, body[:10]), link.ErrLength},
		{plainframe.AppendStuffed(nil, flipped), link.ErrCheck},
		{plainframe.Frame(0, 9, nil), link.ErrZeroID},
	}
}

func TestUnframeGivesTheReason(t *testing.T) {
	twoFrames := badFrame{bytes.Repeat(plainframe.Frame(1, 0, nil), 2), link.ErrCOBS}
	for _, bad := range append(badFrames(), twoFrames, badFrame{nil, link.ErrShort}) {
		if _, err := link.Unframe(bytes.Clone(bad.data)); !errors.Is(err, bad.reason) {
			t.Errorf("Unframe(%x): %v, want %v", bad.data, err, bad.reason)
		}
	}
}

func TestAppendFrameRefuses(t *testing.T) {
	for reason, frame := range map[error]link.Frame{
		link.ErrZeroID:   {},
		link.ErrTooLarge: {MsgID: 1, Payload: make([]byte, link.MaxPayload+1)},
	} {
		if got, err := link.AppendFrame([]byte{9}, frame); !errors.Is(err, reason) || len(got) != 1 {
			t.Errorf("got %d bytes and %v, want 1 and %v", len(got), err, reason)
		}
	}
}

func TestFramingAllocatesNothing(t *testing.T) {
	frame := link.Frame{MsgID: 1, Payload: bytes.Repeat([]byte{3}, 600)}
	buf := make([]byte, 0, link.MaxFrameSize(600))
	reader := link.NewReader(bytes.NewReader(bytes.Repeat(plainframe.Frame(1, 0, frame.Payload), 200)))
	if n := testing.AllocsPerRun(100, func() {
		data, framing := link.AppendFrame(buf, frame)
		_, unframing := link.Unframe(data)
		_, reading := reader.Next()
		if err := errors.Join(framing, unframing, reading); err != nil {
			t.Fatal(err)
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// FuzzUnframe holds Unframe to the plain loop's verdict and result, and checks
// that the same bytes survive as a payload.
func FuzzUnframe(f *testing.F) {
	for _, bad := range badFrames() {
		f.Add(bad.data)
	}
	for _, size := range []int{0, 17, 251, 252, 253, 500} {
		f.Add(plainframe.Frame(0x0101, 0x0101, bytes.Repeat([]byte{1}, size)))
		f.Add(plainframe.Frame(0x8001, 0, make([]byte, size)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		msgID, txID, payload, ok := plainframe.Unframe(nil, bytes.TrimSuffix(data, []byte{0}))
		got, err := link.Unframe(bytes.Clone(data))
		if ok != (err == nil) || ok && !sameFrame(got, link.Frame{MsgID: msgID, TxID: txID, Payload: payload}) {
			t.Fatalf("got %x, %v; the plain loop gives %x %x %x, %v", got, err, msgID, txID, payload, ok)
		}
		payload = data[:min(len(data), link.MaxPayload)]
		checkBothWays(t, link.Frame{MsgID: 1, TxID: txID, Payload: payload}, plainframe.Frame(1, txID, payload))
	})
}
