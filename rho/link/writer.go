package link

import (
	"context"
	"errors"
	"io"
	"os"
	"syscall"
	"time"
)

// outgoing is an encoded frame on its way to the stream.
type outgoing struct {
	ctx     context.Context // the frame is not begun once this has ended
	data    []byte
	callID  uint16        // the tx_id of a request, and 0 in any other frame
	taken   func()        // if set, runs before the peer can see any of the frame
	written chan struct{} // if set, is closed once the stream has all of it
}

// writeFrames has a goroutine to itself, so that a caller can give up on a
// stalled stream without leaving half a frame on it.
func (s *session) writeFrames(counters *counters) {
	for {
		select {
		case <-s.ctx.Done():
			return
		case out := <-s.outgoing:
			if out.taken != nil {
				out.taken()
			}
			if hasEnded(out.ctx) || s.ctx.Err() != nil {
				continue
			}
			counters.sent.Add(1)
			s.output.begin(out.callID)
			n, err := writeWholeOrNothing(out.ctx, s.stream, out.data)
			if err != nil {
				s.fail(err)
				return
			}
			s.output.end()
			if n > 0 && out.written != nil {
				close(out.written)
			}
		}
	}
}

// hasEnded looks at the clock too, as a context learns of its deadline late.
func hasEnded(ctx context.Context) bool {
	deadline, has := ctx.Deadline()
	return ctx.Err() != nil || has && !time.Now().Before(deadline)
}

// A descriptor is a socket, pipe or port of the operating system. It still
// works after a write has timed out, which a stream such as TLS does not.
type descriptor interface {
	syscall.Conn
	SetWriteDeadline(time.Time) error
}

// writeWholeOrNothing writes data. If ctx ends while a descriptor has had no
// room for the first byte, it writes nothing, which is no error.
func writeWholeOrNothing(ctx context.Context, stream io.Writer, data []byte) (int, error) {
	file, ok := stream.(descriptor)
	if !ok || ctx.Done() == nil {
		return stream.Write(data)
	}
	interrupted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		// A file without deadlines just finishes its write.
		_ = file.SetWriteDeadline(time.Unix(1, 0))
		close(interrupted)
	})
	n, err := stream.Write(data)
	if stop() {
		return n, err
	}
	<-interrupted
	_ = file.SetWriteDeadline(time.Time{})
	switch {
	case !errors.Is(err, os.ErrDeadlineExceeded):
		return n, err
	case n == 0:
		return 0, nil
	}
	rest, err := stream.Write(data[n:])
	return n + rest, err
}
