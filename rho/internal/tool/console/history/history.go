// Package history keeps what has crossed a link, and answers the console's questions about any stretch of it.
//
// [History.Add] names each record of a tap or a capture, counts it, and packs it into a chunk. A live history forgets its oldest
// chunks, and that of a capture moves its later ones to a temporary file, so memory stays level either way. A question takes a
// snapshot of the chunks and reads them with no lock, so it never holds up the link.
//
// Times are microseconds since the history's origin, and never go back.
package history

import (
	"slices"
	"sync"
	"time"

	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
)

const second = int64(time.Second / time.Microsecond)

// Options says what a History is of.
type Options struct {
	// Live is set for a link, and unset for a capture.
	Live bool
	// Memory is how many bytes of frames are kept in memory.
	Memory int
	// Given is the user's schema, or nil.
	Given *capture.Schema
}

// A History is safe for concurrent use.
type History struct {
	options Options

	mu     sync.Mutex
	origin time.Time
	store  store
	// topics only grows, and an entry's index is in each of its records.
	topics   []*topic
	byName   map[string]*topic
	editions editions
	waiting  waitingRoom
	meter    meter
	// eras and notices are in order of time.
	eras    []Era
	notices []Notice
	told    int
}

// An Era is a stretch of time with one firmware and one schema.
type Era struct {
	Edition int
	Peer    Peer
	// SchemaProblem says why there is no schema, if that is known.
	SchemaProblem string

	from int64
}

// Peer is what the node has shown of itself.
type Peer struct {
	Format int    `json:"format"`
	Build  string `json:"build"`
	Slots  int    `json:"slots"`
}

// A Notice is something that happened to the link as a whole.
type Notice struct {
	T    int64  `json:"t"`
	Text string `json:"text"`
	Bad  bool   `json:"bad"`
}

const (
	mostNotices = 200
	mostEras    = 1000
)

// New returns an empty History. That of a capture takes its origin from the first record.
func New(options Options) *History {
	h := &History{options: options, byName: map[string]*topic{}, store: store{budget: options.Memory, forgets: options.Live}}
	if options.Live {
		h.origin = time.Now().Truncate(time.Millisecond)
	}
	h.editions.options = options
	h.eras = []Era{{Edition: h.editions.of(options.Given).number}}
	return h
}

// Close frees the temporary file.
func (h *History) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.store.close()
}

// Now returns the present, or the end of a capture.
func (h *History) Now() int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.now()
}

func (h *History) now() int64 {
	if !h.options.Live {
		return h.store.last
	}
	return h.timeOf(time.Now())
}

func (h *History) timeOf(t time.Time) int64 { return max(t.Sub(h.origin).Microseconds(), h.store.last) }

// Status is how things stand at one moment.
type Status struct {
	// Origin is in Unix milliseconds. Start is the oldest time that is kept.
	Origin int64 `json:"origin"`
	Start  int64 `json:"start"`
	Now    int64 `json:"now"`
	// Next is the number of the next frame.
	Next    uint64   `json:"next"`
	Edition int      `json:"edition"`
	Peer    Peer     `json:"peer"`
	Totals  Counters `json:"totals"`
	// Second is the growth of the totals in the last whole second.
	Second Counters `json:"second"`

	SchemaProblem string `json:"-"`
	// Told counts all notices so far.
	Told int `json:"-"`
}

// Status describes a moment, or the present if that comes first.
func (h *History) Status(at int64) Status {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := h.now()
	at = min(at, now)
	era := h.eras[max(0, firstAfter(h.eras, at, func(e Era) int64 { return e.from })-1)]
	status := Status{
		Start: h.store.start, Now: now, Next: h.store.next, Edition: era.Edition, Peer: era.Peer,
		Totals: h.meter.totals, Second: h.meter.during(at / second), SchemaProblem: era.SchemaProblem, Told: h.told,
	}
	if !h.origin.IsZero() {
		status.Origin = h.origin.UnixMilli()
	}
	if at < h.store.last {
		status.Totals = h.meter.by(at)
	}
	return status
}

// Seconds returns the growth of the totals in each of the last whole seconds before a moment.
func (h *History) Seconds(at int64, limit int) []Counters {
	h.mu.Lock()
	defer h.mu.Unlock()
	seconds, last := []Counters{}, min(at, h.now())/second
	for end := max(1, last-int64(limit)+1); end <= last; end++ {
		seconds = append(seconds, h.meter.during(end))
	}
	return seconds
}

// Notices returns the latest ones, oldest first.
func (h *History) Notices() []Notice {
	h.mu.Lock()
	defer h.mu.Unlock()
	return append([]Notice{}, h.notices...)
}

func (h *History) tell(t int64, text string, bad bool) {
	h.notices, h.told = keepLast(append(h.notices, Notice{t, text, bad}), mostNotices), h.told+1
	h.keep(&Frame{T: t, Kind: Remark, Name: "Link", Note: text})
}

func (h *History) enter(t int64, era Era) {
	last := h.eras[len(h.eras)-1]
	if era.from = last.from; era == last {
		return
	}
	// Before the node first speaks, it is best described by what it then says.
	if era.from = t; last.Peer.Format == 0 {
		h.eras = h.eras[:len(h.eras)-1]
	}
	h.eras = keepLast(append(h.eras, era), mostEras)
}

func keepLast[T any](all []T, most int) []T { return all[max(0, len(all)-most):] }

// firstAfter returns the index of the first item that is later than a time.
func firstAfter[T any](items []T, t int64, timeOf func(T) int64) int {
	index, _ := slices.BinarySearchFunc(items, t, func(item T, t int64) int {
		if timeOf(item) <= t {
			return -1
		}
		return 1
	})
	return index
}
