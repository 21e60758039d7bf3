package traffic

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/rules-rho/rules_rho/rho/link"
)

// Monitor watches a link, and sends nothing on it.
type Monitor struct {
	Frames *Frames
	Peer   Peer
	// Record, if set, is a file for the raw bytes.
	Record string
	// Redial keeps waiting for a peer that is away.
	Redial bool
	// Tell is given what happens to the link, and at the end the counts.
	Tell func(news string)
}

// Run shows frames until parent ends, which gives its error, or the peer hangs up, which gives nil.
func (m Monitor) Run(parent context.Context, out io.Writer) (err error) {
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	show := func(e event) {
		e.at = time.Now()
		if err := m.Frames.show(out, e); err != nil {
			stop(err)
		}
	}
	options := link.Options{
		Redial:  m.Redial,
		OnState: m.tellState,
		OnFrame: func(frame link.Frame) { show(m.Frames.read(frame)) },
		OnDrop:  func(drop *link.DropError) { show(m.Frames.dropped(drop)) },
	}
	if m.Record != "" {
		file, openErr := createRecord(m.Record)
		if openErr != nil {
			return openErr
		}
		defer func() { err = cmp.Or(file.Close(), err) }()
		record := &recording{out: Abandonable(parent, file), fail: stop}
		options.OnBytes = record.add
		options.OnState = func(state link.State, cause error) {
			record.beginStream()
			m.tellState(state, cause)
		}
		options.OnDrop = func(live *link.DropError) {
			if frame, drop := record.place(*live, m.Redial && ctx.Err() == nil); drop != nil {
				show(m.Frames.dropped(drop))
			} else {
				show(m.Frames.read(frame))
			}
		}
	}
	conn, err := m.Peer.Dial(ctx, options)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	<-conn.Done()
	if ctx.Err() == nil && !errors.Is(conn.Err(), io.EOF) {
		return conn.Err()
	}
	return cmp.Or(parent.Err(), context.Cause(ctx))
}

func (m Monitor) tellState(state link.State, cause error) {
	switch {
	case state == link.Up:
		m.Tell("connected")
	case state == link.Down && errors.Is(cause, io.EOF):
		m.Tell("the peer hung up; trying again")
	case state == link.Down:
		m.Tell(cause.Error() + "; trying again")
	case errors.Is(cause, io.EOF):
		m.Tell("the peer hung up; " + m.Frames.Counts.String())
	default:
		m.Tell(m.Frames.Counts.String())
	}
}
