package history

import (
	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// Counters are a link's totals up to the time T. They come from its frames alone, so a capture has the same as the live link had.
type Counters struct {
	T         int64  `json:"t"`
	FramesIn  uint64 `json:"framesIn"`
	FramesOut uint64 `json:"framesOut"`
	BytesIn   uint64 `json:"bytesIn"`
	BytesOut  uint64 `json:"bytesOut"`
	Damaged   uint64 `json:"damaged"`
	Lost      uint64 `json:"lost"`
	Repeats   uint64 `json:"repeats"`
	Restarts  uint64 `json:"restarts"`
	Unknown   uint64 `json:"unknown"`
	Misfits   uint64 `json:"misfits"`
	// RoundTrip is smoothed, and 0 until it has been measured.
	RoundTrip int64 `json:"roundTrip"`
}

// Facts of docs/channel-protocol.md.
const (
	seqCount      = 64
	slotShift     = 13
	kindHello     = 0x01
	kindDescribed = 0x83
	kindWorking   = 0x84
	kindStarted   = 0x87 // PROGRESS, with which a transfer is first answered
	slotsAt       = 6    // in the payload of ANNOUNCE
)

// mostSeconds bounds the seconds that a live link keeps.
const mostSeconds = 24 * 3600

// A meter follows a link's health.
type meter struct {
	totals Counters
	// seconds has the totals at the end of each earlier second in which anything happened. The present one ends at secondEnd.
	seconds   []Counters
	secondEnd int64
	// breaks counts the times that the node was away or restarted.
	breaks uint64

	// seq is that of the node's last frame, if counting.
	seq      uint8
	counting bool
	greeted  bool
	// hello is the last greeting, until it is answered.
	hello struct {
		number uint32
		t      int64
	}
	// slots has each side's latest tx_id in each slot of a channel.
	slots [2][8]uint16
	calls map[callKey]*call
}

type callKey struct {
	from capture.Side
	tx   uint16
}

type call struct {
	rpc *schema.RPC
	t   int64
	// timed is unset once the time of a reply would not be a round trip.
	timed, answered bool
}

func (m *meter) losses() uint64 { return m.totals.Lost + m.totals.Damaged }

func (m *meter) advance(t int64, live bool) {
	if t < m.secondEnd {
		return
	}
	m.totals.T = m.secondEnd
	m.seconds, m.secondEnd = append(m.seconds, m.totals), (t/second+1)*second
	if live {
		m.seconds = keepLast(m.seconds, mostSeconds)
	}
}

// by returns the totals at the end of the last whole second by a time.
func (m *meter) by(t int64) Counters {
	if t >= m.secondEnd {
		return m.totals
	}
	return m.seconds[max(0, firstAfter(m.seconds, t, func(c Counters) int64 { return c.T })-1)]
}

// during returns the traffic of the second that ends at a whole number of them.
func (m *meter) during(end int64) Counters {
	a, b := m.by(max(0, end-1)*second), m.by(end*second)
	return Counters{
		T: end * second, FramesIn: b.FramesIn - a.FramesIn, FramesOut: b.FramesOut - a.FramesOut,
		BytesIn: b.BytesIn - a.BytesIn, BytesOut: b.BytesOut - a.BytesOut,
	}
}

// count adds a frame or damage, with the zeros that go with it.
func (m *meter) count(r capture.Record) {
	frames, bytes := &m.totals.FramesIn, &m.totals.BytesIn
	if r.From == capture.Host {
		frames, bytes = &m.totals.FramesOut, &m.totals.BytesOut
	}
	*bytes += uint64(len(r.Data) + max(1, r.Format))
	if r.Kind == capture.Frame {
		*frames++
	}
}

// follow takes each good frame, and reports whether it shows that the node has restarted.
func (m *meter) follow(r capture.Record, t int64) (restarted bool) {
	if fields, ok := r.Own(kindHello); ok && len(fields) >= 4 {
		m.hello.number, m.hello.t, m.slots = little.Uint32(fields), t, [2][8]uint16{}
	}
	if r.From != capture.Node {
		return false
	}
	if announcement, ok := r.Announcement(); ok {
		if restarted = announcement.Number == 0 && m.greeted; restarted {
			m.totals.Restarts, m.breaks, m.counting = m.totals.Restarts+1, m.breaks+1, false
		}
		if m.greeted = announcement.Number != 0; m.greeted && announcement.Number == m.hello.number {
			m.measure(t - m.hello.t)
			m.hello.number = 0
		}
	}
	if m.counting && r.Format == 2 {
		m.totals.Lost += uint64((r.Seq - m.seq - 1) % seqCount)
	}
	m.seq, m.counting = r.Seq, r.Format == 2
	_, working := r.Own(kindWorking)
	if _, started := r.Own(kindStarted); working || started {
		m.replied(r, t)
	}
	return restarted
}

// requested notes a call, and reports whether it repeats one.
func (m *meter) requested(r capture.Record, t int64, rpc *schema.RPC) (repeated bool) {
	key := callKey{r.From, r.Frame.TxID}
	slot := &m.slots[r.From][key.tx>>slotShift]
	if earlier := m.calls[key]; r.Format == 2 && *slot == key.tx && earlier != nil {
		earlier.timed = false
		m.totals.Repeats++
		return true
	}
	if r.Format == 2 {
		*slot = key.tx
	}
	if m.calls == nil {
		m.calls = map[callKey]*call{}
	}
	m.calls[key] = &call{rpc: rpc, t: t, timed: r.From == capture.Host}
	return false
}

// askedOf returns the call that a frame would answer, or nil.
func (m *meter) askedOf(r capture.Record) *call {
	return m.calls[callKey{capture.Node + capture.Host - r.From, r.Frame.TxID}]
}

func (m *meter) replied(r capture.Record, t int64) {
	if c := m.askedOf(r); c != nil {
		if c.timed {
			m.measure(t - c.t)
		}
		c.timed, c.answered = false, c.answered || r.Frame.MsgID != 0
	}
}

func (m *meter) measure(roundTrip int64) {
	const smoothing = 4
	if m.totals.RoundTrip == 0 {
		m.totals.RoundTrip = roundTrip
	}
	m.totals.RoundTrip = max(1, m.totals.RoundTrip+(roundTrip-m.totals.RoundTrip)/smoothing)
}
