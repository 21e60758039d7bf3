package link_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"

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
