package link

import (
	"io"
	"sync"
)

// A queueingStream goes on sending what it was given after Close, as a serial
// port does, unless it is closed in this way. With drain, it first sends for
// as long as the peer keeps reading.
type queueingStream interface {
	CloseDiscardingOutput(drain bool) error
}

// An outputLedger knows what a stream may still hold. A stream keeps its order,
// so the answer to a request shows that every frame up to that one has left.
type outputLedger struct {
	mu sync.Mutex
	// sending is set while a frame that expects no answer is being written.
	sending bool
	// lastCall is the tx_id of the latest request, until that is answered.
	lastCall uint16
	// Whether a frame that expects no answer was written before that request, and after it.
	oneWayBefore, oneWayAfter bool
}

func (l *outputLedger) begin(callID uint16) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if callID == 0 {
		l.sending, l.oneWayAfter = true, true
		return
	}
	l.lastCall, l.oneWayBefore, l.oneWayAfter = callID, l.oneWayBefore || l.oneWayAfter, false
}

func (l *outputLedger) end() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sending = false
}

func (l *outputLedger) answered(callID uint16) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if callID == l.lastCall {
		l.lastCall, l.oneWayBefore = 0, false
	}
}

// close closes the stream so that a request whose caller has gone stays
// unsent, while what Send has reported as written still arrives.
func (l *outputLedger) close(stream io.Closer) error {
	l.mu.Lock()
	abandoned, oneWay := l.sending || l.lastCall != 0, l.oneWayBefore || l.oneWayAfter
	l.mu.Unlock()
	if queue, ok := stream.(queueingStream); ok && abandoned {
		return queue.CloseDiscardingOutput(oneWay)
	}
	return stream.Close()
}
