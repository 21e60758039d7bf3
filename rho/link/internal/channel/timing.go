package channel

import (
	"math"
	"time"
)

// Time counts from any fixed moment.
type Time = time.Duration

// Never is a time that does not come.
const Never = Time(math.MaxInt64)

const (
	firstWait    = 250 * time.Millisecond
	shortestWait = 20 * time.Millisecond
	longestWait  = 500 * time.Millisecond
	// Silence is how long a transfer lasts with nothing heard of it.
	Silence = 10 * time.Second
)

// A clock is the time of one search for a frame to send. It notes when to search again.
type clock struct{ now, wake Time }

func (c *clock) due(at Time) bool {
	if at > c.now {
		c.wake = min(c.wake, at)
	}
	return at <= c.now
}

// roundTrip estimates how long a reply takes, as TCP does, and allows for an exchange of unusual length.
type roundTrip struct {
	smooth, deviation Time
	measured          bool
	usualBytes        int
	// perByte is at least the line's time for a byte, since no exchange was quicker.
	perByte Time
	// backedOff lasts until the next measure. Without it, a line that has slowed would never give one.
	backedOff Time
}

func (r *roundTrip) measure(took Time, bytes int) {
	r.backedOff = 0
	if !r.measured {
		*r = roundTrip{smooth: took, deviation: took / 2, measured: true, usualBytes: bytes, perByte: took / Time(bytes)}
		return
	}
	r.deviation += ((r.smooth - took).Abs() - r.deviation) / 4
	r.smooth += (took - r.smooth) / 8
	r.usualBytes += (bytes - r.usualBytes) / 8
	r.perByte = min(r.perByte, took/Time(bytes))
}

// wait returns how long to give an exchange of so many bytes, which has been tried so often before.
func (r *roundTrip) wait(bytes, tries int) Time {
	first := firstWait
	if r.measured {
		first = max(r.smooth+max(4*r.deviation, r.smooth/4)+r.perByte*Time(max(bytes-r.usualBytes, 0)), shortestWait)
	}
	wait, longest := max(first, r.backedOff), max(2*first, longestWait)
	for ; tries > 0 && wait < longest; tries-- {
		wait += wait / 2
	}
	return min(wait, longest)
}

// A retry times something that is sent until it has a reply. The zero value is due at once.
type retry struct {
	sentAt Time
	tries  int
}

// dueAt follows the latest measure, which may be newer than the last try.
func (r retry) dueAt(trip *roundTrip, bytes int) Time {
	if r.tries == 0 {
		return 0
	}
	return r.sentAt + trip.wait(bytes, r.tries-1)
}

// again reports whether it is time for another try, and counts it.
func (r *retry) again(c *clock, trip *roundTrip, bytes int) bool {
	if !c.due(r.dueAt(trip, bytes)) {
		return false
	}
	r.sentAt = c.now
	r.tries++
	return true
}
