package fleet_test

import (
	"bufio"
	"io"
	"net"
	"slices"
	"sync"
	"testing"

	"github.com/rules-rho/rules_rho/internal/cnode"
	"github.com/rules-rho/rules_rho/rho/link"
)

// A socket is one stream to a host, into which boards are plugged in turn.
type socket struct {
	t    *testing.T
	line net.Conn

	mu    sync.Mutex
	board chan<- []byte
}

func newSocket(t *testing.T, options link.Options) (*socket, *link.Conn) {
	ours, theirs := net.Pipe()
	s, conn := &socket{t: t, line: ours}, link.NewConn(theirs, options)
	t.Cleanup(func() { _ = conn.Close() })
	go func() {
		buffer := make([]byte, 256)
		for n, err := ours.Read(buffer); err == nil; n, err = ours.Read(buffer) {
			s.mu.Lock()
			select {
			case s.board <- slices.Clone(buffer[:n]):
			default:
			}
			s.mu.Unlock()
		}
	}()
	return s, conn
}

// What a filter does with a frame of the board's.
type action int

const (
	pass action = iota
	lose
	passAndPowerOff
)

// plug boots a board. The channel is closed once its power is off.
func (s *socket) plug(board cnode.Program, filter func(f link.Frame, seq uint8) action, args ...string) (off <-chan struct{}) {
	line, input, done := board.Start(s.t, args...), make(chan []byte, 1024), make(chan struct{})
	s.mu.Lock()
	s.board = input
	s.mu.Unlock()
	go func() {
		for {
			select {
			case bytes := <-input:
				_, _ = line.Write(bytes)
			case <-done:
				return
			}
		}
	}()
	go func() {
		defer close(done)
		defer line.Close()
		s.forward(line, filter)
	}()
	return done
}

func (s *socket) forward(line io.Reader, filter func(f link.Frame, seq uint8) action) {
	for frames := bufio.NewReader(line); ; {
		packed, err := frames.ReadBytes(0)
		if err != nil {
			return
		}
		if len(packed) == 1 {
			continue
		}
		frame, seq, err := link.Unframe2(nil, packed[:len(packed)-1])
		if err != nil {
			s.t.Errorf("the board wrote %x: %v", packed, err)
		}
		action := filter(frame, seq)
		if action != lose {
			_, err = s.line.Write(append([]byte{0}, packed...))
		}
		if err != nil || action == passAndPowerOff {
			return
		}
	}
}
