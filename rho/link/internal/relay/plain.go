package relay

import (
	"bytes"
	"slices"

	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

// TxIDs hands out those of format 1, which the link's own calls draw on too.
type TxIDs interface {
	Take() (txID uint16, ok bool)
	Free(txID uint16)
}

// A plainCall is a client's call in format 1, which goes to the node under another tx_id.
type plainCall struct {
	client              *Client
	msgID               uint16
	clientTxID, outTxID uint16
}

// PassPlain returns a client's frame of format 1 as it is to go to the node, or false if it cannot.
func (c *Client) PassPlain(f channel.Frame) (channel.Frame, bool) {
	if f.TxID == 0 || f.MsgID == channel.FailureID {
		return f, f.TxID == 0
	}
	// A plain link never says that a call is lost, so the oldest makes room.
	if len(c.plainCalls) == mostCalls {
		c.plainCalls[0].end()
	}
	txID, ok := c.hub.txIDs.Take()
	if ok {
		p := &plainCall{c, f.MsgID, f.TxID, txID}
		c.plainCalls, c.hub.plainCallers[txID] = append(c.plainCalls, p), p
	}
	f.TxID = txID
	return f, ok
}

func (p *plainCall) end() {
	c := p.client
	c.plainCalls = slices.DeleteFunc(c.plainCalls, func(other *plainCall) bool { return other == p })
	delete(c.hub.plainCallers, p.outTxID)
	c.hub.txIDs.Free(p.outTxID)
}

// SentPlain takes a frame that goes to the node in format 1. A call is copied only if the node is known to speak that,
// or the clients would take a channel for a plain link.
func (h *Hub) SentPlain(f channel.Frame) {
	if h.isIdle() || f.TxID == 0 || h.host != nil && (h.host.State() != channel.Plain || !h.host.HeardPlain()) {
		return
	}
	var caller *Client
	if p := h.plainCallers[f.TxID]; p != nil {
		caller = p.client
	}
	h.showPlain(f, caller)
}

// HeardPlain takes a frame of the node's in format 1, and reports whether it answers a client's call.
func (h *Hub) HeardPlain(f channel.Frame) bool {
	if h.isIdle() {
		return false
	}
	p := h.plainCallers[f.TxID]
	switch {
	case p == nil:
		h.showPlain(f, nil)
		return false
	case p.msgID != f.MsgID: // Otherwise it is the call's echo.
		p.end()
		h.showPlain(f, p.client)
		p.client.sendPlain(channel.Frame{MsgID: f.MsgID, TxID: p.clientTxID, Payload: bytes.Clone(f.Payload)})
	}
	return true
}

func (h *Hub) showPlain(f channel.Frame, except *Client) {
	f = channel.Frame{MsgID: f.MsgID, Payload: bytes.Clone(f.Payload)}
	for _, c := range h.clients {
		if c != except {
			c.sendPlain(f)
		}
	}
}

func (c *Client) sendPlain(f channel.Frame) {
	c.plainFrames.push(f, len(f.Payload), func(channel.Frame) {})
	c.wake()
}
