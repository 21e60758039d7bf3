//go:build ignore

package support

import (
	"context"
	"errors"
	"iter"
)

// rhoMissedKey holds a func(samples uint64). Like rhoLayoutKey, it is the same in every package.
type rhoMissedKey = struct{ RhoMissed struct{} }

func rhoWithMissed(ctx context.Context, report func(samples uint64)) context.Context {
	if report == nil {
		report = func(uint64) {}
	}
	return context.WithValue(ctx, rhoMissedKey{}, report)
}

func rhoReportMissed(ctx context.Context, samples uint64) {
	if report, ok := ctx.Value(rhoMissedKey{}).(func(uint64)); ok && samples > 0 {
		report(samples)
	}
}

// rhoSkipped is an error about one sample, after which its stream goes on.
type rhoSkipped struct{ error }

func (rhoSkipped) SampleSkipped() bool { return true }

func (e rhoSkipped) Unwrap() error { return e.error }

func rhoIsSkipped(err error) bool {
	var skipped interface{ SampleSkipped() bool }
	return errors.As(err, &skipped) && skipped.SampleSkipped()
}

// rhoFeed yields the bytes of an event's samples, each valid until the next, and returns what ended them.
type rhoFeed func(ctx context.Context, topic rhoRPC, yield func([]byte, error) bool) error

// rhoSubscribe returns a stream that subscribes each time that it is ranged over.
func rhoSubscribe[Sample any, Pointer rhoPointer[Sample]](ctx context.Context, feed rhoFeed, topic rhoRPC) iter.Seq2[Sample, error] {
	return func(yield func(Sample, error) bool) {
		var sample, none Sample
		err := feed(ctx, topic, func(wire []byte, err error) bool {
			if err == nil {
				err = Pointer(&sample).UnmarshalBinary(wire)
			}
			if err != nil {
				return yield(none, rhoSkipped{err})
			}
			return yield(sample, nil)
		})
		if err != nil {
			yield(none, err)
		}
	}
}

type rhoAppender[T any] interface {
	rhoPointer[T]
	AppendBinary([]byte) ([]byte, error)
}

// rhoEncodeEach yields the bytes of each sample, valid until the next, or why it was skipped. It returns what ended them.
func rhoEncodeEach[Sample any, Pointer rhoAppender[Sample]](samples iter.Seq2[Sample, error], asJSON bool, yield func([]byte, error) bool) (ended error) {
	// One copy escapes to the heap, in place of every sample.
	var held Sample
	var buffer []byte
	more := true
	samples(func(sample Sample, err error) bool {
		switch held = sample; {
		case !more:
			return false
		case err != nil && !rhoIsSkipped(err):
			ended, more = err, false
			return false
		case err != nil:
		case asJSON:
			buffer, err = Pointer(&held).MarshalJSON()
		default:
			buffer, err = Pointer(&held).AppendBinary(buffer[:0])
		}
		if err != nil {
			more = yield(nil, rhoSkipped{err})
		} else {
			more = yield(buffer, nil)
		}
		return more
	})
	return ended
}
