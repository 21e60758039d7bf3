package channel_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/tests/link/harness"
)

// runs returns bytes in which runs of zeros and of others have lengths around those at which PACK changes.
func runs(random *rand.Rand, size int) []byte {
	lengths, data := []int{1, 1, 2, 7, 8, 9, 30, 31, 32, 62, 511, 512, 520, 1100}, []byte{}
	for zeros := random.IntN(2) == 0; len(data) < size; zeros = !zeros {
		for range lengths[random.IntN(1+random.IntN(len(lengths)))] {
			data = append(data, byte(1+random.IntN(255)))
			if zeros {
				data[len(data)-1] = 0
			}
		}
	}
	return data[:size]
}

// regroup frames a body and its check in groups that no writer would choose, where the zeros allow.
func regroup(random *rand.Rand, body []byte) []byte {
	body = binary.LittleEndian.AppendUint32(body[:len(body):len(body)], crc32.ChecksumIEEE(body))
	leading := func(zero bool) int {
		n := 0
		for n < len(body) && n < 1024 && (body[n] == 0) == zero {
			n++
		}
		return n
	}
	out := []byte{0}
	for len(body) > 0 {
		if zeros := leading(true); zeros > 0 {
			z := 1
			for z < 7 && 8<<z <= zeros && random.IntN(3) > 0 {
				z++
			}
			out, body = append(out, byte(z)), body[4<<z:]
			continue
		}
		group := body[:1+random.IntN(min(31, leading(false)))]
		body = body[len(group):]
		z := (len(body) - len(bytes.TrimLeft(body, "\x00"))) % 8
		out, body = append(append(out, byte(len(group)<<3|z)), group...), body[z:]
	}
	return append(out, 0)
}

// randomStream has good frames in the writer's grouping and in others, and bad ones of each kind.
func randomStream(t *testing.T, random *rand.Rand, frames, largest int) (stream []byte) {
	for range frames {
		payload := runs(random, random.IntN(1+random.IntN(largest+1)))
		frame := link.Frame{MsgID: uint16(random.IntN(3) * random.IntN(1<<15)), TxID: uint16(random.IntN(2) * random.IntN(1<<16)), Payload: payload}
		written, err := link.AppendFrame2(nil, frame, uint8(random.Uint32()))
		if err != nil {
			t.Fatal(err)
		}
		switch random.IntN(8) {
		case 0:
			written[random.IntN(len(written))] = byte(random.IntN(2) * random.IntN(256))
		case 1:
			written = regroup(random, append([]byte{byte(1 + random.IntN(0xBF))}, runs(random, random.IntN(6))...))
		case 2, 3, 4:
			written = regroup(random, append([]byte{byte(0x40 + random.IntN(0xC0)), 1, 0, 0, 1}, payload...))
		}
		stream = append(stream, written...)
	}
	return append(stream, 0)
}

// readInGo returns what the C framer must print for a stream, if it takes payloads up to a size whole.
func readInGo(t *testing.T, stream []byte, maxPayload int) string {
	var lines strings.Builder
	for data := range bytes.SplitSeq(stream, []byte{0}) {
		if len(data) == 0 {
			continue
		}
		frame, seq, err := link.Unframe2(nil, data)
		switch {
		case errors.Is(err, link.ErrNewer):
			lines.WriteString("newer\n")
		case err != nil || len(frame.Payload) > maxPayload+255:
			lines.WriteString("damaged\n")
		default:
			frame.Payload = frame.Payload[:min(len(frame.Payload), maxPayload)]
			written, err := link.AppendFrame2(nil, frame, seq)
			if err != nil {
				t.Fatal(err)
			}
			lines.WriteString(harness.FramerLine(frame.MsgID, frame.TxID, frame.Payload, written))
		}
	}
	return lines.String()
}

func TestCAndGoAgreeOnAnyStream(t *testing.T) {
	t.Parallel()
	framer, random := harness.NewFramer2(t), rand.New(rand.NewPCG(1, 2))
	compare := func(stream []byte, maxPayload, block int) string {
		t.Helper()
		got, want := strings.Split(framer.Run(t, stream, maxPayload, block), "\n"), readInGo(t, stream, maxPayload)
		for i, line := range strings.Split(want, "\n") {
			if i >= len(got) || got[i] != line {
				t.Fatalf("with room for %d, in blocks of %d, frame %d is\n%.300s\nwant\n%.300s", maxPayload, block, i, got[min(i, len(got)-1)], line)
			}
		}
		return want
	}
	for _, block := range []int{1, 2, 7, 33, 4096} {
		verdicts := compare(randomStream(t, random, 400, 1500), 1505, block)
		if damaged := strings.Count(verdicts, "damaged"); damaged < 20 || damaged > 200 || !strings.Contains(verdicts, "newer") {
			t.Errorf("%d of 400 frames are damaged", damaged)
		}
		compare(randomStream(t, random, 400, 250), 0, block)
		compare(randomStream(t, random, 400, 250), 40, block)
	}
	var limits []byte
	for _, size := range []int{9, 10, 11, 264, 265, 266, 267, 268, link.MaxPayload} {
		for _, fill := range []byte{0, 0xFF} {
			for txID := range uint16(2) {
				limits, _ = link.AppendFrame2(limits, link.Frame{MsgID: 0xFFFF, TxID: 0xFFFF * txID, Payload: bytes.Repeat([]byte{fill}, size)}, 0)
			}
		}
	}
	compare(limits, 10, 100)
	compare(regroup(random, bytes.Repeat([]byte{0x41}, 3+link.MaxPayload+1)), link.MaxPayload, 100)
	if strings.Contains(compare(limits, link.MaxPayload, 100), "damaged") {
		t.Error("the largest frame is refused")
	}
}
