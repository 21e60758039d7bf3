package link

import (
	"slices"
	"sync"
	"sync/atomic"
)

// A Subscription receives the frames of one id, across redials.
type Subscription struct {
	table  *subscriptionTable
	msgID  uint16
	frames chan Frame
	missed atomic.Uint64
}

// Subscribe starts to collect the frames with the given id. Up to backlog of
// them, and at least one, wait for the subscriber. Beyond that the oldest is
// discarded, so a slow subscriber holds nothing up.
func (c *Conn) Subscribe(msgID uint16, backlog int) *Subscription {
	s := &Subscription{table: &c.subscriptions, msgID: msgID, frames: make(chan Frame, max(backlog, 1))}
	c.subscriptions.add(s)
	return s
}

// Frames returns the channel of frames, whose payloads the receiver owns. It
// is closed when the subscription or the link is.
func (s *Subscription) Frames() <-chan Frame { return s.frames }

// Missed returns how many frames were discarded because the backlog was full.
func (s *Subscription) Missed() uint64 { return s.missed.Load() }

// Close ends the subscription. Closing it again does nothing.
func (s *Subscription) Close() { s.table.remove(s) }

type subscriptionTable struct {
	mu     sync.Mutex
	byID   map[uint16][]*Subscription
	closed bool
}

func (t *subscriptionTable) add(s *Subscription) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		close(s.frames)
		return
	}
	if t.byID == nil {
		t.byID = map[uint16][]*Subscription{}
	}
	t.byID[s.msgID] = append(t.byID[s.msgID], s)
}

func (t *subscriptionTable) remove(s *Subscription) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := slices.Index(t.byID[s.msgID], s); i >= 0 {
		t.byID[s.msgID] = slices.Delete(t.byID[s.msgID], i, i+1)
		close(s.frames)
	}
}

func (t *subscriptionTable) closeAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, subscriptions := range t.byID {
		for _, s := range subscriptions {
			close(s.frames)
		}
	}
	t.byID, t.closed = nil, true
}

func (t *subscriptionTable) deliver(frame Frame, counters *counters) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.byID[frame.MsgID] {
		if len(s.frames) == cap(s.frames) {
			select {
			case <-s.frames:
				s.missed.Add(1)
				counters.missed.Add(1)
			default:
			}
		}
		// Nothing else sends, so there is room.
		s.frames <- frame.clone()
	}
}
