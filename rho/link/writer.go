package link

import (
	"context"
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

// outgoing is an encoded frame on its way to the stream.
type outgoing struct {
	ctx     context.Context // the frame is not begun once this has ended
	data    []byte
	callID  uint16        // the tx_id of a request, and 0 in any other frame
	own     bool          // it is a channel's own message, which nobody needs drained
	taken   func()        // if set, runs before the peer can see any of the frame
	written chan struct{} // if set, is closed once the stream has all of it
}

// writeFrames has a goroutine to itself, so that a caller can give up on a
// stalled stream without leaving half a frame on it.
func (s *session) writeFrames(counters *counters) {
	alarm := time.NewTimer(channel.Never)
	defer alarm.Stop()
	var buffer []byte
	for s.ctx.Err() == nil {
		next, sleep, ok := s.driver.next(s)
		if ok {
			// The channel sends no payload that is too large.
			buffer, _ = format2.append(buffer[:0], Frame(next.Frame), next.Seq)
			s.write(s.outgoingOf(next, buffer), counters)
			continue
		}
		alarm.Reset(sleep)
		select {
		case <-s.ctx.Done():
		case <-s.kick:
		case <-alarm.C:
		case out := <-s.outgoing:
			s.write(out, counters)
		}
	}
}

func (s *session) outgoingOf(next channel.Outgoing, data []byte) outgoing {
	out := outgoing{ctx: context.Background(), data: data, own: next.MsgID == channel.OwnID}
	if next.Call == nil {
		return out
	}
	// A call that is relayed has no ticket.
	if t, ok := next.Call.Tag.(*ticket); ok {
		if out.ctx, out.callID = t.ctx, next.TxID; next.TxID == 0 {
			out.written = t.ended
		}
	}
	return out
}

func (s *session) write(out outgoing, counters *counters) {
	if out.taken != nil {
		out.taken()
	}
	if hasEnded(out.ctx) || s.ctx.Err() != nil {
		return
	}
	counters.sent.Add(1)
	if !out.own {
		s.output.begin(out.callID)
	}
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
