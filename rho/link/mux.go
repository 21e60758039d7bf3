package link

import (
	"context"
	"errors"
	"sync"
)

// maxServing bounds the goroutines that one peer can make us start.
const maxServing = 256

// A Handler turns the wire bytes of a request into those of its response. A
// [*CallError] reaches the caller as it is, and any other error as
// [CodeFail]. The context ends when the stream does.
type Handler func(ctx context.Context, request []byte) ([]byte, error)

// A Mux answers calls as a node does, on every [Conn] whose [Options] name it.
// Each call runs on its own goroutine. One that nothing handles fails with
// [CodeNotFound], and one beyond 256 at once on a link with [CodeBusy]. A
// request with the tx_id 0 is not run, and counts in [Stats.Unmatched].
//
// The zero value is ready to use, and it is safe for concurrent use.
type Mux struct {
	mu        sync.RWMutex
	routes    map[uint16]route
	responses map[uint16]bool
}

type route struct {
	responseID uint16
	handler    Handler
}

// Handle serves the requests with the given id, in place of any earlier handler.
func (m *Mux) Handle(requestID, responseID uint16, handler Handler) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.routes == nil {
		m.routes, m.responses = map[uint16]route{}, map[uint16]bool{}
	}
	m.routes[requestID] = route{responseID, handler}
	m.responses[responseID] = true
}

// lookup returns the route of an id, and whether that is the id of a response. A nil Mux knows none.
func (m *Mux) lookup(msgID uint16) (r route, isResponse bool) {
	if m == nil {
		return route{}, false
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.routes[msgID], m.responses[msgID]
}

// serve starts to answer a request, and reports whether the peer will get an answer.
func (s *session) serve(r route, frame Frame) bool {
	if s.serving.Load() >= maxServing {
		return s.refuse(frame.TxID, CodeBusy)
	}
	request := frame.clone()
	s.serving.Add(1)
	// The place is free before the peer has the answer, and so before it can call again.
	go func() { s.reply(r.answer(s.ctx, request), func() { s.serving.Add(-1) }) }()
	return true
}

func (r route) answer(ctx context.Context, request Frame) Frame {
	response, err := r.handler(ctx, request.Payload)
	answer := Frame{MsgID: r.responseID, TxID: request.TxID, Payload: response}
	failure := &CallError{Code: CodeFail}
	if err != nil {
		errors.As(err, &failure)
		answer = failure.frame(request.TxID)
	}
	if answer.MsgID == 0 || len(answer.Payload) > MaxPayload {
		return (&CallError{Code: failure.Code}).frame(request.TxID)
	}
	return answer
}

// reply fails only when the session has ended, and nobody is left to tell.
func (s *session) reply(frame Frame, taken func()) { _ = s.start(s.ctx, frame, outgoing{taken: taken}) }
