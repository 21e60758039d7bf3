package relay

import (
	"bytes"
	"errors"
	"slices"
	"time"

	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

const (
	// lease is how long a call that the node has not begun outlives its last repeat. A host repeats at least twice a second.
	lease = 1500 * time.Millisecond
	// uploadAhead is how much of an upload is handed to the host before it is sent.
	uploadAhead = 16 << 10
)

// A call is a client's, on its way through the host.
type call struct {
	client  *Client
	request *channel.Request
	outward *channel.Call
	// begun is set once the node has said so, and ended once the client can get no more of the call.
	begun, ended bool

	// served is the client's side of a transfer that the node has agreed to.
	served   *channel.NodeTransfer
	supplied bool
	// response waits until the client has the whole of a download.
	response *channel.Frame
}

func (c *Client) passOn(now channel.Time, request *channel.Request, f channel.Frame) {
	h := c.hub
	r := &call{client: c, request: request}
	r.outward = &channel.Call{MsgID: f.MsgID, TakesAny: true, Payload: bytes.Clone(f.Payload), For: h.mirrored.firmware, Done: r.finish}
	if rpc := h.mirrored.rpcOf(f); rpc != nil {
		r.outward.ResponseID, r.outward.TakesAny = rpc.Response.ID, false
		if rpc.Transfer != shape.NoTransfer {
			r.outward.Transfer = &channel.Transfer{IsDownload: rpc.Transfer == shape.Downloads}
		}
	}
	// A transfer may wait long for another client's, and its host must hear something meanwhile.
	if r.outward.Transfer == nil {
		request.Hush()
	}
	request.Forgotten = func() { r.ended = true }
	if len(c.calls) >= mostCalls {
		c.calls[0].fail(channel.CodeNoMem)
	}
	c.calls, h.callers[r.outward] = append(c.calls, r), c
	h.host.Submit(now, r.outward)
}

func (r *call) answer(f channel.Frame) {
	r.client.node.Answer(r.request, f.MsgID, f.Payload)
	r.ended = true
	r.client.wake()
}

func (r *call) fail(code int32) { r.answer(failure(code)) }

func failure(code int32) channel.Frame {
	return channel.Frame{MsgID: channel.FailureID, Payload: channel.Failure(code, nil)}
}

func (r *call) finish(answer channel.Frame, err error) {
	switch answer.Payload = bytes.Clone(answer.Payload); {
	case errors.Is(err, channel.ErrRestarted), errors.Is(err, channel.ErrReroute):
		// The client learns of it when its own node boots.
		r.ended = true
	case errors.Is(err, channel.ErrSilent):
		r.fail(channel.CodeTimeout)
	case errors.Is(err, channel.ErrTooLarge):
		r.fail(channel.CodeNoMem)
	case err != nil:
		r.fail(channel.CodeProtocol)
	default:
		r.client.hub.copy(answer, r.client)
		if t := r.outward.Transfer; t != nil && t.IsDownload && answer.MsgID != channel.FailureID {
			r.response = &answer
		} else {
			r.answer(answer)
		}
	}
}

func (c *Client) tend(now channel.Time) {
	c.calls = slices.DeleteFunc(c.calls, func(r *call) bool {
		if r.tend(now); r.ended {
			c.hub.host.Abandon(now, r.outward)
			delete(c.hub.callers, r.outward)
		}
		return r.ended
	})
}

func (r *call) tend(now channel.Time) {
	host := r.client.hub.host
	switch {
	case r.ended:
	case r.served != nil:
		r.moveBytes()
	case r.begun:
	case r.outward.IsWorking():
		if r.begun = true; r.outward.Transfer != nil {
			r.served = r.client.node.BeginTransfer(now, r.request, r.outward.Transfer.IsDownload, func() {})
		}
		r.request.Unhush(now)
		r.client.wake()
	case now-r.request.AskedAt() > lease+4*host.Stats().RoundTrip:
		host.GaveUp(now, r.request.AskedAt())
		r.fail(channel.CodeTimeout)
	}
}

func (r *call) moveBytes() {
	flow, moved := r.outward.Transfer, 0
	switch {
	case r.response != nil && r.served.Verified():
		r.answer(*r.response)
	case r.response != nil && !r.supplied:
		r.served.Give(nil, true)
		r.supplied, moved = true, 1
	case flow.IsDownload && len(flow.Buffered()) > 0:
		moved = r.served.Give(flow.Buffered(), false)
		flow.Consume(moved)
	case !flow.IsDownload && !r.supplied && len(flow.Buffered()) < uploadAhead:
		chunk := r.client.hub.chunk[:]
		moved = r.served.Take(chunk)
		// The node gets the end only once the client has vouched for every byte.
		r.supplied = moved < len(chunk) && r.served.Verified()
		if !flow.Supply(chunk[:moved], r.supplied) {
			r.fail(channel.CodeNoMem)
		}
	}
	if moved > 0 {
		r.client.wake()
	}
}
