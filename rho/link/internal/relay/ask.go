package relay

import (
	"bytes"
	"time"

	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

// searchPatience is how long a client has to say whether it serves an rpc.
const searchPatience = time.Second

// An ask is a call of the node's, on its way to the client that serves it.
type ask struct {
	hub        *Hub
	request    *channel.Request
	frame      channel.Frame
	responseID uint16
	since      channel.Time
	// queries has the question to each client that has not answered it. It is nil until they are asked.
	queries map[*Client]*channel.Call
	// server has the call itself, once that has gone to one.
	server  *Client
	outward *channel.Call
	// answered is set if the server has, and ended once nothing more is to be done.
	answered, ended bool
}

// Request takes a call of a channel's node, and reports whether a client may serve it. If the owner does, the clients only see it.
func (h *Hub) Request(now channel.Time, request *channel.Request, f channel.Frame, ownerServes bool) bool {
	if h.isIdle() {
		return false
	}
	var rpc *shape.RPC
	if !ownerServes && h.isReady() {
		rpc = h.mirrored.rpcOf(f)
	}
	if rpc == nil {
		h.copy(f, nil)
		return false
	}
	f.Payload = bytes.Clone(f.Payload)
	a := &ask{hub: h, request: request, frame: f, responseID: rpc.Response.ID, since: now}
	request.Forgotten = func() { a.ended = true }
	h.asks = append(h.asks, a)
	return true
}

// query sends a call with no bytes, which runs nothing. So only one client ever runs the real one, and none that has stalled is chosen.
func (a *ask) query(now channel.Time, c *Client) {
	h, id := a.hub, a.frame.MsgID
	a.queries[c] = &channel.Call{MsgID: id, ResponseID: a.responseID, Done: func(answer channel.Frame, err error) {
		delete(a.queries, c)
		if err == nil && !isNotFound(answer) && h.servers[id] == nil {
			h.servers[id] = c
		}
	}}
	c.node.Submit(now, a.queries[c])
	c.wake()
}

func isNotFound(answer channel.Frame) bool {
	return answer.MsgID == channel.FailureID && bytes.Equal(answer.Payload, failure(channel.CodeNotFound).Payload)
}

// tend reports whether the call has ended.
func (a *ask) tend(now channel.Time) bool {
	h := a.hub
	switch server := h.servers[a.frame.MsgID]; {
	case a.ended, a.server != nil:
	case server != nil:
		a.server, a.outward = server, &channel.Call{MsgID: a.frame.MsgID, ResponseID: a.responseID, Payload: a.frame.Payload, Done: a.finish}
		h.copy(a.frame, server)
		server.node.Submit(now, a.outward)
		server.wake()
	case a.queries == nil:
		a.queries = map[*Client]*channel.Call{}
		for _, c := range h.clients {
			a.query(now, c)
		}
	case len(a.queries) == 0, now-a.since > searchPatience:
		h.copy(a.frame, nil)
		a.finish(failure(channel.CodeNotFound), nil)
	}
	if a.ended || a.server != nil {
		for c, query := range a.queries {
			c.node.Abandon(now, query)
		}
		clear(a.queries)
	}
	if a.ended && a.server != nil {
		a.server.node.Abandon(now, a.outward)
		// The server has stalled or gone, so the next call looks for one that answers.
		if !a.answered && h.servers[a.frame.MsgID] == a.server {
			delete(h.servers, a.frame.MsgID)
		}
	}
	return a.ended
}

func (a *ask) finish(answer channel.Frame, err error) {
	if err != nil {
		answer = failure(channel.CodeState)
	}
	a.answered, a.ended = err == nil, true
	a.hub.host.Answer(a.request, answer.MsgID, bytes.Clone(answer.Payload))
	a.hub.copy(answer, a.server)
}
