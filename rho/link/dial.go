package link

import (
	"context"
	"io"
	"time"

	"github.com/rules-rho/rules_rho/rho/link/internal/socket"
)

const (
	minBackoff = 50 * time.Millisecond
	maxBackoff = 2 * time.Second
)

// An Opener opens a fresh stream to a peer. The context bounds the attempt,
// not the stream.
type Opener func(ctx context.Context) (io.ReadWriteCloser, error)

// Dial is [Open] for the address tcp://host:port or unix://path. The Dial of
// the subpackage serial takes serial devices as well.
func Dial(ctx context.Context, address string, options Options) (*Conn, error) {
	open, err := socket.Opener(ctx, address)
	if err != nil {
		return nil, err
	}
	return Open(ctx, open, options)
}

// Open starts a link over a stream from open. The context bounds the first
// attempt only. Under [Options.Redial] a failed attempt is no error: the link
// starts in the state [Down].
func Open(ctx context.Context, open Opener, options Options) (*Conn, error) {
	stream, err := open(ctx)
	if !options.Redial {
		if err != nil {
			return nil, err
		}
		return NewConn(stream, options), nil
	}
	c := newConn(options)
	var first *session
	if err == nil {
		first = c.attach(stream)
	}
	go c.redial(open, first, err)
	return c, nil
}

// redial runs one session after another. It starts with s, or else with the
// reason that there is none.
func (c *Conn) redial(open Opener, s *session, cause error) {
	defer c.finish()
	backoff := minBackoff
	for {
		if s != nil {
			began := time.Now()
			cause = c.receive(s)
			// A peer that accepts and hangs up at once is no reason to hurry.
			if time.Since(began) > backoff {
				backoff = minBackoff
			}
		}
		if c.Err() != nil {
			return
		}
		c.report(Down, cause)
		s = c.reopen(open, &backoff)
	}
}

// reopen returns a new session, or nil if the link is closed first.
func (c *Conn) reopen(open Opener, backoff *time.Duration) *session {
	for {
		select {
		case <-c.ctx.Done():
			return nil
		case <-time.After(*backoff):
		}
		*backoff = min(2**backoff, maxBackoff)
		if stream, err := open(c.ctx); err == nil {
			return c.attach(stream)
		}
	}
}
