package relay

import (
	"bytes"
	"maps"
	"slices"
	"time"

	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

const (
	// mostCalls bounds those of one client that are under way, in each format.
	mostCalls = 256
	// mostPublished is how many of a client's events may wait for the line.
	mostPublished = 16
	// tendEvery is how often a client's writer comes back while a time limit runs.
	tendEvery = 100 * time.Millisecond
)

// A Client is one program's place at a hub.
type Client struct {
	hub *Hub
	// wake tells its writer that Next may have a frame.
	wake func()
	node *channel.Node

	// events wait in its node, and plainFrames for its writer.
	events      queue[*channel.Call]
	plainFrames queue[channel.Frame]
	// published has its own events that wait in the host.
	published  []*channel.Call
	calls      []*call
	plainCalls []*plainCall
}

// Join adds a client.
func (h *Hub) Join(now channel.Time, wake func()) *Client {
	c := &Client{hub: h, wake: wake}
	c.node = channel.NewNode("", func() []byte {
		if h.mirrored == nil {
			return nil
		}
		return h.mirrored.description
	})
	if h.isIdle() && h.host != nil {
		h.mirrored, h.held, h.lost = nil, queue[news]{}, h.host.Stats().Lost
	}
	h.clients = append(h.clients, c)
	c.boot(now)
	return c
}

// Leave ends the client's calls. What it has published is still sent.
func (c *Client) Leave(now channel.Time) {
	h := c.hub
	c.node.NewStream(now)
	c.tend(now)
	for len(c.plainCalls) > 0 {
		c.plainCalls[0].end()
	}
	maps.DeleteFunc(h.servers, func(_ uint16, server *Client) bool { return server == c })
	h.Settle(now)
	h.clients = slices.DeleteFunc(h.clients, func(other *Client) bool { return other == c })
}

func (c *Client) boot(now channel.Time) {
	if m := c.hub.mirrored; m != nil {
		c.node.Mirror(m.announcement)
	}
	c.node.NewStream(now)
	c.events = queue[*channel.Call]{}
	c.wake()
}

func (c *Client) publish(f channel.Frame) {
	for c.events.len() > 0 && !c.events.front().IsQueued() {
		c.events.pop()
	}
	event := &channel.Call{MsgID: f.MsgID, IsEvent: true, Payload: f.Payload}
	c.node.Submit(0, event)
	c.events.push(event, len(f.Payload), func(oldest *channel.Call) {
		c.node.Abandon(0, oldest)
		c.node.Skip(1)
	})
	c.wake()
}

// Receive takes a good frame of format 2. Like a node that is away, it ignores that while the real one is.
func (c *Client) Receive(now channel.Time, f channel.Frame, seq uint8) {
	h := c.hub
	if !h.isReady() {
		return
	}
	defer c.wake()
	switch arrival := c.node.Receive(now, f, seq); arrival.Kind {
	case channel.NewRequest:
		c.passOn(now, arrival.Request, f)
	case channel.Event:
		event := &channel.Call{MsgID: f.MsgID, IsEvent: true, Payload: bytes.Clone(f.Payload), For: h.mirrored.firmware}
		h.host.Submit(now, event)
		c.published = append(c.published, event)
	}
}

// ReceiveNoise takes bytes that are no good frame, or one in a format that the node does not speak.
func (c *Client) ReceiveNoise(now channel.Time) {
	if c.hub.isReady() {
		c.node.ReceiveNoise(now)
		c.wake()
	}
}

// IsAhead reports whether the client publishes faster than the line takes it. Its reader should then wait.
func (c *Client) IsAhead() bool {
	c.published = slices.DeleteFunc(c.published, func(event *channel.Call) bool { return !event.IsQueued() })
	return len(c.published) >= mostPublished
}

// Next returns a frame for the client, and its format. If that is 0, wake says when to ask again.
func (c *Client) Next(now channel.Time) (out channel.Outgoing, format int, wake channel.Time) {
	if c.plainFrames.len() > 0 {
		return channel.Outgoing{Frame: c.plainFrames.pop()}, 1, now
	}
	if c.hub.mirrored == nil {
		return out, 0, channel.Never
	}
	out, wake, ok := c.node.Next(now)
	if ok {
		return out, 2, now
	}
	if len(c.calls)+len(c.hub.asks) > 0 {
		wake = min(wake, now+tendEvery)
	}
	return out, 0, wake
}
