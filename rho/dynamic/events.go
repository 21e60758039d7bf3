package dynamic

import (
	"context"
	"fmt"
	"iter"

	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// Publish sends a message that has an id, once, unless it is out of range. On a channel the error is
// [link.ErrLayout] if the node lays it out otherwise. Like [link.Conn.Send], it may be lost until the
// peer's format is known, which [link.Conn.Greet] settles.
func Publish(ctx context.Context, conn *link.Conn, message *Message) error {
	if message == nil {
		return errNoType
	}
	if err := message.Validate(); err != nil {
		return err
	}
	if err := checkID(message.typ); err != nil {
		return err
	}
	return conn.Send(withMessage(ctx, message.typ), message.typ.ID, message.wire)
}

func checkID(t *schema.Message) error {
	if t.ID == 0 {
		return fmt.Errorf("%s has no id; make it an event, or give it one with @id", t)
	}
	return nil
}

// A SampleError is about one sample that could not be read or translated, after which its stream goes on.
type SampleError struct{ cause error }

func (e *SampleError) Error() string { return e.cause.Error() }

// Unwrap returns the cause.
func (e *SampleError) Unwrap() error { return e.cause }

// SampleSkipped returns true, as it does for the like error of the link or of generated code.
func (e *SampleError) SampleSkipped() bool { return true }

// Stream yields each sample of a message that has an id, as [link.Conn.Stream] does, and the consumer may keep it.
// After a [*SampleError] it goes on. Any other error is the last thing yielded: ctx's own, [link.ErrLayout], or why the link ended.
func Stream(ctx context.Context, conn *link.Conn, t *schema.Message) iter.Seq2[*Message, error] {
	return func(yield func(*Message, error) bool) {
		if err := checkID(t); err != nil {
			yield(nil, err)
			return
		}
		sharers := filter(t.File.Namespace.Messages, func(other *schema.Message) bool { return other.ID == t.ID })
		decoder := &Decoder{byID: map[uint16][]*schema.Message{t.ID: sharers}, assigned: map[uint16][]*schema.Message{t.ID: {t}}}
		for payload, err := range conn.Stream(withMessage(ctx, t), t.ID) {
			var sample *Message
			if skipped, ok := err.(*link.SampleError); ok { //nolint:errorlint // The link does not wrap it.
				err = &SampleError{skipped}
			} else if err == nil {
				if sample, err = decoder.Decode(link.Frame{MsgID: t.ID, Payload: payload}); err != nil {
					err = &SampleError{err}
				} else if sample.typ != t {
					continue
				}
			}
			if !yield(sample, err) {
				return
			}
		}
	}
}

// HandleEvent publishes the samples that source yields, on each link with this mux: a simulated node's, or
// the edge's for an @edge service. The source is run anew for each stream, under a context that ends with it.
// One that yields a message of another type is ended. It panics if the type has no id.
func HandleEvent(mux *link.Mux, t *schema.Message, source func(ctx context.Context) iter.Seq[*Message]) {
	if err := checkID(t); err != nil {
		panic(err)
	}
	mux.HandleEvent(layoutOf(t), t.FullName(), t.ID, func(ctx context.Context) iter.Seq2[[]byte, error] {
		return func(yield func([]byte, error) bool) {
			for sample := range source(ctx) {
				if sample == nil || sample.typ != t {
					yield(nil, mismatch(t, sample))
					return
				}
				if !yield(sample.wire, nil) {
					return
				}
			}
		}
	})
}
