package history

import (
	"cmp"
	"context"

	"github.com/rules-rho/rules_rho/rho/internal/tool/console/catalog"
)

// A Field names a number in a message.
type Field struct{ Message, Path string }

// A SeriesQuery asks for the samples of some fields from From up to To, in a bucket for each multiple of Width.
type SeriesQuery struct {
	Fields          []Field
	From, To, Width int64
	// Edition says what the fields are. A sample of another counts if it is drawn in the same way.
	Edition int
}

// Series is the answer to a [SeriesQuery].
type Series struct {
	// Buckets has those of each field, with the nearest sample on either side, to which a line leaves the plot.
	Buckets []Buckets `json:"series"`
	// No sample will be added before the time Complete. Next is the number of the next frame.
	Complete int64  `json:"complete"`
	Next     uint64 `json:"next"`
}

// Series reduces samples to buckets.
func (h *History) Series(ctx context.Context, q SeriesQuery) (Series, error) {
	s := h.snapshot()
	answer := Series{Buckets: make([]Buckets, len(q.Fields)), Complete: s.last, Next: s.next}
	byTopic, wanted := make([][]*reducer, len(s.topics)), map[uint32]bool{}
	for i, field := range q.Fields {
		if topic, shown := h.topicNamed(field.Message), h.probe(q.Edition, field); topic != nil && int(topic.index) < len(byTopic) && shown != nil {
			r := &reducer{history: h, field: field, shape: shown.Shape, width: q.Width, buckets: &answer.Buckets[i], edition: -1, gap: true}
			byTopic[topic.index], wanted[topic.index] = append(byTopic[topic.index], r), true
		}
	}
	reduce := func(r record) {
		for _, reducer := range byTopic[r.topic()] {
			reducer.add(r)
		}
	}
	unfinished := make([]uint32, 0, len(wanted))
	for topic := range wanted {
		unfinished = append(unfinished, topic)
	}
	if err := s.lastsBy(q.From-1, wanted, reduce); err != nil {
		return Series{}, err
	}
	for _, c := range s.chunks[max(0, len(s.upTo(q.From-1))-1):] {
		if !hasAny(c, unfinished, byTopic) {
			continue
		}
		data, err := s.read(c)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return Series{}, err
		}
		for _, r := range records(data, c.first) {
			if r.time() >= q.From {
				if reduce(r); r.time() >= q.To {
					byTopic[r.topic()] = nil
				}
			}
		}
	}
	return answer, nil
}

func hasAny(c *chunk, topics []uint32, byTopic [][]*reducer) bool {
	for _, topic := range topics {
		if _, has := c.lasts[topic]; has && byTopic[topic] != nil {
			return true
		}
	}
	return false
}

func (h *History) topicNamed(name string) *topic {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.byName[name]
}

func (h *History) probe(edition int, field Field) *catalog.Probe {
	if c := h.Catalog(edition); c != nil {
		return c.Probe(field.Message, field.Path)
	}
	return nil
}

// A reducer fills the buckets of one field.
type reducer struct {
	history *History
	field   Field
	shape   string
	width   int64
	buckets *Buckets

	// probe is that of this edition, and nil if it lacks the field.
	edition int
	probe   *catalog.Probe
	// gap is set if the next sample does not follow on from the last.
	gap bool
}

func (r *reducer) add(from record) {
	if from.edition() != r.edition {
		r.edition = from.edition()
		if r.probe = r.history.probe(r.edition, r.field); r.probe != nil && r.probe.Shape != r.shape {
			r.probe = nil
		}
	}
	value, present := uint64(0), false
	if r.probe != nil && from.kind() == Message {
		value, present = r.probe.Read(from.bytes())
	}
	if present {
		r.buckets.add(from.time(), r.width, value, r.probe.Class, r.gap || from.has(flagAfterGap))
	}
	r.gap = !present
}
