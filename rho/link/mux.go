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
// [CodeNotFound], and one beyond 256 at once on a link with [CodeBusy].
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

// serve answers a frame that has a tx_id, unless that is itself an answer.
func (m *Mux) serve(s *session, frame Frame) bool {
	m.mu.RLock()
	route, isResponse := m.routes[frame.MsgID], m.responses[frame.MsgID]
	m.mu.RUnlock()
	switch {
	case frame.MsgID == FailureID, route.handler == nil && isResponse:
		return false
	case route.handler == nil:
		s.reply((&CallError{Code: CodeNotFound}).frame(frame.TxID))
	case s.serving.Load() >= maxServing:
		s.reply((&CallError{Code: CodeBusy}).frame(frame.TxID))
	default:
		request := frame.clone()
		s.serving.Add(1)
		go func() {
			defer s.serving.Add(-1)
			s.reply(route.answer(s.ctx, request))
		}()
	}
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
func (s *session) reply(frame Frame) { _ = s.start(s.ctx, frame, nil) }
