package simulation

import (
	"time"
)

const ms = time.Millisecond

// An episode is a storm, then a good line, with callers busy throughout.
type episode struct {
	*rig
	stormy, busy bool
}

// stormyRun has episodes on one line until the edge has made so many calls.
func stormyRun(seed uint64, boards []*board, calls int) tally {
	settings := newRig(seed, boards, 1, 0)
	baud, latency := pick(settings.world, 9600, 115200, 115200, 2000000), pick(settings.world, 0, ms, 10*ms, 80*ms)
	r := newRig(seed, boards, baud, latency)
	r.mayOverrun = true
	r.node.boot(r.IntN(len(boards)))
	r.edge.start(r.chance(0.5))
	for r.tally.Calls < calls {
		(&episode{rig: r}).play()
	}
	r.tally.Mishaps = r.toNode.mishaps + r.toEdge.mishaps
	return r.tally
}

func (e *episode) play() {
	e.calm, e.stormy, e.busy = false, true, true
	for range pick(e.world, 1, 2, 5, 12) {
		e.keepCalling()
	}
	for range e.IntN(3) {
		e.keepAsking()
	}
	for range e.IntN(3) {
		e.keepTransferring()
	}
	e.keepPublishing(pick(e.world, 25*ms, 100*ms, 400*ms))
	e.keepChangingWeather()
	e.keepRestartingNode(pick(e.world, 300*ms, 3*time.Second, time.Hour))
	e.keepRestartingHost(pick(e.world, 300*ms, 3*time.Second, time.Hour))
	e.runFor(e.between(time.Second, 8*time.Second))

	e.stormy = false
	e.setWeather(weather{}, weather{})
	e.settle()
	e.calm = true
	e.runFor(e.between(100*ms, time.Second))
	e.busy = false
	e.drain()
}

// settle waits for the storm's last frames and restarts, and for one call to get through.
func (e *episode) settle() {
	e.runFor(max(e.toNode.lastArrival, e.toEdge.lastArrival, e.now+longestDown) - e.now)
	for tries, through := 0, false; !through; tries++ {
		// Only a restart that the host has not yet heard of may fail one.
		e.require(tries < 2, failedInCalm, "two in a row")
		ended := false
		e.calls.begin(work{then: func(err error) { ended, through = true, err == nil }})
		e.require(e.runUntil(time.Minute, func() bool { return ended }), hung, "the first on a good line")
	}
}

// whenUp runs next once the edge's program is there, unless the episode is over.
func (e *episode) whenUp(next func()) {
	switch {
	case e.busy && e.edge.host == nil:
		e.after(10*ms, func() { e.whenUp(next) })
	case e.busy:
		next()
	}
}

func (e *episode) keepCalling() {
	e.whenUp(func() {
		job := work{fails: e.chance(0.1), then: func(error) { e.after(pick(e.world, 0, 0, e.between(0, 20*ms)), e.keepCalling) }}
		if e.chance(0.1) {
			job.takes = e.between(ms, pick(e.world, 10*ms, 700*ms))
		}
		// A slow call that has yielded its slot is answered once, so it needs a deadline.
		if !e.calm && (job.takes > 0 || e.chance(0.5)) {
			job.patience = e.between(ms, pick(e.world, 50*ms, 3*time.Second))
		}
		e.calls.begin(job)
	})
}

func (e *episode) keepAsking() {
	if !e.busy {
		return
	}
	timeout := e.between(ms, 2*time.Second)
	if e.calm {
		timeout = time.Minute
	}
	e.asks.begin(timeout, func() { e.after(e.between(0, 50*ms), e.keepAsking) })
}

func (e *episode) keepTransferring() {
	e.whenUp(func() {
		t := &transfer{isDownload: e.chance(0.5), then: func() { e.after(e.between(0, 200*ms), e.keepTransferring) }}
		t.size = pick(e.world, 0, 1, 160*e.Uint32N(5), e.Uint32N(500), e.Uint32N(4000))
		if e.chance(0.3) {
			t.pauseEvery, t.pause = 1+e.Uint32N(5), e.between(ms, 100*ms)
		}
		if e.chance(0.1) && t.size > 1 {
			t.failsAt = 1 + e.Uint32N(t.size-1)
		}
		if e.chance(0.25) {
			t.cancelAfter = e.between(1, 400*ms)
		}
		t.fickle = t.isDownload && e.chance(0.2)
		e.transfers.begin(t)
	})
}

func (e *episode) keepPublishing(period time.Duration) {
	if e.busy || len(e.edge.errands) > 0 && e.calm {
		e.node.act(func(s *step) { s.publish = true })
		e.after(period, func() { e.keepPublishing(period) })
	}
}

func (e *episode) keepChangingWeather() {
	if !e.stormy {
		return
	}
	some := func() weather {
		return weather{
			loss:   pick(e.world, 0, 0.01, 0.05, 0.2, 0.2, 0.5, 1),
			damage: pick(e.world, 0, 0.01, 0.1),
			delay:  pick(e.world, 0, 0, 0.01, 0.1), longestDelay: pick(e.world, 30*ms, 300*ms, 1500*ms),
		}
	}
	e.setWeather(some(), some())
	e.after(e.between(20*ms, 1500*ms), e.keepChangingWeather)
}

const longestDown = 1500 * ms

// A reset can be over between two frames. A new image takes a while to write.
func (e *episode) keepRestartingNode(meanLife time.Duration) {
	e.after(e.between(0, 2*meanLife), func() {
		if !e.stormy {
			return
		}
		image, down := e.node.image, pick(e.world, 0, e.between(0, 50*ms))
		if e.chance(0.2) {
			image, down = e.IntN(len(e.node.boards)), e.between(500*ms, longestDown)
		}
		e.restartNode(image, down)
		e.after(down, func() { e.keepRestartingNode(meanLife) })
	})
}

func (e *episode) keepRestartingHost(meanLife time.Duration) {
	e.after(e.between(0, 2*meanLife), func() {
		if e.stormy {
			down := pick(e.world, 0, e.between(0, 300*ms))
			e.restartHost(e.chance(0.5), down)
			e.after(down, func() { e.keepRestartingHost(meanLife) })
		}
	})
}
