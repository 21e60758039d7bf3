package traffic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/link"
)

// Monitor watches a link. It sends nothing on a plain one whose schema it has, and on a channel only the channel's own messages.
type Monitor struct {
	Frames *Frames
	Peer   Peer
	// Record, if set, is a file for the raw bytes, or with a name in .pcapng for a capture, which also keeps Schema.
	Record string
	Schema *capture.Schema
	// Redial keeps waiting for a peer that is away.
	Redial bool
	// Tell is given what happens to the link, and at the end the counts.
	Tell func(news string)
}

// watch is one run of a Monitor.
type watch struct {
	Monitor
	out  io.Writer
	stop context.CancelCauseFunc
	// connected and described wake what greets the node, and what fetches its description.
	connected, described chan struct{}

	// mu guards Frames, and keeps news in order with the lines.
	mu sync.Mutex
	// next has the format of the frame that is about to arrive.
	next Arrival
}

// Run shows frames until parent ends, which gives its error, or the peer hangs up, which gives nil.
func (m Monitor) Run(parent context.Context, out io.Writer) (err error) {
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	w := &watch{Monitor: m, out: out, stop: stop, connected: make(chan struct{}, 1), described: make(chan struct{}, 1)}
	if m.Peer.FrameFormat != 1 {
		m.Frames.Follower = &Follower{Adapt: m.Peer.Adapt, Tell: m.Tell, Refuse: w.refuse, Ask: func() { wake(w.described) }}
	}
	options := link.Options{
		Redial:  m.Redial,
		OnState: w.changeState,
		OnSeq:   func(seq uint8) { w.next = Arrival{Format: 2, Seq: seq} },
		OnFrame: func(frame link.Frame) {
			w.take(Arrival{Frame: frame, Format: cmp.Or(w.next.Format, 1), Seq: w.next.Seq})
			w.next = Arrival{}
		},
		OnDrop: func(drop *link.DropError) { w.take(Arrival{Drop: drop}) },
	}
	if m.Record != "" {
		file, openErr := createRecord(m.Record)
		if openErr != nil {
			return openErr
		}
		defer func() { err = cmp.Or(file.Close(), err) }()
		if capture.IsName(m.Record) {
			if m.Peer.Tap, err = recordTo(Abandonable(parent, file), m.Schema, stop); err != nil {
				return err
			}
		} else {
			record := &recording{out: Abandonable(parent, file), fail: stop}
			options.OnBytes = record.add
			options.OnState = func(state link.State, cause error) {
				record.beginStream()
				w.changeState(state, cause)
			}
			options.OnDrop = func(live *link.DropError) { w.take(record.place(*live, m.Redial && ctx.Err() == nil)) }
		}
	}
	conn, err := m.Peer.Dial(ctx, options)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	go w.question(ctx, conn)
	w.expireHolds(conn)
	m.Frames.Counts.Lost = int64(conn.ChannelStats().Lost)
	if errors.Is(conn.Err(), io.EOF) {
		m.Tell("the peer hung up; " + m.Frames.Counts.String())
	} else {
		m.Tell(m.Frames.Counts.String())
	}
	if ctx.Err() == nil && !errors.Is(conn.Err(), io.EOF) {
		return conn.Err()
	}
	return cmp.Or(parent.Err(), context.Cause(ctx))
}

func wake(waiter chan<- struct{}) {
	select {
	case waiter <- struct{}{}:
	default:
	}
}

func (w *watch) locked(work func() error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := work(); err != nil {
		w.stop(err)
	}
}

func (w *watch) take(a Arrival) {
	a.At = time.Now()
	w.locked(func() error { return w.Frames.Take(w.out, a) })
}

// refuse ends the run at a bad description, unless it is to outlast its peers.
func (w *watch) refuse(err error) {
	if w.Redial {
		w.Tell(err.Error())
	} else {
		w.stop(fmt.Errorf("%s: %w", w.Peer.Address, err))
	}
}

// question has the link ask what the follower waits to hear. That reads the answers, and their faults, from the frames.
func (w *watch) question(ctx context.Context, conn *link.Conn) {
	for {
		select {
		case <-w.connected:
			if w.Frames.schema == nil {
				askForChannel(ctx, conn)
			}
		case <-w.described:
			_, _ = conn.Description(ctx)
		case <-ctx.Done():
			return
		}
	}
}

// expireHolds returns when the link has ended.
func (w *watch) expireHolds(conn *link.Conn) {
	ticker := time.NewTicker(holdPatience / 8)
	defer ticker.Stop()
	for {
		select {
		case <-conn.Done():
			return
		case now := <-ticker.C:
			if follower := w.Frames.Follower; follower != nil {
				w.locked(func() error { return follower.expire(w.Frames, w.out, now) })
			}
		}
	}
}

func (w *watch) changeState(state link.State, cause error) {
	w.locked(func() error {
		err := w.Frames.EndStream(w.out)
		switch {
		case state == link.Up:
			w.Tell("connected")
			wake(w.connected)
		case state == link.Down && errors.Is(cause, io.EOF):
			w.Tell("the peer hung up; trying again")
		case state == link.Down:
			w.Tell(cause.Error() + "; trying again")
		}
		return err
	})
}
