package link

import (
	"fmt"
	"sync/atomic"
)

// A State says whether a link can carry frames.
type State int

// The states of a link.
const (
	Down   State = iota // waiting to redial; calls fail at once
	Up                  // the stream is open
	Closed              // ended for good
)

func (s State) String() string {
	switch s {
	case Down:
		return "down"
	case Up:
		return "up"
	case Closed:
		return "closed"
	default:
		return fmt.Sprintf("State(%d)", int(s))
	}
}

// State returns the link's present state.
func (c *Conn) State() State {
	if c.Err() != nil {
		return Closed
	}
	if _, err := c.liveSession(); err != nil {
		return Down
	}
	return Up
}

func (c *Conn) report(state State, cause error) {
	if c.options.OnState != nil {
		c.options.OnState(state, cause)
	}
}

// Stats counts frames over the life of a [Conn].
type Stats struct {
	Sent      uint64 // handed to the stream
	Received  uint64 // good ones
	Dropped   uint64 // damaged ones, and noise
	Unmatched uint64 // answers that no call waited for, and requests that got no answer
	Missed    uint64 // discarded from the backlog of a slow subscriber
}

type counters struct {
	sent, received, dropped, unmatched, missed, newer, layoutErrors atomic.Uint64
}

// Stats returns the counts so far.
func (c *Conn) Stats() Stats {
	return Stats{
		Sent:      c.counters.sent.Load(),
		Received:  c.counters.received.Load(),
		Dropped:   c.counters.dropped.Load(),
		Unmatched: c.counters.unmatched.Load(),
		Missed:    c.counters.missed.Load(),
	}
}
