package capture

import (
	"context"
	"errors"
	"io"
	"sync"
	"syscall"
	"time"

	"github.com/rules-rho/rules_rho/rho/link"
)

// writePatience is how long what arrives waits for a write to return, so that a call is recorded before its answer.
// A write that takes longer has stalled, and is recorded when it ends.
const writePatience = 250 * time.Millisecond

// A Tap watches the streams of one link, and changes nothing on them.
//
//	conn, err := link.Open(ctx, tap.Opener(open), options)
type Tap struct {
	// OnRecord is given the records one at a time, with times that never go back, and each before the link acts on it.
	// A slow one delays the link. The last of each stream is Down, which comes before its Close returns.
	OnRecord func(Record)
	// Schema, if set, is the user's. Records have it, and the node's own description if the link fetches that.
	Schema *Schema

	mu       sync.Mutex
	listener listener
	// The last record had the time stamp, and the clock then read clock.
	stamp, clock time.Time
}

// Opener returns open with each of its streams tapped.
func (t *Tap) Opener(open link.Opener) link.Opener {
	return func(ctx context.Context) (io.ReadWriteCloser, error) {
		stream, err := open(ctx)
		if err != nil {
			return nil, err
		}
		return t.Stream(stream), nil
	}
}

// Stream taps one stream to a node, for [link.NewConn].
func (t *Tap) Stream(stream io.ReadWriteCloser) io.ReadWriteCloser {
	s := &tapped{tap: t, stream: stream, in: splitter{from: Node, emit: t.emit}, out: splitter{from: Host, emit: t.emit}}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.tick()
	t.emit(Record{Kind: Up})
	if d, ok := stream.(descriptor); ok {
		return struct {
			*tapped
			descriptor
		}{s, d}
	}
	return s
}

// tick follows the wall clock forwards, as after a sleep, but keeps the true intervals if that is set back.
func (t *Tap) tick() {
	now := time.Now()
	stamp := now.Round(0)
	if steady := t.stamp.Add(now.Sub(t.clock)); !t.clock.IsZero() && steady.After(stamp) {
		stamp = steady
	}
	t.stamp, t.clock = stamp, now
}

func (t *Tap) emit(r Record) {
	t.listener.given = t.Schema
	r.Time, r.Schema = t.stamp, t.listener.hear(r)
	t.OnRecord(r)
}

// descriptor is what a link needs of a stream to take back a frame that it has no room for.
type descriptor interface {
	syscall.Conn
	SetWriteDeadline(time.Time) error
}

// tapped is one stream. Its tap's lock guards all but the first two fields.
type tapped struct {
	tap    *Tap
	stream io.ReadWriteCloser

	in, out splitter
	// writing is closed when the write that began at writeStart is recorded.
	writing    chan struct{}
	writeStart time.Time
	cause      error
	ended      bool
}

func (s *tapped) Read(data []byte) (int, error) {
	n, err := s.stream.Read(data)
	s.awaitWrite()
	s.record(&s.in, data[:n], err)
	return n, err
}

func (s *tapped) Write(data []byte) (int, error) {
	writing := make(chan struct{})
	defer close(writing)
	s.tap.mu.Lock()
	s.writing, s.writeStart = writing, time.Now()
	s.tap.mu.Unlock()
	n, err := s.stream.Write(data)
	s.record(&s.out, data[:n], nil)
	return n, err
}

func (s *tapped) awaitWrite() {
	s.tap.mu.Lock()
	writing, start := s.writing, s.writeStart
	s.writing = nil
	s.tap.mu.Unlock()
	if writing != nil {
		select {
		case <-writing:
		case <-time.After(writePatience - time.Since(start)):
		}
	}
}

func (s *tapped) record(direction *splitter, data []byte, cause error) {
	s.tap.mu.Lock()
	defer s.tap.mu.Unlock()
	if s.cause == nil {
		s.cause = cause
	}
	if !s.ended && len(data) > 0 {
		s.tap.tick()
		direction.add(data)
	}
}

func (s *tapped) Close() error { return s.close(s.stream.Close) }

// CloseDiscardingOutput passes on the way in which a link closes a serial port.
func (s *tapped) CloseDiscardingOutput(drain bool) error {
	if port, ok := s.stream.(interface{ CloseDiscardingOutput(bool) error }); ok {
		return s.close(func() error { return port.CloseDiscardingOutput(drain) })
	}
	return s.Close()
}

func (s *tapped) close(closeStream func() error) error {
	s.tap.mu.Lock()
	cause := "closed by the host"
	if errors.Is(s.cause, io.EOF) {
		cause = "the peer hung up"
	} else if s.cause != nil {
		cause = s.cause.Error()
	}
	s.tap.mu.Unlock()

	err := closeStream()
	s.awaitWrite()
	s.tap.mu.Lock()
	defer s.tap.mu.Unlock()
	if !s.ended {
		s.ended = true
		s.tap.tick()
		s.out.end()
		s.in.end()
		s.tap.emit(Record{Kind: Down, Data: []byte(cause)})
	}
	return err
}
