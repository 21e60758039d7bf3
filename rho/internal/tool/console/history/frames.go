package history

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// Latest returns the last frame by a moment of each message, and of each unknown id.
// It leaves out the topics that have had no frame since the one numbered since.
func (h *History) Latest(at int64, since uint64) ([]Frame, error) {
	frames, earlier := []Frame{}, map[uint32]bool{}
	h.mu.Lock()
	for _, t := range h.topics {
		switch {
		case !t.latest.kind().hasID(), t.n < since, t.first > at:
		case t.latest.time() <= at:
			frames = append(frames, t.latest.unpack(t.n, t.name))
		default:
			earlier[t.index] = true
		}
	}
	h.mu.Unlock()
	if len(earlier) == 0 {
		return frames, nil
	}
	s := h.snapshot()
	err := s.lastsBy(at, earlier, func(r record) { frames = append(frames, r.unpack(0, s.topics[r.topic()].name)) })
	return frames, err
}

// A Filter chooses frames.
type Filter struct {
	// Text is words. A frame needs one of them in its name, id, note or text, and none of those that begin with "-".
	Text string
	// Kind is "events", "calls", "channel", "problems" or "text", and Way "sent" or "received". Any other word takes all.
	Kind, Way string
	// At is the latest time. Numbers are from Since, and below Before.
	At            int64
	Since, Before uint64
	Limit         int
}

// Frames returns the last ones that pass a filter, newest first, and the number up to which it has looked.
func (h *History) Frames(ctx context.Context, filter Filter) (frames []Frame, next uint64, err error) {
	s, frames := h.snapshot(), []Frame{}
	words := newWords(filter.Text, s.topics)
	type match struct {
		n uint64
		r record
	}
	var matches []match
	for _, c := range slices.Backward(s.upTo(filter.At)) {
		if c.first >= filter.Before {
			continue
		}
		data, err := s.read(c)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, 0, err
		}
		matches = matches[:0]
		for n, r := range records(data, c.first) {
			if n >= filter.Since && n < filter.Before && r.time() <= filter.At && filter.takes(r) && words.take(r) {
				matches = append(matches, match{n, r})
			}
		}
		for _, m := range slices.Backward(keepLast(matches, filter.Limit-len(frames))) {
			frames = append(frames, m.r.unpack(m.n, s.topics[m.r.topic()].name))
		}
		if len(frames) == filter.Limit || c.first <= filter.Since {
			break
		}
	}
	return frames, s.next, nil
}

func (f *Filter) takes(r record) bool {
	kind := r.kind()
	if (f.Way == "sent" || f.Way == "received") && (kind == Remark || r.has(flagSent) != (f.Way == "sent")) {
		return false
	}
	switch f.Kind {
	case "events":
		return kind.hasID() && !r.has(flagOfCall)
	case "calls":
		return r.has(flagOfCall)
	case "channel":
		return kind == Channel || kind == Remark
	case "problems":
		return kind == Damaged || kind == Misfit || kind == Unknown || kind == Failure || r.has(flagOutOfRange)
	case "text":
		return kind == Text
	}
	return true
}

// words is the text of a filter.
type words struct {
	wanted, unwanted []string
	topics           []*topic
	// verdicts has the answer for each topic whose frames have only a name and an id to match: 0 until it is known, then 1 or -1.
	verdicts []int8
}

func newWords(text string, topics []*topic) *words {
	w := &words{topics: topics, verdicts: make([]int8, len(topics))}
	for _, word := range strings.Fields(strings.ToLower(text)) {
		if rest, hides := strings.CutPrefix(word, "-"); !hides {
			w.wanted = append(w.wanted, word)
		} else if rest != "" {
			w.unwanted = append(w.unwanted, rest)
		}
	}
	return w
}

func (w *words) take(r record) bool {
	if len(w.wanted)+len(w.unwanted) == 0 {
		return true
	}
	verdict := &w.verdicts[r.topic()]
	if r.kind() != Message && r.kind() != Unknown {
		return w.judge(r)
	}
	if *verdict == 0 {
		if *verdict = -1; w.judge(r) {
			*verdict = 1
		}
	}
	return *verdict > 0
}

func (w *words) judge(r record) bool {
	text := w.topics[r.topic()].lower
	if id := r.id(); id != 0 {
		text += fmt.Sprintf(" 0x%04x 0x%[1]x", id)
	}
	if r.kind() == Text {
		text += " " + string(bytes.ToLower(r.bytes()))
	} else if r.kind() != Message {
		text += " " + string(bytes.ToLower(r.note()))
	}
	has := func(word string) bool { return strings.Contains(text, word) }
	return (len(w.wanted) == 0 || slices.ContainsFunc(w.wanted, has)) && !slices.ContainsFunc(w.unwanted, has)
}
