package link

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

// NodeOptions makes a [Conn] play a channel's node.
type NodeOptions struct {
	// Build names the program to the host, in up to 63 bytes.
	Build string

	_ struct{} // Keys are required, so that this can grow.
}

// Peer is what a host knows of the other end.
type Peer struct {
	// FrameFormat is 1 for a plain link, 2 for a channel whose node has been
	// greeted, and 0 until either is known. The rest is for a channel alone.
	FrameFormat int
	// Build is the node's name for its firmware. It is not checked to be printable.
	Build string
	// Slots is how many calls the node takes at once.
	Slots int
	// MaxPayload is the longest that it takes whole, and QueueSize how many bytes may wait for it.
	MaxPayload, QueueSize int
	// PieceSize is that of a transfer's pieces, or 0 if it has no transfers.
	PieceSize int
	// DescriptionSize is the length of what [Conn.Description] would fetch.
	DescriptionSize int
	// DescriptionFetched is how much of that has arrived.
	DescriptionFetched int

	_ struct{}
}

// Peer returns what is known of the node now.
func (c *Conn) Peer() Peer {
	if c.State() != Up {
		return Peer{}
	}
	c.driver.mu.Lock()
	defer c.driver.mu.Unlock()
	return c.driver.peer()
}

func (d *driver) peer() Peer {
	switch {
	case d.end == nil, d.host != nil && d.isPlain() && d.host.HeardPlain():
		return Peer{FrameFormat: 1}
	case d.host == nil:
		return Peer{FrameFormat: 2}
	case d.host.State() != channel.Ready:
		return Peer{}
	}
	node, firmware := d.host.Node()
	return Peer{
		FrameFormat: 2, Build: node.Build, Slots: node.Slots, MaxPayload: node.MaxPayload, QueueSize: node.Queue,
		PieceSize: node.Piece, DescriptionSize: int(node.DescriptionSize), DescriptionFetched: firmware.Fetched(),
	}
}

// Greet asks for a channel without waiting to hear one, and returns once the
// peer's format is known. A plain link that has nothing to say never answers,
// so give ctx a deadline; the link then goes on as before.
func (c *Conn) Greet(ctx context.Context) (peer Peer, err error) {
	s, err := c.liveSession()
	if err != nil {
		return Peer{}, err
	}
	d := &c.driver
	err = d.until(ctx, s, func() bool {
		if peer = d.peer(); peer.FrameFormat == 0 {
			d.host.Seek(true)
		}
		return peer.FrameFormat != 0
	})
	if err != nil && d.host != nil {
		d.work(func(channel.Time) { d.host.Seek(false) })
	}
	return peer, err
}

// Description greets the node if need be, and returns its layouts in the form
// of docs/layouts.md, which package dynamic turns into a schema. They are
// empty if it has none. On a plain link the error is [ErrNoChannel].
func (c *Conn) Description(ctx context.Context) ([]byte, error) {
	for {
		peer, err := c.Greet(ctx)
		if err != nil {
			return nil, err
		}
		if peer.FrameFormat == 1 || c.driver.host == nil {
			return nil, fmt.Errorf("asking for a description: %w", ErrNoChannel)
		}
		if description, err := c.fetchDescription(ctx); !errors.Is(err, channel.ErrReroute) {
			return description, err
		}
	}
}

func (c *Conn) fetchDescription(ctx context.Context) ([]byte, error) {
	s, err := c.liveSession()
	if err != nil {
		return nil, err
	}
	firmware, err := c.driver.greetedFirmware(ctx, s)
	if err != nil {
		return nil, err
	}
	v, err := c.driver.verdictsOn(ctx, s, firmware)
	if err != nil {
		return nil, err
	}
	return bytes.Clone(v.description), nil
}

// ChannelStats counts what only a channel knows, over the life of a [Conn].
type ChannelStats struct {
	Lost         uint64 // the peer's frames that never came whole, as their seq shows
	Newer        uint64 // frames of a later format, which are dropped
	Repeats      uint64 // calls sent again for want of a reply
	Restarts     uint64 // times that the peer was found to have restarted
	LayoutErrors uint64 // calls, streams and samples that failed with [ErrLayout]
	// RoundTrip is smoothed, and 0 until it has been measured on this stream.
	RoundTrip time.Duration

	_ struct{}
}

// ChannelStats returns the counts so far.
func (c *Conn) ChannelStats() ChannelStats {
	var stats channel.Stats
	if d := &c.driver; d.end != nil {
		d.mu.Lock()
		stats = d.end.Stats()
		d.mu.Unlock()
	}
	return ChannelStats{
		Lost: stats.Lost, Repeats: stats.Repeats, Restarts: stats.Restarts, RoundTrip: stats.RoundTrip,
		Newer: c.counters.newer.Load(), LayoutErrors: c.counters.layoutErrors.Load(),
	}
}
