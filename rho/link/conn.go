package link

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

// Options adjusts a [Conn]. The zero value is ready to use.
//
// The hooks run one at a time on the goroutine that reads the stream, so a
// slow one delays calls. They must not keep the bytes that they are given.
type Options struct {
	// Redial makes [Dial] and [Open] keep trying, with back-off, whenever the
	// peer cannot be reached, from the first attempt until Close.
	Redial bool
	// Mux answers the peer's calls. Without one, a plain link answers no frame.
	Mux *Mux
	// OnState is told each new state, and the cause of any but [Up].
	OnState func(state State, cause error)
	// OnBytes sees every byte that arrives, before it is decoded.
	OnBytes func([]byte)
	// OnFrame sees every good frame that arrives.
	OnFrame func(Frame)
	// OnDrop sees everything else that arrives.
	OnDrop func(*DropError)

	// FrameFormat fixes the format at 1, a plain link, or 2, a channel. At 0
	// the link speaks the one that it last heard, starting with 1.
	FrameFormat int
	// Adapt translates a message whose layout differs from the node's, where that can be done.
	Adapt bool
	// OnLayoutError is told each [ErrLayout], also of a node's call or a
	// published event, which no caller sees. Unlike the others, it runs on any goroutine.
	OnLayoutError func(error)
	// OnSeq is told the sender's count of each good frame of format 2, just before OnFrame sees the frame.
	OnSeq func(seq uint8)
	// Node, if set, makes the link play a channel's node. It describes itself by the layouts of its Mux.
	Node *NodeOptions
}

// A Conn is a link to one peer. It is safe for concurrent use.
type Conn struct {
	options       Options
	driver        driver
	ctx           context.Context
	cancel        context.CancelCauseFunc
	done          chan struct{}
	calls         callTable
	subscriptions subscriptionTable
	counters      counters

	mu      sync.Mutex
	session *session // the latest, which may have ended
}

// NewConn starts a link over stream, and closes the stream when the link
// ends. Closing the stream must interrupt its Read and Write.
func NewConn(stream io.ReadWriteCloser, options Options) *Conn {
	c := newConn(options)
	go c.runOnce(c.attach(stream))
	return c
}

func newConn(options Options) *Conn {
	c := &Conn{options: options, done: make(chan struct{})}
	c.ctx, c.cancel = context.WithCancelCause(context.Background())
	c.driver.init(options)
	if options.FrameFormat < 0 || options.FrameFormat > 2 || options.FrameFormat == 1 && options.Node != nil {
		c.cancel(fmt.Errorf("%w: FrameFormat is %d, and may be 0 or 2, or without Node 1", ErrClosed, options.FrameFormat))
	}
	return c
}

// Close ends the link, with every waiting call and every subscription, and
// returns the result of closing the stream. A serial port first sends what
// Send has written, and discards the requests that it still holds.
func (c *Conn) Close() error {
	c.cancel(ErrClosed)
	if s := c.latestSession(); s != nil {
		return s.closeStream()
	}
	return nil
}

// Done returns a channel that is closed once the link has ended for good and
// its last hook has returned.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Err returns nil until the link has ended for good. Then it returns
// [ErrClosed], or an error that wraps [ErrDown] and the stream's own.
func (c *Conn) Err() error { return context.Cause(c.ctx) }

// Send writes a message that expects no answer, once. Until the peer's format
// is known it goes in format 1, which a channel's node does not take.
func (c *Conn) Send(ctx context.Context, msgID uint16, payload []byte) error {
	_, err := c.run(ctx, errand{use: shape.Publish, msgID: msgID, payload: payload})
	return err
}

func (c *Conn) latestSession() *session {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.session
}

func (c *Conn) liveSession() (*session, error) {
	if err := c.Err(); err != nil {
		return nil, err
	}
	if s := c.latestSession(); s != nil && s.ctx.Err() == nil {
		return s, nil
	}
	return nil, ErrDown
}

func (c *Conn) attach(stream io.ReadWriteCloser) *session {
	s := startSession(c.ctx, stream, &c.driver, &c.counters)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.session = s
	return s
}

func (c *Conn) runOnce(s *session) {
	c.cancel(c.receive(s))
	c.finish()
}

func (c *Conn) finish() {
	c.subscriptions.closeAll()
	c.report(Closed, c.Err())
	close(c.done)
}

// receive handles what arrives until the session ends, and returns why it did.
func (c *Conn) receive(s *session) error {
	c.report(Up, nil)
	if c.options.Mux != nil {
		go c.publishEvents(s)
	}
	var stream io.Reader = s.stream
	if c.options.OnBytes != nil {
		stream = io.TeeReader(stream, hookWriter(c.options.OnBytes))
	}
	frames := NewReader(stream)
	var drop *DropError
	for {
		frame, err := frames.Next()
		switch {
		case err == nil:
			c.deliver(s, frame, frames)
		case errors.As(err, &drop):
			c.counters.dropped.Add(1)
			if errors.Is(drop.Reason, ErrNewer) {
				c.counters.newer.Add(1)
			}
			c.driver.noise()
			if c.options.OnDrop != nil {
				c.options.OnDrop(drop)
			}
		default:
			s.fail(err)
			return context.Cause(s.ctx)
		}
	}
}

func (c *Conn) deliver(s *session, frame Frame, from *Reader) {
	c.counters.received.Add(1)
	if c.options.OnSeq != nil && from.framing == format2 {
		c.options.OnSeq(from.seq)
	}
	if c.options.OnFrame != nil {
		c.options.OnFrame(frame)
	}
	var matched bool
	if from.framing == format1 {
		spoken, relayed := c.deliver1(frame)
		c.subscriptions.deliver(frame, &c.counters)
		matched = relayed || spoken && c.dispatch(s, frame)
	} else {
		arrival := c.deliver2(s, frame, from.seq)
		if arrival.Kind != channel.Echo && frame.MsgID != channel.OwnID {
			c.subscriptions.deliver(frame, &c.counters)
		}
		matched = arrival.Kind != channel.Unmatched
	}
	if !matched {
		c.counters.unmatched.Add(1)
	}
}

// dispatch handles a frame of format 1. It reports false for a request or an answer that nothing takes.
func (c *Conn) dispatch(s *session, frame Frame) bool {
	route, isResponse := c.options.Mux.lookup(frame.MsgID)
	if frame.TxID == 0 {
		// This is an event, or else a request that cannot be answered.
		return route.handler == nil
	}
	switch match := c.calls.answer(frame); {
	case match == firstAnswer:
		return true
	case match == lateAnswer, frame.MsgID == FailureID, c.options.Mux == nil:
		return false
	case route.handler != nil:
		return s.serve(route, frame)
	case match == strayResponse, isResponse:
		return false
	}
	return s.refuse(frame.TxID, CodeNotFound)
}

func (f Frame) clone() Frame {
	f.Payload = bytes.Clone(f.Payload)
	return f
}

type hookWriter func([]byte)

func (hook hookWriter) Write(data []byte) (int, error) {
	hook(data)
	return len(data), nil
}
