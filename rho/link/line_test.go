package link_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/rho/link"
)

// A line joins a host to whichever board is plugged in, and can lose frames.
type line struct {
	t    *testing.T
	host *link.Conn

	mu      sync.Mutex
	toHost  chan []byte
	toBoard chan []byte
	board   *link.Conn
	// lose is asked of each frame.
	lose func(fromHost bool, f link.Frame) bool
	// echo gives each end its own frames back.
	echo bool
	// formats has that of each frame that the host has sent.
	formats []int
}

func newLine(t *testing.T, options link.Options) *line {
	l := &line{t: t}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.host, l.toHost = l.attach(options, true)
	return l
}

// plug replaces the board, as a reset or a new firmware does.
func (l *line) plug(options link.Options) *link.Conn {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.board != nil {
		_ = l.board.Close()
	}
	l.board, l.toBoard = l.attach(options, false)
	return l.board
}

func (l *line) plugNode(mux *link.Mux) *link.Conn {
	return l.plug(link.Options{Mux: mux, Node: &link.NodeOptions{Build: "test 1.0"}})
}

func (l *line) attach(options link.Options, isHost bool) (*link.Conn, chan []byte) {
	near, far := net.Pipe()
	conn, inbox := link.NewConn(near, options), make(chan []byte, 4096)
	l.t.Cleanup(func() {
		_ = conn.Close()
		<-conn.Done()
	})
	go func() {
		for {
			select {
			case data := <-inbox:
				_, _ = far.Write(data)
			case <-conn.Done():
				return
			}
		}
	}()
	go func() {
		buffer := make([]byte, link.MaxFrame2Size(link.MaxPayload))
		frames := bytes.NewBuffer(nil)
		reader := link.NewReader(frames)
		for {
			n, err := far.Read(buffer)
			if err != nil {
				return
			}
			frames.Write(buffer[:n])
			frame, _ := reader.Next()
			l.carry(conn, isHost, frame, reader.Format(), bytes.Clone(buffer[:n]))
		}
	}()
	return conn, inbox
}

func (l *line) carry(from *link.Conn, fromHost bool, frame link.Frame, format int, data []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	to, back := l.toHost, l.toBoard
	if fromHost {
		to, back, l.formats = back, to, append(l.formats, format)
	}
	if l.echo {
		back <- data
	}
	if to != nil && (fromHost || from == l.board) && (l.lose == nil || !l.lose(fromHost, frame)) {
		select {
		case to <- data:
		default:
		}
	}
}

func (l *line) setLoss(lose func(fromHost bool, f link.Frame) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lose = lose
}

func (l *line) hostFormats() []int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.formats)
}

func (l *line) greet() {
	l.t.Helper()
	if peer, err := l.host.Greet(patiently(l.t)); err != nil || peer.FrameFormat != 2 {
		l.t.Fatalf("greeting: %v, %v", peer, err)
	}
}

func (l *line) wantAnswer(request, want string) {
	l.t.Helper()
	if got, err := l.host.Call(patiently(l.t), requestID, responseID, []byte(request)); err != nil || string(got) != want {
		l.t.Fatalf("%q got %q, %v; want %q", request, got, err, want)
	}
}

// patiently bounds what should succeed, so that a failure does not hang.
func patiently(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for ctx := patiently(t); !holds(); time.Sleep(time.Millisecond) {
		if ctx.Err() != nil {
			t.Fatalf("never happened: %s", what)
		}
	}
}

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
}

// runs counts how often a handler has had each request.
type runs struct {
	mu    sync.Mutex
	count map[string]int
}

func (r *runs) of(request string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.count[request]
}

// echoMux answers with the request, and a name. A request that begins with "slow" waits for release.
func echoMux(name string, release <-chan struct{}) (*link.Mux, *runs) {
	mux, ran := &link.Mux{}, &runs{count: map[string]int{}}
	mux.Handle(requestID, responseID, func(ctx context.Context, request []byte) ([]byte, error) {
		ran.mu.Lock()
		ran.count[string(request)]++
		ran.mu.Unlock()
		if bytes.HasPrefix(request, []byte("slow")) {
			select {
			case <-release:
			case <-ctx.Done():
				return nil, io.ErrClosedPipe
			}
		}
		return append(request, name...), nil
	})
	return mux, ran
}
