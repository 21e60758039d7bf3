package traffic

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// greetingPatience is how long a peer may take to answer a greeting before it is taken for a plain link.
const greetingPatience = time.Second

// Connect dials, greets, and returns the link with a schema: the one given, or if that is nil the node's own.
// It gives up once nothing useful has happened for timeout, and ctx does not bound the life of the link.
func (p Peer) Connect(ctx context.Context, given *schema.Schema, options link.Options, timeout time.Duration) (*link.Conn, *schema.Schema, error) {
	conn, err := p.dialWithin(ctx, options, timeout)
	if err != nil {
		return nil, nil, err
	}
	if given == nil {
		given, err = p.SchemaOf(ctx, conn, timeout)
	} else {
		err = p.greet(ctx, conn, timeout)
	}
	if err != nil {
		_ = conn.Close()
		return nil, nil, err
	}
	return conn, given, nil
}

func (p Peer) dialWithin(ctx context.Context, options link.Options, timeout time.Duration) (*link.Conn, error) {
	ctx, cancel := context.WithDeadline(ctx, time.Now().Add(p.Dialer.Settle).Add(timeout))
	defer cancel()
	conn, err := p.Dial(ctx, options)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%s: no connection within the timeout of %v", p.Address, timeout)
	}
	return conn, err
}

// askForChannel reports nothing: a plain link does not answer, and is then spoken to as one.
func askForChannel(ctx context.Context, conn *link.Conn) {
	attempt, cancel := context.WithTimeout(ctx, greetingPatience)
	defer cancel()
	_, _ = conn.Greet(attempt)
}

// greet falls back to a plain link if there is no answer, unless the format is fixed or a channel has been heard.
func (p Peer) greet(ctx context.Context, conn *link.Conn, timeout time.Duration) error {
	if p.FrameFormat != 2 {
		timeout = min(timeout, greetingPatience)
	}
	attempt, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	switch _, err := conn.Greet(attempt); {
	case err == nil || ctx.Err() != nil:
		return ctx.Err()
	case !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, link.ErrDown) || conn.Err() != nil:
		return fmt.Errorf("%s: %w", p.Address, err)
	case p.FrameFormat == 2 && errors.Is(err, context.DeadlineExceeded):
		return p.silence(conn, timeout)
	}
	return nil
}

// identify greets until the peer's format is known. A plain link ignores greetings, so a quiet peer
// also gets a call with no bytes, which is no message of any schema and which a plain link refuses.
func (p Peer) identify(ctx context.Context, conn *link.Conn, timeout time.Duration) (link.Peer, error) {
	const unlikelyID = 0x7FFF
	attempt, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if p.FrameFormat == 0 {
		defer time.AfterFunc(min(timeout/2, greetingPatience), func() { _, _ = conn.Call(attempt, unlikelyID, link.FailureID, nil) }).Stop()
	}
	peer, err := conn.Greet(attempt)
	switch {
	case err == nil || ctx.Err() != nil:
		return peer, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return peer, p.silence(conn, timeout)
	}
	return peer, fmt.Errorf("%s: %w", p.Address, err)
}

func (p Peer) silence(conn *link.Conn, timeout time.Duration) error {
	stats, hint := conn.Stats(), p.silenceHint()
	switch {
	case p.FrameFormat == 2 && stats.Received > 0:
		hint = "; if it is a plain link, leave out --frame-format 2"
	case stats.Dropped > 0 && p.IsSerial():
		hint = "; check the baud rate"
	}
	return fmt.Errorf("%s: no answer to a greeting within the timeout of %v (frames meanwhile: %d good, %d dropped)%s",
		p.Address, timeout, stats.Received, stats.Dropped, hint)
}

// SchemaOf asks the node on a link for its schema, as after it has been reflashed. Its errors say what to do.
func (p Peer) SchemaOf(ctx context.Context, conn *link.Conn, timeout time.Duration) (*schema.Schema, error) {
	peer, err := p.identify(ctx, conn, timeout)
	if err != nil {
		return nil, err
	}
	if peer.FrameFormat == 1 {
		return nil, fmt.Errorf("%s: %w", p.Address, errPlainLink)
	}
	description, err := p.describe(ctx, conn, timeout)
	if err != nil {
		return nil, err
	}
	s, err := description.Schema()
	if err != nil {
		return nil, fmt.Errorf("%s: %w; give --schema", p.Address, err)
	}
	return s, nil
}

var errPlainLink = errors.New("it is a plain link, and only a channel's node can describe itself; give --schema")

// describe waits for as long as a description keeps coming, since a large one takes a while on a slow line.
func (p Peer) describe(ctx context.Context, conn *link.Conn, timeout time.Duration) (*dynamic.Description, error) {
	// This allows for a quarter of a line of 9,600 baud.
	const perByte = 4 * time.Millisecond
	began, fetched := time.Now(), 0
	for {
		attempt, cancel := context.WithTimeout(ctx, timeout)
		description, err := dynamic.Describe(attempt, conn)
		cancel()
		if err == nil || ctx.Err() != nil {
			return description, ctx.Err()
		} else if !errors.Is(err, context.DeadlineExceeded) {
			return nil, fmt.Errorf("%s: %w", p.Address, err)
		}
		peer := conn.Peer()
		if peer.DescriptionFetched <= fetched || time.Since(began) > timeout+time.Duration(peer.DescriptionFetched)*perByte {
			return nil, fmt.Errorf("%s: the node sent %d of the %d bytes of its description, and no more within the timeout of %v",
				p.Address, peer.DescriptionFetched, peer.DescriptionSize, timeout)
		}
		fetched = peer.DescriptionFetched
	}
}
