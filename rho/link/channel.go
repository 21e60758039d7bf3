package link

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
	"github.com/rules-rho/rules_rho/rho/link/internal/relay"
)

// A driver gives a channel's logic its clock, its lock and its stream. There is one for the life of a Conn.
type driver struct {
	epoch time.Time

	mu  sync.Mutex
	end channel.End // nil if the link is fixed at format 1
	// One of these is the end.
	host *channel.Host
	node *channel.Node
	// session is the only one that may work the end.
	session *session
	// changed is closed, and replaced, when the host has news for those who wait.
	changed     chan struct{}
	seenChanges uint64
	streams     streamTable
	// hub is nil until the link is shared.
	hub *relay.Hub
}

func (d *driver) init(options Options) {
	d.epoch, d.changed = time.Now(), make(chan struct{})
	switch {
	case options.Node != nil:
		d.node = channel.NewNode(options.Node.Build, options.Mux.description)
		d.end = d.node
	case options.FrameFormat != 1:
		d.host = channel.NewHost(rand.Uint32(), options.FrameFormat == 2)
		d.end = d.host
	}
}

func (d *driver) now() channel.Time { return time.Since(d.epoch) }

// work runs f under the lock, and then wakes whoever may have something to do.
func (d *driver) work(f func(now channel.Time)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := d.now()
	f(now)
	d.hub.Settle(now)
	d.broadcast()
	if d.session != nil && !d.isPlain() {
		signal(d.session.kick)
	}
}

func (d *driver) broadcast() {
	if d.host != nil && d.host.Changes() != d.seenChanges {
		d.seenChanges = d.host.Changes()
		close(d.changed)
		d.changed = make(chan struct{})
	}
}

// signal wakes the one receiver of a channel that has room for one.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (d *driver) isPlain() bool {
	return d.end == nil || d.host != nil && d.host.State() == channel.Plain
}

// speaksPlain reports whether a new call goes in format 1.
func (d *driver) speaksPlain() bool {
	return d.isPlain() || d.host != nil && d.host.State() == channel.Seeking
}

func (d *driver) attach(s *session) {
	d.work(func(now channel.Time) {
		if d.session = s; d.end != nil {
			d.end.NewStream(now)
		}
	})
}

// next returns the channel's next frame for a session's writer, or else how long that may sleep.
func (d *driver) next(s *session) (out channel.Outgoing, sleep time.Duration, ok bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.end == nil || d.session != s {
		return out, channel.Never, false
	}
	now := d.now()
	out, wake, ok := d.end.Next(now)
	if out.IsNewCall() {
		d.hub.Copy(out.Frame, out.Call)
	}
	d.broadcast()
	if wake == channel.Never {
		return out, wake, ok
	}
	return out, wake - now, ok
}

func (d *driver) sentPlain(frame Frame) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.host != nil {
		d.host.SentPlain(channel.Frame(frame))
	}
	d.hub.SentPlain(channel.Frame(frame))
}

// watchGreeting reports whether a channel's node has been greeted, and gives a channel that is closed when that may have changed.
func (d *driver) watchGreeting() (greeted bool, changed <-chan struct{}) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.host != nil && d.host.State() == channel.Ready, d.changed
}

// until waits for a condition on the host, which it checks under the lock.
func (d *driver) until(ctx context.Context, s *session, holds func() bool) error {
	for {
		var changed chan struct{}
		d.work(func(channel.Time) {
			if d.session != s || !holds() {
				changed = d.changed
			}
		})
		if changed == nil {
			return nil
		}
		if _, err := await(ctx, s, changed); err != nil {
			return err
		}
		if err := context.Cause(s.ctx); err != nil {
			return err
		}
	}
}

// deliver2 handles a good frame of format 2.
func (c *Conn) deliver2(s *session, frame Frame, seq uint8) (arrival channel.Arrival) {
	d := &c.driver
	if d.end == nil {
		return channel.Arrival{Kind: channel.Unmatched}
	}
	d.work(func(now channel.Time) {
		switch arrival = d.end.Receive(now, channel.Frame(frame), seq); arrival.Kind {
		case channel.Event:
			d.streams.deliver(frame, arrival.Era, &c.counters)
			d.hub.Event(channel.Frame(frame), arrival.Era)
		case channel.NewRequest:
			if r, _ := c.options.Mux.lookup(frame.MsgID); d.hub.Request(now, arrival.Request, channel.Frame(frame), r.handler != nil) {
				return
			}
			c.serveOnChannel(s, now, arrival.Request, frame)
		}
	})
	return arrival
}

// deliver1 handles a good frame of format 1. It reports whether the link speaks that, and whether it answers a call of a share's client.
func (c *Conn) deliver1(frame Frame) (spoken, relayed bool) {
	d := &c.driver
	d.work(func(now channel.Time) {
		if spoken = d.end == nil || d.end.ReceivePlain(now, channel.Frame(frame)); !spoken {
			return
		}
		if frame.TxID == 0 {
			d.streams.deliver(frame, nil, &c.counters)
		}
		relayed = d.hub.HeardPlain(channel.Frame(frame))
	})
	return spoken, relayed
}

func (d *driver) noise() {
	if d.node != nil {
		d.work(d.node.ReceiveNoise)
	}
}
