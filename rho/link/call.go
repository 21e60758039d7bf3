package link

import (
	"context"
	"math/rand/v2"
	"sync"

	"github.com/rules-rho/rules_rho/rho/internal/shape"
)

// Call sends a request, and returns the payload of its response. The error is
// a [*CallError] if the node reports a failure, wraps [ErrDown] or [ErrClosed]
// if the link is lost, and is ctx's own if that ends first.
//
// A plain link sends it once, and a damaged frame is never answered. A channel
// repeats it until it has the answer, and the node runs it at most once; if the
// node restarts meanwhile, the error is [ErrRestarted]. Either way, give ctx a
// deadline. A request that is still waiting for its turn when ctx ends is never sent.
func (c *Conn) Call(ctx context.Context, requestID, responseID uint16, request []byte) ([]byte, error) {
	return c.run(ctx, errand{use: shape.Call, msgID: requestID, responseID: responseID, payload: request})
}

// callPlain makes a call in format 1. It fails with errToChannel if a channel's node is greeted first.
func (c *Conn) callPlain(ctx context.Context, s *session, e errand) ([]byte, error) {
	answers := make(chan Frame, 1)
	txID, ok := c.calls.begin(pendingCall{e.responseID, answers})
	if !ok {
		return nil, &CallError{Code: CodeBusy}
	}
	defer c.calls.end(txID)

	if err := s.start(ctx, Frame{MsgID: e.msgID, TxID: txID, Payload: e.payload}, outgoing{callID: txID}); err != nil {
		return nil, err
	}
	for {
		greeted, changed := c.driver.watchGreeting()
		// An answer that came before the greeting still counts.
		if greeted && len(answers) == 0 {
			return nil, errToChannel
		}
		select {
		case <-changed:
			continue
		case answer := <-answers:
			answers <- answer
		case <-ctx.Done():
		case <-s.ctx.Done():
		}
		answer, err := await(ctx, s, answers)
		if err != nil {
			return nil, err
		}
		s.output.answered(txID)
		return outcomeOf(answer)
	}
}

const txIDCount = 0xFFFF

type pendingCall struct {
	responseID uint16
	answers    chan<- Frame
}

// A callTable hands out the tx_id that has been idle longest, so that a late
// answer finds no caller. The first is random, so that neither does an answer
// to an earlier run of the program.
type callTable struct {
	mu      sync.Mutex
	pending map[uint16]pendingCall
	idle    []uint16 // a ring, of which txIDCount-len(pending) are in use
	oldest  int
	// overdue has the response id of each call that ended unanswered, until its tx_id is used again.
	overdue map[uint16]uint16
	// responseIDs has every id that a call has waited for.
	responseIDs map[uint16]bool
}

func (t *callTable) begin(call pendingCall) (txID uint16, ok bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.idle == nil {
		t.pending = map[uint16]pendingCall{}
		t.overdue, t.responseIDs = map[uint16]uint16{}, map[uint16]bool{}
		t.idle = make([]uint16, txIDCount)
		for i := range t.idle {
			t.idle[i] = uint16(i + 1)
		}
		t.oldest = rand.IntN(txIDCount)
	}
	if len(t.pending) == txIDCount {
		return 0, false
	}
	txID = t.idle[t.oldest]
	t.oldest = (t.oldest + 1) % txIDCount
	t.pending[txID] = call
	t.responseIDs[call.responseID] = true
	delete(t.overdue, txID)
	return txID, true
}

func (t *callTable) end(txID uint16) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.idle[(t.oldest+txIDCount-len(t.pending))%txIDCount] = txID
	if call := t.pending[txID]; call.answers != nil {
		t.overdue[txID] = call.responseID
	}
	delete(t.pending, txID)
}

// Take and Free lend a tx_id to a share, which matches the answer itself.
func (t *callTable) Take() (txID uint16, ok bool) { return t.begin(pendingCall{}) }
func (t *callTable) Free(txID uint16)             { t.end(txID) }

// A match is what a frame with a tx_id is to our own calls.
type match int

const (
	noMatch       match = iota
	firstAnswer         // to a waiting call, which now has it
	lateAnswer          // to a call that has ended
	strayResponse       // it has the id of a response, but answers no call
)

// answer gives a frame to the call that waits for it, if one does.
func (t *callTable) answer(frame Frame) match {
	t.mu.Lock()
	defer t.mu.Unlock()
	call := t.pending[frame.TxID]
	switch {
	case call.answers != nil && (frame.MsgID == call.responseID || frame.MsgID == FailureID):
		call.answers <- frame.clone()
		t.pending[frame.TxID] = pendingCall{}
		return firstAnswer
	case t.overdue[frame.TxID] == frame.MsgID:
		delete(t.overdue, frame.TxID)
		return lateAnswer
	case t.responseIDs[frame.MsgID], t.responseIDs[frame.MsgID&^SealedFlag]:
		return strayResponse
	}
	return noMatch
}
