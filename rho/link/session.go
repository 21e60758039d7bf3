package link

import (
	"context"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
)

// A session is the life of one stream. A frame belongs to one session, which
// is why nothing is sent again after a redial.
type session struct {
	ctx         context.Context
	cancel      context.CancelCauseFunc
	stream      io.ReadWriteCloser
	driver      *driver
	kick        chan struct{} // tells the writer that the channel may have a frame
	closeStream func() error
	outgoing    chan outgoing
	output      outputLedger
	serving     atomic.Int32 // calls of the peer whose answers the writer has yet to take
	refusals    refusalQueue
}

func startSession(parent context.Context, stream io.ReadWriteCloser, d *driver, counters *counters) *session {
	s := &session{stream: stream, driver: d, kick: make(chan struct{}, 1), outgoing: make(chan outgoing)}
	s.closeStream = sync.OnceValue(func() error { return s.output.close(stream) })
	s.ctx, s.cancel = context.WithCancelCause(parent)
	context.AfterFunc(s.ctx, func() { _ = s.closeStream() })
	d.attach(s)
	go s.writeFrames(counters)
	return s
}

func (s *session) fail(cause error) {
	s.cancel(fmt.Errorf("%w: %w", ErrDown, cause))
	// A device must be released before it can be opened again.
	_ = s.closeStream()
}

// start returns once the writer has the frame, in format 1. If it fails, nothing is written.
func (s *session) start(ctx context.Context, frame Frame, out outgoing) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	data, err := format1.append(nil, frame, 0)
	if err != nil {
		return cannotSend(frame.MsgID, len(frame.Payload), err)
	}
	s.driver.sentPlain(frame)
	out.ctx, out.data = ctx, data
	select {
	case s.outgoing <- out:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-s.ctx.Done():
		return context.Cause(s.ctx)
	}
}

func (s *session) send(ctx context.Context, frame Frame) error {
	written := make(chan struct{})
	if err := s.start(ctx, frame, outgoing{written: written}); err != nil {
		return err
	}
	_, err := await(ctx, s, written)
	return err
}

// join returns a context that ends with ctx or with the session.
func (s *session) join(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(s.ctx, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}

// await receives from result unless ctx or the session ends first. A result
// that is ready wins, since a peer may answer and hang up at once.
func await[T any](ctx context.Context, s *session, result <-chan T) (value T, err error) {
	select {
	case value = <-result:
		return value, nil
	case <-ctx.Done():
		err = ctx.Err()
	case <-s.ctx.Done():
		err = context.Cause(s.ctx)
	}
	select {
	case value = <-result:
		return value, nil
	default:
		return value, err
	}
}
