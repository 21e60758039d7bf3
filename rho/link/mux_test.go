package link_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/rho/link"
)

func TestMuxAnswersCallsAndNothingElse(t *testing.T) {
	var mux link.Mux
	mux.Handle(requestID, responseID, func(_ context.Context, request []byte) ([]byte, error) {
		switch string(request) {
		case "typed":
			return nil, fmt.Errorf("wrapped: %w", &link.CallError{Code: 3, Detail: []byte("why")})
		case "plain":
			return nil, errors.New("no")
		case "huge":
			return make([]byte, link.MaxPayload+1), nil
		}
		return append(request, '!'), nil
	})
	_, edge := connect(t, link.Options{Mux: &mux})
	for _, c := range []struct {
		msgID   uint16
		request string
		wantID  uint16
		want    string
	}{
		{requestID, "hi", responseID, "hi!"},
		{requestID, "typed", link.FailureID, "\x01\x03\x00\x00\x00why"},
		{requestID, "plain", link.FailureID, "\x01\xff\xff\xff\xff"},
		{requestID, "huge", link.FailureID, "\x01\xff\xff\xff\xff"},
		{77, "", link.FailureID, "\x01\xf9\xff\xff\xff"},
	} {
		edge.write(requestID, 0, "hi")
		edge.write(responseID, 8, "")
		edge.write(link.FailureID, 8, "")
		edge.write(c.msgID, 9, c.request)
		if got := edge.read(); !sameFrame(got, link.Frame{MsgID: c.wantID, TxID: 9, Payload: []byte(c.want)}) {
			t.Errorf("%q: got %x", c.request, got)
		}
	}
}

func TestMuxBoundsItsHandlersAndEndsThem(t *testing.T) {
	var mux link.Mux
	var running sync.WaitGroup
	mux.Handle(requestID, responseID, func(ctx context.Context, _ []byte) ([]byte, error) {
		defer running.Done()
		<-ctx.Done()
		return nil, ctx.Err()
	})
	_, edge := connect(t, link.Options{Mux: &mux})
	running.Add(256)
	for tx := range uint16(257) {
		edge.write(requestID, tx+1, "")
	}
	if got := edge.read(); !sameFrame(got, link.Frame{MsgID: link.FailureID, TxID: 257, Payload: []byte("\x01\xfa\xff\xff\xff")}) {
		t.Errorf("got %x, want BUSY", got)
	}
	_ = edge.Close()
	running.Wait()
}

func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	t.Cleanup(cancel)
	return ctx
}

func echo(_ context.Context, request []byte) ([]byte, error) { return request, nil }

func together(n int, work func(i int)) {
	var running sync.WaitGroup
	for i := range n {
		running.Add(1)
		go func() {
			defer running.Done()
			work(i)
		}()
	}
	running.Wait()
}

func TestTwoMuxesRefuseEachOtherWithoutBlocking(t *testing.T) {
	for _, want := range []link.Code{link.CodeNotFound, link.CodeBusy} {
		var mux link.Mux
		started := make(chan struct{})
		mux.Handle(requestID, responseID, func(ctx context.Context, _ []byte) ([]byte, error) {
			started <- struct{}{}
			<-ctx.Done()
			return nil, ctx.Err()
		})
		near, far := connect(t, link.Options{Mux: &mux})
		conns, id := []*link.Conn{near, link.NewConn(far.Conn, link.Options{Mux: &mux})}, uint16(77)
		if want == link.CodeBusy {
			id = requestID
			for i := range 2 * 256 {
				startCall(t.Context(), conns[i%2])
				<-started
			}
		}
		ctx := patient(t)
		together(2000, func(i int) {
			var failure *link.CallError
			if _, err := conns[i%2].Call(ctx, id, id+1, nil); (!errors.As(err, &failure) || failure.Code != want) && !t.Failed() {
				t.Errorf("got %v, want %v", err, want)
			}
		})
	}
}

func TestRefusalsThatNobodyReadsAreBoundedAndCounted(t *testing.T) {
	conn, edge := connect(t, link.Options{Mux: new(link.Mux)})
	const calls = 70_000
	var flood []byte
	for range calls {
		flood, _ = link.AppendFrame(flood, link.Frame{MsgID: 77, TxID: 1})
	}
	_ = edge.SetDeadline(time.Now().Add(20 * time.Second))
	if _, err := edge.Write(flood); err != nil {
		t.Fatal(err)
	}
	edge.write(5, 0, "")
	// One refusal may be in the stream's Write by now, beside those that wait.
	if held := calls - conn.Stats().Unmatched; held != 1<<16 && held != 1<<16+1 {
		t.Errorf("%d refusals are held", held)
	}
}

func TestMuxCountsWhatItMustNotAnswer(t *testing.T) {
	type frame struct{ msgID, txID uint16 }
	for name, c := range map[string]struct {
		handled uint16
		frames  func(late uint16) []frame
		want    uint64
	}{
		"a late response":             {9, func(tx uint16) []frame { return []frame{{responseID, tx}} }, 1},
		"a repeated one":              {9, func(tx uint16) []frame { return []frame{{responseID, tx}, {responseID, tx}} }, 2},
		"one to an earlier run":       {9, func(tx uint16) []frame { return []frame{{responseID, tx%0xFFFF + 1}} }, 1},
		"a sealed one":                {9, func(tx uint16) []frame { return []frame{{responseID | link.SealedFlag, tx}} }, 1},
		"one whose id is a request's": {responseID, func(tx uint16) []frame { return []frame{{responseID, tx}} }, 1},
		"a request with tx_id 0":      {9, func(uint16) []frame { return []frame{{9, 0}} }, 1},
		"an event":                    {9, func(uint16) []frame { return []frame{{5, 0}} }, 0},
	} {
		t.Run(name, func(t *testing.T) {
			var mux link.Mux
			mux.Handle(c.handled, 10, echo)
			conn, node := connect(t, link.Options{Mux: &mux})
			_ = node.SetDeadline(time.Now().Add(20 * time.Second))
			ctx, cancel := context.WithCancel(t.Context())
			call := startCall(ctx, conn)
			late := node.read().TxID
			cancel()
			<-call
			for _, f := range c.frames(late) {
				node.write(f.msgID, f.txID, "")
			}
			node.write(c.handled, late%0xFFFF+1, "next")
			if got := node.read(); string(got.Payload) != "next" || conn.Stats().Unmatched != c.want {
				t.Errorf("got %x and %+v", got, conn.Stats())
			}
		})
	}
}

func TestMuxNeverRefusesExactly256Callers(t *testing.T) {
	var mux link.Mux
	mux.Handle(requestID, responseID, echo)
	near, far := net.Pipe()
	conn, node := link.NewConn(near, link.Options{}), link.NewConn(far, link.Options{Mux: &mux})
	defer conn.Close()
	defer node.Close()
	ctx := patient(t)
	together(256, func(int) {
		for i := 0; i < 100 && !t.Failed(); i++ {
			if _, err := conn.Call(ctx, requestID, responseID, nil); err != nil {
				t.Error(err)
			}
		}
	})
}
