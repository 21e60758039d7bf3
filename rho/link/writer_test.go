package link_test

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/rho/link"
)

// overdue is a context whose deadline has passed, and whose timer has yet to fire.
type overdue struct{ context.Context }

func (overdue) Deadline() (time.Time, bool) { return time.Now().Add(-time.Millisecond), true }

func TestAFramePastItsDeadlineIsNeverSent(t *testing.T) {
	conn, node := connect(t, link.Options{})
	first := make(chan uint16)
	go func() {
		frame, _ := node.frames.Next()
		go func() { _, _ = io.Copy(io.Discard, node) }()
		first <- frame.MsgID
	}()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	call := startCall(overdue{ctx}, conn)
	if err := conn.Send(overdue{ctx}, 5, nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("Send gave %v", err)
	}
	<-call
	_ = conn.Send(t.Context(), 6, nil)
	if got := <-first; got != 6 {
		t.Errorf("got a frame with the id %#x", got)
	}
}

// pipeEnd writes to a pipe of the operating system, and reads nothing.
type pipeEnd struct {
	*os.File
	silence net.Conn
}

func (p pipeEnd) Read(data []byte) (int, error) { return p.silence.Read(data) }
func (p pipeEnd) Close() error                  { return errors.Join(p.silence.Close(), p.File.Close()) }

func TestAFrameIsWrittenWholeOrNotAtAll(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("pipes have no deadlines")
	}
	for name, full := range map[string]bool{"no room": true, "some room": false} {
		t.Run(name, func(t *testing.T) {
			far, near, err := os.Pipe()
			if err != nil {
				t.Fatal(err)
			}
			defer far.Close()
			for full && err == nil {
				_ = near.SetWriteDeadline(time.Now().Add(50 * time.Millisecond))
				var n int
				if n, err = near.Write(make([]byte, 1<<20)); n > 0 && errors.Is(err, os.ErrDeadlineExceeded) {
					err = nil
				}
			}
			_ = near.SetWriteDeadline(time.Time{})
			silence, _ := net.Pipe()
			conn := link.NewConn(pipeEnd{near, silence}, link.Options{})

			ctx, cancel := context.WithCancel(t.Context())
			go func() {
				for conn.Stats().Sent == 0 {
					time.Sleep(time.Millisecond)
				}
				if !full {
					_, _ = far.Read(make([]byte, 1))
				}
				cancel()
			}()
			if _, err := conn.Call(ctx, requestID, responseID, make([]byte, link.MaxPayload)); !errors.Is(err, context.Canceled) {
				t.Fatal(err)
			}
			go func() {
				_ = conn.Send(t.Context(), 6, nil)
				_ = conn.Close()
			}()
			// Room is made only once the writer has given the first frame up.
			for ctx := patient(t); full && conn.Stats().Sent < 2 && ctx.Err() == nil; {
				time.Sleep(time.Millisecond)
			}
			node := peer{t: t, frames: link.NewReader(far)}
			if !full && node.read().MsgID != requestID {
				t.Error("the frame that was begun is missing")
			}
			if got := node.read().MsgID; got != 6 {
				t.Errorf("got a frame with the id %#x", got)
			}
		})
	}
}

// queueing tells how it was closed.
type queueing struct {
	io.ReadWriteCloser
	closed string
}

func (q *queueing) CloseDiscardingOutput(drain bool) error {
	q.closed = map[bool]string{false: "discard", true: "drain, discard"}[drain]
	return q.Close()
}

func TestCloseDiscardsOutputOnlyIfSomeIsAbandoned(t *testing.T) {
	// Each step is a Send, an answered call, or an unanswered one.
	for steps, want := range map[string]string{
		"": "", "s": "", "a": "", "ua": "", "uas": "",
		"u": "discard", "sau": "discard", "su": "drain, discard", "us": "drain, discard", "suu": "drain, discard",
	} {
		near, far := net.Pipe()
		stream, node := &queueing{ReadWriteCloser: near}, peer{t, far, link.NewReader(far)}
		conn := link.NewConn(stream, link.Options{})
		for _, step := range steps {
			if step == 's' {
				together(2, func(i int) {
					if i == 0 {
						_ = conn.Send(t.Context(), 5, nil)
					} else {
						_, _ = node.frames.Next()
					}
				})
				continue
			}
			call := startCall(t.Context(), conn)
			if tx := node.read().TxID; step == 'a' {
				node.write(responseID, tx, "")
				<-call
			}
		}
		if _ = conn.Close(); stream.closed != want {
			t.Errorf("%q: got %q, want %q", steps, stream.closed, want)
		}
	}
}
