package history

import (
	"fmt"
	"time"

	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
)

// A channel's first events come before its description. They wait for it, within these limits, and all that follows waits behind them.
const (
	longestWait  = 5 * time.Second
	mostWaitSize = 16 << 20
	recordSize   = 200
)

type waitingRoom struct {
	records []capture.Record
	size    int
	// hopeless is set once a wait has been in vain, until another firmware or stream may do better.
	hopeless bool
	firmware capture.Firmware
	// pieceAt is when the last piece of a description came. On a slow line the wait goes on for as long as they do.
	pieceAt time.Time
}

// Add takes the next record. It fails only if a capture has filled the temporary folder.
func (h *History) Add(r capture.Record) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.origin.IsZero() {
		h.origin = r.Time.Truncate(time.Millisecond)
	}
	w := &h.waiting
	if announcement, ok := r.Announcement(); ok && (announcement.Firmware != w.firmware || announcement.Firmware.Size == 0) {
		w.firmware, w.hopeless = announcement.Firmware, announcement.Firmware.Size == 0
	} else if r.Kind == capture.Up {
		w.hopeless = false
	} else if _, isPiece := r.Own(kindDescribed); isPiece {
		w.pieceAt = r.Time
	}
	if len(w.records) == 0 && !w.mustWait(r) {
		h.take(r)
	} else {
		w.records, w.size = append(w.records, r), w.size+recordSize+2*len(r.Data)
		h.release(r.Time)
	}
	return h.store.err
}

// Release lets the records go on that have waited long enough by a time.
func (h *History) Release(now time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.release(now)
}

func (w *waitingRoom) mustWait(r capture.Record) bool {
	return r.Format == 2 && r.From == capture.Node && !w.hopeless && r.Schema.Description() == nil
}

func (h *History) release(now time.Time) {
	w := &h.waiting
	for ; len(w.records) > 0; w.records = w.records[1:] {
		r := w.records[0]
		if w.mustWait(r) {
			if min(now.Sub(r.Time), now.Sub(w.pieceAt)) < longestWait && w.size < mostWaitSize {
				return
			}
			w.hopeless = true
		}
		h.take(r)
		w.size -= recordSize + 2*len(r.Data)
	}
	w.records = nil
}

func (h *History) take(r capture.Record) {
	t := h.timeOf(r.Time)
	h.meter.advance(t, h.options.Live)
	switch r.Kind {
	case capture.Up:
		h.meter.counting = false
		h.tell(t, "Connected", false)
	case capture.Down:
		h.meter.breaks++
		h.tell(t, fmt.Sprintf("Disconnected: %s", r.Data), true)
	case capture.Damage:
		h.meter.count(r)
		f := h.nameDamage(r, t)
		h.keep(&f)
	case capture.Frame:
		h.meter.count(r)
		if h.meter.follow(r, t) {
			h.tell(t, "The node restarted", true)
		}
		// A recording that was started part-way may begin with a call.
		if r.From == capture.Node || !h.options.Live && h.eras[len(h.eras)-1].Peer.Format == 0 && h.editions.of(r.Schema).decoder != nil {
			h.followNode(r, t)
		}
		f := h.name(r, t)
		h.keep(&f)
	}
}

// followNode begins an era if a frame of the node's shows another format, firmware or schema.
func (h *History) followNode(r capture.Record, t int64) {
	before := h.eras[len(h.eras)-1]
	edition := h.editions.of(r.Schema)
	era := Era{Edition: edition.number, Peer: before.Peer, SchemaProblem: edition.problem}
	if era.Peer.Format != r.Format {
		era.Peer = Peer{Format: r.Format}
	}
	announcement, announced := r.Announcement()
	if announced {
		era.Peer.Build, era.Peer.Slots = announcement.Build, int(r.Frame.Payload[slotsAt])
	}
	if edition.decoder == nil && r.Format == 2 && era.Peer.Slots > 0 && h.waiting.firmware.Size == 0 {
		era.SchemaProblem = "the node has no schema in flash; start the console with --schema"
	}
	h.enter(t, era)
	if era.Peer.Build != before.Peer.Build && era.Peer.Build != "" {
		h.tell(t, "The firmware is "+era.Peer.Build, false)
	}
}
