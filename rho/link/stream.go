package link

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

// streamBacklog is how many samples wait for a consumer.
const streamBacklog = 256

// missedKey is spelt by generated code too.
type missedKey = struct{ RhoMissed struct{} }

// WithMissed returns a context under which [Conn.Stream] reports the samples
// that it has lost, on the consumer's goroutine and before the next one.
func WithMissed(ctx context.Context, report func(samples uint64)) context.Context {
	return context.WithValue(ctx, missedKey{}, report)
}

// A SampleError is about one sample, after which its stream goes on.
type SampleError struct{ cause error }

func (e *SampleError) Error() string { return e.cause.Error() }

// Unwrap returns the cause, which matches [ErrLayout].
func (e *SampleError) Unwrap() error { return e.cause }

// SampleSkipped returns true, for generated code, which cannot name this type.
func (e *SampleError) SampleSkipped() bool { return true }

// Stream yields the payload of each event with the given id, across redials,
// from when the loop begins. A payload is valid until the next turn, and
// nothing is allocated for it. A consumer that is 256 samples behind loses the
// oldest, and holds up nobody.
//
// Under [WithLayout], a channel's sample is yielded only once it is known
// which firmware sent it. One that cannot be translated is a [*SampleError].
// Any other error is the last thing yielded: ctx's own, [ErrLayout], or why the link ended.
func (c *Conn) Stream(ctx context.Context, msgID uint16) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		r := streamReader{conn: c, ctx: ctx, layout: layoutOf(ctx, msgID), backlog: &backlog{arrived: make(chan struct{}, 1)}}
		r.reportMissed, _ = ctx.Value(missedKey{}).(func(uint64))
		d := &c.driver
		d.work(func(channel.Time) { d.streams.add(msgID, r.backlog) })
		defer d.work(func(channel.Time) { d.streams.remove(msgID, r.backlog) })
		for {
			payload, err := r.next()
			if _, goesOn := err.(*SampleError); !yield(payload, err) || err != nil && !goesOn { //nolint:errorlint // next does not wrap it
				return
			}
		}
	}
}

type sample struct {
	payload []byte
	// era is nil unless a channel's node sent it.
	era *channel.Era
}

// A backlog is a ring of samples, whose buffers are used again. The driver's lock guards it.
type backlog struct {
	ring          []sample
	oldest, count int
	missed        uint64
	arrived       chan struct{}
}

// push reports whether the oldest sample had to go.
func (b *backlog) push(payload []byte, era *channel.Era) (overflowed bool) {
	if overflowed = b.count == streamBacklog; overflowed {
		b.oldest, b.count = (b.oldest+1)%len(b.ring), b.count-1
		b.missed++
	}
	if b.count == len(b.ring) {
		b.ring, b.oldest = slices.Concat(b.ring[b.oldest:], b.ring[:b.oldest], make([]sample, max(b.count, 4))), 0
	}
	slot := &b.ring[(b.oldest+b.count)%len(b.ring)]
	slot.payload, slot.era = append(slot.payload[:0], payload...), era
	b.count++
	signal(b.arrived)
	return overflowed
}

// pop trades the oldest sample for one whose buffer is no longer needed.
func (b *backlog) pop(spent sample) (oldest sample) {
	oldest, b.ring[b.oldest] = b.ring[b.oldest], sample{payload: spent.payload}
	b.oldest, b.count = (b.oldest+1)%len(b.ring), b.count-1
	return oldest
}

type streamTable map[uint16][]*backlog

func (t *streamTable) add(msgID uint16, b *backlog) {
	if *t == nil {
		*t = streamTable{}
	}
	(*t)[msgID] = append((*t)[msgID], b)
}

func (t streamTable) remove(msgID uint16, b *backlog) {
	t[msgID] = slices.DeleteFunc(t[msgID], func(other *backlog) bool { return other == b })
}

func (t streamTable) deliver(frame Frame, era *channel.Era, counters *counters) {
	for _, b := range t[frame.MsgID] {
		if b.push(frame.Payload, era) {
			counters.missed.Add(1)
		}
	}
}

// A streamReader is the consumer's side of a backlog.
type streamReader struct {
	conn         *Conn
	ctx          context.Context
	layout       layoutValue
	backlog      *backlog
	reportMissed func(uint64)

	current    sample
	missed     uint64
	translated []byte
	// converter is for the samples of firmware.
	firmware  *channel.Firmware
	converter *shape.Converter
}

func (r *streamReader) next() ([]byte, error) {
	for {
		sender, hasSample, err := r.take()
		if err == nil && sender != nil && sender != r.firmware {
			err = r.pairWith(sender)
		}
		switch {
		case errors.Is(err, channel.ErrReroute) && hasSample:
			r.missed++
			continue
		case err != nil && !errors.Is(err, channel.ErrReroute):
			return nil, err
		case !hasSample:
			continue
		}
		payload := r.current.payload
		if sender != nil {
			if payload, err = r.translate(payload); errors.Is(err, shape.ErrOther) {
				continue
			}
		}
		if r.missed > 0 && r.reportMissed != nil {
			r.reportMissed(r.missed)
		}
		if r.missed = 0; err != nil {
			return nil, &SampleError{r.conn.countLayoutError(layoutError(err))}
		}
		return payload, nil
	}
}

// take waits for a sample, or for a firmware that has sent none yet, so that a layout which differs is known at once.
func (r *streamReader) take() (sender *channel.Firmware, hasSample bool, err error) {
	d := &r.conn.driver
	for r.ctx.Err() == nil {
		d.mu.Lock()
		sender, hasSample, err = r.poll()
		changed := d.changed
		d.mu.Unlock()
		if sender != nil || hasSample {
			return sender, hasSample, err
		}
		if r.conn.ctx.Err() != nil {
			return nil, false, r.conn.Err()
		}
		select {
		case <-r.backlog.arrived:
		case <-changed:
		case <-r.ctx.Done():
		case <-r.conn.ctx.Done():
		}
	}
	return nil, false, r.ctx.Err()
}

// poll gives a sender only if that has to be checked. The error is ErrReroute if a sample's can never be known.
func (r *streamReader) poll() (sender *channel.Firmware, hasSample bool, err error) {
	d, b := &r.conn.driver, r.backlog
	checks := r.layout.Layout != nil && d.host != nil
	if b.count == 0 {
		if checks && d.host.State() == channel.Ready && d.session.ctx.Err() == nil {
			if _, sender = d.host.Node(); sender != r.firmware {
				return sender, false, nil
			}
		}
		return nil, false, nil
	}
	if era := b.ring[b.oldest].era; checks && era != nil {
		var decided bool
		if sender, decided = era.Firmware(); !decided {
			return nil, false, nil
		}
		if sender == nil {
			err = channel.ErrReroute
		}
	}
	r.current = b.pop(r.current)
	r.missed, b.missed = r.missed+b.missed, 0
	return sender, true, err
}

func (r *streamReader) pairWith(sender *channel.Firmware) error {
	s := r.conn.latestSession()
	pairing, err := r.conn.pair(r.ctx, s, sender, r.layout, shape.Stream)
	if err != nil && s.ctx.Err() != nil && errors.Is(err, context.Cause(s.ctx)) {
		// The description went with the stream, but a redial may bring more samples.
		return channel.ErrReroute
	}
	if err != nil {
		return r.conn.countLayoutError(err)
	}
	r.firmware, r.converter = sender, pairing.Message
	return nil
}

func (r *streamReader) translate(payload []byte) ([]byte, error) {
	translated, err := r.converter.Convert(r.translated, payload)
	// Equal layouts give the payload itself, which goes back into the ring.
	if len(translated) > 0 && (len(payload) == 0 || &translated[0] != &payload[0]) {
		r.translated = translated
	}
	return translated, err
}
