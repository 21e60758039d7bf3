package simulation

import (
	"slices"
	"time"
)

// Weather gives the chance of each mishap for a frame.
type weather struct {
	loss, damage, delay float64
	longestDelay        time.Duration
}

// A line is one direction of a serial line. It keeps the order of bytes.
type line struct {
	world            *world
	perByte, latency time.Duration
	weather          weather
	deliver          func(bytes []byte)

	// freeAt is when the sender's last byte will have left.
	freeAt, lastArrival time.Duration
	underWay            []*burst
	frames, mishaps     int
}

type burst struct {
	bytes   []byte
	beginAt time.Duration
}

func (l *line) send(frame []byte) {
	w := l.world
	l.frames++
	b := &burst{slices.Clone(frame), max(l.freeAt, w.now)}
	l.freeAt = b.beginAt + time.Duration(len(frame))*l.perByte
	if w.chance(l.weather.loss) {
		l.mishaps++
		return
	}
	if w.chance(l.weather.damage) {
		l.mishaps++
		b.bytes = damaged(w, b.bytes)
	}
	arrival := l.freeAt + l.latency
	if w.chance(l.weather.delay) {
		l.mishaps++
		arrival += w.between(0, l.weather.longestDelay)
	}
	l.lastArrival = max(l.lastArrival, arrival)
	l.underWay = append(l.underWay, b)
	w.at(l.lastArrival, func() {
		l.underWay = l.underWay[1:]
		if len(b.bytes) > 0 {
			l.deliver(b.bytes)
		}
	})
}

func damaged(w *world, frame []byte) []byte {
	at := w.IntN(len(frame))
	switch w.IntN(4) {
	case 0:
		return slices.Delete(frame, at, at+1)
	case 1:
		return slices.Insert(frame, at, byte(w.Uint32()))
	case 2:
		return frame[:at]
	}
	frame[at] ^= 1 << w.IntN(8)
	return frame
}

// cut drops the bytes that have not left the sender yet, as its reset does.
func (l *line) cut() {
	for _, b := range l.underWay {
		left := int(max(l.world.now-b.beginAt, 0) / l.perByte)
		b.bytes = b.bytes[:min(left, len(b.bytes))]
	}
	l.freeAt = min(l.freeAt, l.world.now)
}
