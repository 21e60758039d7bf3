package link_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/internal/plainframe"
	"github.com/rules-rho/rules_rho/rho/link"
)

// noise drops, flips, repeats and inserts a share of the bytes.
type noise struct {
	random *rand.Rand
	share  float64
}

func (n noise) damage(data []byte) (out []byte, faults int) {
	for _, b := range data {
		if n.random.Float64() >= n.share {
			out = append(out, b)
			continue
		}
		faults++
		switch n.random.IntN(4) {
		case 0:
			out = append(out, b^1<<n.random.IntN(8))
		case 1:
			out = append(out, b, b)
		case 2:
			out = append(out, byte(n.random.Uint32()), b)
		}
	}
	return out, faults
}

// noiseFor seeds the noise of a frame with the value that it carries. A caller
// then knows whether its call will be harmed, and only one that is needs a
// short deadline: no outcome depends on how fast the machine is.
func noiseFor(value uint32, direction uint64) noise {
	return noise{rand.New(rand.NewPCG(uint64(value), direction)), 0.01}
}

const toNode, toEdge = 1, 2

func willBeHarmed(value uint32) bool {
	frame := append([]byte{0}, plainframe.Frame(1, 1, scaleMessage(value))...)
	_, there := noiseFor(value, toNode).damage(frame)
	_, back := noiseFor(2*value, toEdge).damage(frame)
	return there+back > 0
}

// corrupt damages one whole frame, with both its delimiters.
func corrupt(t *testing.T, frame []byte, direction uint64) []byte {
	_, _, payload, ok := plainframe.Unframe(nil, frame[1:len(frame)-1])
	if !ok || len(payload) != 5 {
		t.Errorf("a link sent %x", frame)
		return nil
	}
	damaged, _ := noiseFor(binary.LittleEndian.Uint32(payload[1:]), direction).damage(frame)
	for piece := range bytes.SplitSeq(damaged, []byte{0}) {
		if _, _, _, ok := plainframe.Unframe(nil, piece); ok && !bytes.Contains(frame, piece) {
			// No receiver could know: 16 bits of check miss some multiple faults.
			t.Logf("%x passes for %x, and is withheld", piece, frame)
			return nil
		}
	}
	return damaged
}

// A noisyPipe damages the frames that cross it, and notes the tx_ids of calls.
type noisyPipe struct {
	io.ReadWriteCloser
	t       *testing.T
	in      *bufio.Reader
	arrived bytes.Buffer
	txIDs   map[uint16]int
}

func (p *noisyPipe) Write(frame []byte) (int, error) {
	_, txID, _, _ := plainframe.Unframe(nil, frame[1:len(frame)-1])
	p.txIDs[txID]++
	_, err := p.ReadWriteCloser.Write(corrupt(p.t, frame, toNode))
	return len(frame), err
}

func (p *noisyPipe) Read(out []byte) (int, error) {
	for p.arrived.Len() == 0 {
		frame, err := p.in.ReadBytes(0)
		if err != nil {
			return 0, err
		}
		if len(frame) > 1 {
			p.arrived.Write(corrupt(p.t, append([]byte{0}, frame...), toEdge))
		}
	}
	return p.arrived.Read(out)
}

// It is not parallel, because it looks for goroutines in the whole process.
func TestCallsThroughANoisyPipe(t *testing.T) {
	const callers = 64
	calls := uint32(100_000)
	if testing.Short() {
		calls = 5_000
	}
	cable := newCable(t)
	startNode(t, buildNode(t, "V1"), cable.nodeIn, cable.nodeOut)
	pipe := &noisyPipe{ReadWriteCloser: cable, t: t, in: bufio.NewReader(cable), txIDs: map[uint16]int{}}
	conn := link.NewConn(pipe, link.Options{})

	var next, lost atomic.Uint32
	var running sync.WaitGroup
	for range callers {
		running.Add(1)
		go func() {
			defer running.Done()
			for value := next.Add(1); value <= calls && !t.Failed(); value = next.Add(1) {
				harmed, patience := willBeHarmed(value), time.Minute
				if harmed {
					patience = 10 * time.Millisecond
				}
				ctx, cancel := context.WithTimeout(t.Context(), patience)
				err := checkScale(ctx, conn, value)
				cancel()
				if harmed && errors.Is(err, context.DeadlineExceeded) {
					lost.Add(1)
				} else if err != nil {
					t.Errorf("call %d: %v", value, err)
				}
			}
		}()
	}
	running.Wait()
	_ = conn.Close()
	awaitNoLinkGoroutine(t)

	stats := conn.Stats()
	t.Logf("%d of %d calls were lost; %d tx_ids; %+v", lost.Load(), calls, len(pipe.txIDs), stats)
	if lost.Load() < calls/10 || stats.Dropped < uint64(calls/100) {
		t.Error("the pipe did little harm")
	}
	if pipe.txIDs[0] > 0 || !testing.Short() && stats.Sent <= uint64(len(pipe.txIDs)) {
		t.Error("tx_ids must wrap, and skip 0")
	}
}

func awaitNoLinkGoroutine(t *testing.T) {
	t.Helper()
	buffer := make([]byte, 1<<20)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		stacks := string(buffer[:runtime.Stack(buffer, true)])
		if !strings.Contains(stacks, "/rho/link.") {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("goroutines are left:\n%s", stacks)
		}
	}
}
