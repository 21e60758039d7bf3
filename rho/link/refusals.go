package link

import "sync"

// A refusalQueue holds the failures of calls that no handler runs for. The
// reader must not wait to write them: the peer's may be waiting for it in turn.
type refusalQueue struct {
	mu sync.Mutex
	// waiting includes the one being sent, so a goroutine runs while it has any.
	waiting []refusal
}

type refusal struct {
	txID uint16
	code Code
}

// refuse fails a call without waiting. It reports false once the peer has left
// more refusals unread than it can have calls under way.
func (s *session) refuse(txID uint16, code Code) bool {
	q := &s.refusals
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) > txIDCount {
		return false
	}
	q.waiting = append(q.waiting, refusal{txID, code})
	if len(q.waiting) == 1 {
		go s.sendRefusals(q.waiting[0])
	}
	return true
}

func (s *session) sendRefusals(next refusal) {
	for more := true; more; next, more = s.refusals.advance() {
		s.reply((&CallError{Code: next.code}).frame(next.txID), nil)
	}
}

func (q *refusalQueue) advance() (next refusal, more bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.waiting = q.waiting[1:]; len(q.waiting) == 0 {
		q.waiting = nil
		return refusal{}, false
	}
	return q.waiting[0], true
}
