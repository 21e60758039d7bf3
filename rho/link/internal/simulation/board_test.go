package simulation

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"
)

// A step is what testdata/board.c is told before a round of its main loop.
type step struct {
	reboot, lineIsFree, publish bool
	nowMS                       uint32
	// ask is the id of a call to the edge, or 0.
	ask, askTimeoutMS uint32
	received          []byte
}

// A note is something that the firmware did. Its kinds are those of testdata/board.h.
type note struct {
	kind, id, a, b uint32
	frame          []byte
}

const (
	noteSleep    = iota // for id milliseconds; it ends the round
	noteFrame           // of id bytes
	noteRan             // a handler, which was meant for image a
	noteAsked           // with result a
	noteAnswered        // with code a, and the id b
	noteBegan           // a transfer
	noteFinished        // after a bytes, of which b were wrong or out of place
	noteAborted         // with code a
	noteOverran         // by id bytes
	noteBuffers         // of id bytes in all

	forever = 0xFFFFFFFF
)

// A board is the firmware's process. It runs only between a step and the note that ends its round.
type board struct {
	queues bool
	input  io.Writer
	output *bufio.Reader
}

func startBoard(t testing.TB, image image) *board {
	cmd := exec.Command(image.program)
	cmd.Stderr = os.Stderr
	input, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = input.Close()
		_ = output.Close()
		_ = cmd.Wait()
	})
	return &board{image.queues, input, bufio.NewReader(output)}
}

var le = binary.LittleEndian

func words(values ...uint32) (bytes []byte) {
	for _, value := range values {
		bytes = le.AppendUint32(bytes, value)
	}
	return bytes
}

func bit(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}

func (b *board) run(s step, onNote func(note)) error {
	header := words(bit(s.reboot), bit(s.lineIsFree), bit(s.publish), s.nowMS, s.ask, s.askTimeoutMS, uint32(len(s.received)))
	if _, err := b.input.Write(append(header, s.received...)); err != nil {
		return err
	}
	for {
		var fields [16]byte
		if _, err := io.ReadFull(b.output, fields[:]); err != nil {
			return fmt.Errorf("reading a note: %w", err)
		}
		said := note{kind: le.Uint32(fields[0:]), id: le.Uint32(fields[4:]), a: le.Uint32(fields[8:]), b: le.Uint32(fields[12:])}
		if said.kind == noteFrame {
			said.frame = make([]byte, said.id)
			if _, err := io.ReadFull(b.output, said.frame); err != nil {
				return fmt.Errorf("reading a frame: %w", err)
			}
		}
		if onNote(said); said.kind == noteSleep {
			return nil
		}
	}
}
