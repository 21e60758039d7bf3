package simulation

import (
	"time"
)

// A scene is a case that is too rare, or too slow, for a storm to meet.
type scene struct {
	name string
	play func(r *rig)
}

var scenes = []scene{
	{"slow calls never keep a quick one waiting", func(r *rig) {
		for range 20 {
			r.calls.begin(work{takes: 10 * time.Second})
		}
		r.require(r.quickCall() < 500*ms, keptWaiting, "behind slow calls")
	}},
	{"counts and tickets go round", func(r *rig) {
		for range 8300 {
			ended := false
			r.calls.begin(work{takes: ms, then: func(error) { ended = true }})
			r.require(r.runUntil(time.Second, func() bool { return ended }), hung, "one of many")
		}
	}},
	{"the host's calls go unheard for longer than a count reaches", func(r *rig) {
		r.inTheDark(r.toNode, func() {
			for range 5000 {
				r.calls.begin(work{patience: ms})
				r.runFor(5 * ms)
			}
		})
		r.quickCall()
	}},
	{"the node's calls go unheard for longer than a count reaches", func(r *rig) {
		r.inTheDark(r.toEdge, func() {
			for range 5000 {
				r.asks.begin(ms, func() {})
				r.runFor(5 * ms)
			}
		})
		r.runFor(3 * time.Second)
		r.asks.begin(time.Minute, func() {})
	}},
	{"a transfer on a cut line fails at both ends", func(r *rig) {
		for _, isDownload := range []bool{false, true} {
			r.calm = false
			r.transfers.begin(&transfer{size: 100000, isDownload: isDownload})
			r.runFor(time.Second)
			r.require(r.transfers.running != nil, hung, "a transfer has not begun")
			r.inTheDark(r.toNode, func() { r.inTheDark(r.toEdge, r.drain) })
			r.transfers.begin(&transfer{size: 1000, isDownload: isDownload})
			r.drain()
		}
	}},
	{"a node that stalls is not overrun", func(r *rig) {
		r.transfers.begin(&transfer{size: 100_000})
		for range 30 {
			// A slow call is asked after again and again, which takes room too.
			if r.chance(0.3) {
				r.calls.begin(work{takes: 2 * time.Second})
			}
			r.runFor(r.between(100*ms, 200*ms))
			r.node.stall(r.between(0, 900*ms))
			r.runFor(r.between(0, 100*ms))
			r.quickCall()
		}
	}},
	{"a hold outlasts the limit on silence, and leaves the line to others", func(r *rig) {
		for _, isDownload := range []bool{false, true} {
			r.transfers.begin(&transfer{size: 400, isDownload: isDownload, pauseEvery: 2, pause: 15 * time.Second})
		}
		r.drain()
		r.require(r.toNode.frames < 400, keptWaiting, "%d frames went to a node that held its transfers", r.toNode.frames)
	}},
}

func (s scene) run(seed uint64, boards []*board) {
	for image := range boards {
		r := newGoodRig(seed, boards, image, 115200, 10*ms)
		s.play(r)
		r.drain()
	}
}

// quickCall makes one call, and returns how long it took.
func (r *rig) quickCall() time.Duration {
	began, ended := r.now, false
	r.calls.begin(work{then: func(error) { ended = true }})
	r.require(r.runUntil(time.Minute, func() bool { return ended }), hung, "a quick one")
	return r.now - began
}

// inTheDark runs f while a line loses everything.
func (r *rig) inTheDark(l *line, f func()) {
	r.calm, l.weather = false, weather{loss: 1}
	f()
	r.calm, l.weather = true, weather{}
}
