package history

import (
	"math"
	"strings"
)

// A topic is all the frames of one name. A snapshot reads only its first three fields, which never change.
type topic struct {
	index       uint32
	name, lower string

	// latest outlives its chunk, and was frame number n.
	latest record
	n      uint64
	count  uint64
	first  int64

	// The rate is measured over windows of a second or more. The present one began at windowFrom, with windowCount frames so far.
	rate        float32
	measured    bool
	windowFrom  int64
	windowCount uint64

	// interval and jitter are the smoothed time between frames, and its deviation.
	interval, jitter float64
	// losses and breaks are the meter's as of the latest frame.
	losses, breaks uint64
}

// keep adds a frame to the store and to its topic.
func (h *History) keep(f *Frame) {
	t := h.byName[f.Name]
	if t == nil {
		t = &topic{index: uint32(len(h.topics)), name: f.Name, lower: strings.ToLower(f.Name), first: f.T, windowFrom: f.T}
		h.topics, h.byName[f.Name] = append(h.topics, t), t
	} else {
		f.afterGap = t.arrive(f.T, &h.meter)
	}
	t.count, t.losses, t.breaks = t.count+1, h.meter.losses(), h.meter.breaks
	f.topic, f.Count, f.Rate = t.index, t.count, t.rate
	t.latest, t.n = pack(t.latest[:0], f), h.store.next
	h.store.add(t.latest)
}

// arrive measures a frame that is not the first, and reports whether some seem to be missing before it.
func (t *topic) arrive(now int64, m *meter) (afterGap bool) {
	// Frames reach the host in bursts, so a wait shorter than this says nothing of the node.
	const hostDelay = 100_000
	const learning, smoothing = 4, 16
	waited := float64(now - t.latest.time())
	if t.breaks != m.breaks {
		t.windowFrom, t.windowCount = now, 0
		return true
	}

	t.windowCount++
	if elapsed := now - t.windowFrom; elapsed >= second || !t.measured && elapsed >= second/10 {
		t.rate = float32(float64(t.windowCount) * float64(second) / float64(elapsed))
		if elapsed >= second {
			t.measured, t.windowFrom, t.windowCount = true, now, 0
		}
	}

	longest := 3*t.interval + 4*t.jitter + hostDelay
	if t.count > learning {
		afterGap = waited > longest || t.losses != m.losses() && waited > 1.5*t.interval
		// One long silence must not hide the next, and yet a slower rate is soon learnt.
		waited = min(waited, longest)
	}
	weight := float64(min(t.count, smoothing))
	t.interval += (waited - t.interval) / weight
	t.jitter += (math.Abs(waited-t.interval) - t.jitter) / weight
	return afterGap
}
