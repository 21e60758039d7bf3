package link_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/internal/plainframe"
	"github.com/rules-rho/rules_rho/rho/link"
)

const requestID, responseID = 0x1000, 0x1001

// A peer is the far end of a link, worked by hand.
type peer struct {
	t *testing.T
	net.Conn
	frames *link.Reader
}

func connect(t *testing.T, options link.Options) (*link.Conn, peer) {
	near, far := net.Pipe()
	conn := link.NewConn(near, options)
	t.Cleanup(func() {
		_ = conn.Close()
		<-conn.Done()
	})
	return conn, peer{t, far, link.NewReader(far)}
}

func (p peer) read() link.Frame {
	p.t.Helper()
	frame, err := p.frames.Next()
	if err != nil {
		p.t.Fatal(err)
	}
	return frame
}

// write returns once the link has dealt with the frame, which is when it
// comes back for more.
func (p peer) write(msgID, txID uint16, payload string) {
	p.t.Helper()
	for _, data := range [][]byte{plainframe.Frame(msgID, txID, []byte(payload)), {0}} {
		if _, err := p.Write(data); err != nil {
			p.t.Fatal(err)
		}
	}
}

type result struct {
	response string
	err      error
}

func startCall(ctx context.Context, conn *link.Conn) <-chan result {
	results := make(chan result, 1)
	go func() {
		response, err := conn.Call(ctx, requestID, responseID, []byte("ask"))
		results <- result{string(response), err}
	}()
	return results
}

func httpStatus(err error) int {
	var coded interface{ HTTPStatus() int }
	if !errors.As(err, &coded) {
		return 0
	}
	return coded.HTTPStatus()
}

func TestSendLeadsWithAZero(t *testing.T) {
	conn, node := connect(t, link.Options{})
	go func() {
		if err := conn.Send(t.Context(), 5, []byte("hi")); err != nil {
			t.Error(err)
		}
		_ = conn.Close()
	}()
	got, _ := io.ReadAll(node)
	if want := append([]byte{0}, plainframe.Frame(5, 0, []byte("hi"))...); !bytes.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}

func TestAnAnswerMatchesByBothIDs(t *testing.T) {
	conn, node := connect(t, link.Options{})
	call := startCall(t.Context(), conn)
	tx := node.read().TxID
	node.write(responseID, tx%0xFFFF+1, "another call's")
	node.write(responseID+2, tx, "another rpc's")
	node.write(responseID, 0, "unsolicited")
	node.write(responseID, tx, "right")
	node.write(responseID, tx, "repeated")
	if got := <-call; got != (result{response: "right"}) {
		t.Errorf("got %v", got)
	}
	if got, want := conn.Stats(), (link.Stats{Sent: 1, Received: 5, Unmatched: 3}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestFailedCalls(t *testing.T) {
	conn, node := connect(t, link.Options{})
	for payload, want := range map[string]string{
		"\x01\xf9\xff\xff\xff":       `501 "" the call failed with NOT_FOUND`,
		"\x01\xfa\xff\xff\xff":       `503 "" the call failed with BUSY`,
		"\x01\x03\x00\x00\x00\x01ab": `500 "\x01ab" the call failed with code 3`,
		"\x01\x03":                   `500 "" the call failed with PROTOCOL`,
		"\x02\x03\x00\x00\x00":       `500 "" the call failed with PROTOCOL`,
	} {
		call := startCall(t.Context(), conn)
		node.write(link.FailureID, node.read().TxID, payload)
		err := (<-call).err
		var failure interface{ FailureDetail() []byte }
		if !errors.As(err, &failure) {
			t.Fatalf("%q: %v", payload, err)
		}
		if got := fmt.Sprintf("%d %q %v", httpStatus(err), failure.FailureDetail(), err); got != want {
			t.Errorf("%q: got %s, want %s", payload, got, want)
		}
	}
}

func TestADeadlineEndsACallOnAStalledStream(t *testing.T) {
	conn, node := connect(t, link.Options{})
	// The first call is stuck in Write, and the second behind it.
	for range 2 {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		if got := <-startCall(ctx, conn); !errors.Is(got.err, context.DeadlineExceeded) {
			t.Errorf("got %v", got)
		}
		cancel()
	}
	late := node.read().TxID
	call := startCall(t.Context(), conn)
	tx := node.read().TxID
	node.write(responseID, late, "late")
	node.write(responseID, tx, "right")
	if got := <-call; got != (result{response: "right"}) {
		t.Errorf("got %v", got)
	}
}

func TestTheEndOfALinkEndsCallsAndSubscriptions(t *testing.T) {
	for _, want := range []error{link.ErrClosed, link.ErrDown} {
		conn, node := connect(t, link.Options{})
		subscription, call := conn.Subscribe(5, 1), startCall(t.Context(), conn)
		node.read()
		if errors.Is(want, link.ErrClosed) {
			_ = conn.Close()
		} else {
			_ = node.Close()
		}
		<-conn.Done()
		for _, err := range []error{(<-call).err, conn.Send(t.Context(), 5, nil), conn.Err()} {
			if !errors.Is(err, want) || httpStatus(err) != 502 {
				t.Errorf("got %v, want %v", err, want)
			}
		}
		for _, s := range []*link.Subscription{subscription, conn.Subscribe(5, 1)} {
			if _, open := <-s.Frames(); open {
				t.Error("a subscription is still open")
			}
			s.Close()
		}
		if state := conn.State(); state != link.Closed {
			t.Errorf("the link is %v", state)
		}
	}
}

func TestASlowSubscriberMissesTheOldest(t *testing.T) {
	conn, node := connect(t, link.Options{})
	slow, roomy, closed := conn.Subscribe(5, 2), conn.Subscribe(5, 9), conn.Subscribe(5, 9)
	closed.Close()
	for _, payload := range []string{"a", "b", "c", "d", "e"} {
		node.write(5, 0, payload)
		node.write(6, 0, "x")
	}
	_ = conn.Close()
	for s, want := range map[*link.Subscription]string{slow: "de3", roomy: "abcde0", closed: "0"} {
		var got []byte
		for frame := range s.Frames() {
			got = append(got, frame.Payload...)
		}
		if got = fmt.Append(got, s.Missed()); string(got) != want {
			t.Errorf("received and missed %s, want %s", got, want)
		}
	}
	if missed := conn.Stats().Missed; missed != 3 {
		t.Errorf("the link counts %d missed", missed)
	}
}

func TestHooksSeeEverything(t *testing.T) {
	var raw, events []byte
	conn, node := connect(t, link.Options{
		OnState: func(state link.State, cause error) { events = fmt.Appendf(events, "%v: %v\n", state, cause) },
		OnBytes: func(data []byte) { raw = append(raw, data...) },
		OnFrame: func(f link.Frame) { events = fmt.Appendf(events, "%x %v\n", f.MsgID, f.Sealed()) },
		OnDrop:  func(drop *link.DropError) { events = fmt.Appendf(events, "%v\n", drop) },
	})
	stream := append([]byte("boot\x00"), plainframe.Frame(0x8001, 0, nil)...)
	_, _ = node.Write(stream)
	_ = node.Close()
	<-conn.Done()
	const want = "up: <nil>\ndropped 4 bytes at offset 0: bad COBS encoding\n8001 true\nclosed: the link is down: EOF\n"
	if string(events) != want || !bytes.Equal(raw, stream) || conn.Stats().Dropped != 1 {
		t.Errorf("got %x, %+v and\n%s", raw, conn.Stats(), events)
	}
}
