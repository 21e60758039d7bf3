// Package link_test runs the C runtime, generated bus code and the Go link
// against each other.
package link_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/plainframe"
	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/internal/testtext"
	"github.com/rules-rho/rules_rho/tests/link/harness"
)

// plainVerdicts returns what the C framer must print for a stream.
func plainVerdicts(stream []byte, maxPayload int) string {
	var lines strings.Builder
	dropped := 0
	pieces := bytes.Split(stream, []byte{0})
	for _, piece := range pieces[:len(pieces)-1] {
		if msgID, txID, payload, ok := plainframe.Unframe(nil, piece); ok && len(payload) <= maxPayload {
			lines.WriteString(harness.FramerLine(msgID, txID, payload, plainframe.Frame(msgID, txID, payload)))
		} else if len(piece) > 0 {
			dropped++
		}
	}
	return fmt.Sprintf("%sdropped %d\n", &lines, dropped)
}

func TestCFramer(t *testing.T) {
	t.Parallel()
	framer := harness.NewFramer(t)
	check := func(t *testing.T, got, want string) {
		t.Helper()
		if diff := testtext.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}

	t.Run("good frames after bad ones, a byte at a time", func(t *testing.T) {
		good := plainframe.Frame(0x0102, 5, []byte{10, 0})
		stream := slices.Concat([]byte("booting\r\n\x00"), good, good[:6], []byte{0, 0}, good,
			plainframe.Frame(1, 0, []byte{1, 2, 3}), good, plainframe.Frame(0, 1, nil), good)
		check(t, framer.Run(t, stream, 2, 1), strings.Repeat("258 5 0a00 040201050202020a03145100\n", 4)+"dropped 4\n")
	})

	t.Run("runs around the longest", func(t *testing.T) {
		var stream []byte
		for _, size := range []int{245, 246, 247, 251, 252, 253, 499, 500, 501, 506} {
			frame := plainframe.Frame(0x0101, 0x0101, bytes.Repeat([]byte{7}, size))
			stream = append(stream, frame...)
			if short, ok := bytes.CutSuffix(frame, []byte{1, 0}); ok {
				stream = append(append(stream, short...), 0)
			}
		}
		stream = append(stream, plainframe.Frame(1, 1, bytes.Repeat([]byte{0xFF}, 0xFFFF))...)
		check(t, framer.Run(t, stream, 0xFFFF, 100), plainVerdicts(stream, 0xFFFF))
	})

	t.Run("noise", func(t *testing.T) {
		random := rand.New(rand.NewPCG(3, 4))
		var stream []byte
		for range 3000 {
			payload := make([]byte, random.IntN(40))
			for i := range payload {
				payload[i] = byte(random.IntN(256) * random.IntN(2))
			}
			stream = append(stream, plainframe.Frame(uint16(random.Uint32()), uint16(random.Uint32()), payload)...)
		}
		stream, _ = noise{random, 0.01}.damage(stream)
		check(t, framer.Run(t, stream, 32, 7), plainVerdicts(stream, 32))
	})
}

func TestCUnframerFuzzTarget(t *testing.T) {
	t.Parallel()
	var seeds [][]byte
	for _, size := range []int{0, 1, 245, 246, 247, 600, 601, 1200} {
		run := bytes.Repeat([]byte{0xFF}, size)
		seeds = append(seeds, run, plainframe.Frame(0x0101, 0x0101, run), plainframe.Frame(1, 0, make([]byte, size)))
	}
	dir := newWorkspace(t).dir
	in := func(name string) string { return filepath.Join(dir, name) }
	testenv.FuzzC(t, seeds, "-I"+in("include"), in("fuzz_unframer.c"), in("src/frame.c"))
}
