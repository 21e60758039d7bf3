// Package relay is the logic of a shared link. Like package channel it has no
// clock, goroutine, lock or I/O.
//
// For each client a hub plays a channel's node that mirrors the real one: it has
// its description, and boots whenever the real one is greeted anew. So each
// client compares layouts and notices restarts by itself. The hub passes a
// call on once, and repeats it only while the client does.
package relay

import (
	"bytes"
	"slices"

	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

// A Hub joins clients to one link. The methods that hear of the link do nothing on a nil one.
type Hub struct {
	// host is nil on a link that is fixed at format 1.
	host    *channel.Host
	txIDs   TxIDs
	clients []*Client

	// mirrored is what the clients' nodes stand for, or nil.
	mirrored *mirror
	// held has the frames that wait to be put down to a firmware, or for its description.
	held queue[news]
	// lost is the host's count of lost frames, as the clients have been told it.
	lost uint64

	// callers has the client of each call that is passed on in format 2, and plainCallers each in format 1.
	callers      map[*channel.Call]*Client
	plainCallers map[uint16]*plainCall
	// servers has the client that serves each of the edge's rpcs, and asks the node's calls that wait for one.
	servers map[uint16]*Client
	asks    []*ask

	// chunk is where an upload's bytes pass from one end to the other.
	chunk [uploadAhead]byte
}

// news is a frame for every client but one. An event has an era, and the copy of a call a firmware.
type news struct {
	frame    channel.Frame
	era      *channel.Era
	firmware *channel.Firmware
	except   *Client
}

// New returns a hub with no clients.
func New(host *channel.Host, txIDs TxIDs) *Hub {
	return &Hub{
		host: host, txIDs: txIDs,
		callers: map[*channel.Call]*Client{}, plainCallers: map[uint16]*plainCall{}, servers: map[uint16]*Client{},
	}
}

func (h *Hub) isIdle() bool { return h == nil || len(h.clients) == 0 }

// Event takes one of a channel's node.
func (h *Hub) Event(f channel.Frame, era *channel.Era) {
	if !h.isIdle() {
		h.hold(news{frame: f, era: era})
	}
}

// Copy shows a channel's call or answer to the clients, but for the one that made the call.
// It has no tx_id, so that none can take it for its own.
func (h *Hub) Copy(f channel.Frame, of *channel.Call) {
	if !h.isIdle() {
		h.copy(f, h.callers[of])
	}
}

func (h *Hub) copy(f channel.Frame, except *Client) {
	_, firmware := h.host.Node()
	h.hold(news{frame: channel.Frame{MsgID: f.MsgID, Payload: f.Payload}, firmware: firmware, except: except})
	h.release()
}

func (h *Hub) hold(n news) {
	n.frame.Payload = bytes.Clone(n.frame.Payload)
	h.held.push(n, len(n.frame.Payload), func(news) { h.skip(1) })
}

func (h *Hub) skip(frames uint64) {
	for _, c := range h.clients {
		c.node.Skip(frames)
	}
}

// Settle does what has become possible. It follows anything that may have changed the host or a client.
func (h *Hub) Settle(now channel.Time) {
	if h.isIdle() || h.host == nil {
		return
	}
	if lost := h.host.Stats().Lost; lost != h.lost {
		h.skip(lost - h.lost)
		h.lost = lost
	}
	h.follow(now)
	h.release()
	for _, c := range h.clients {
		c.tend(now)
	}
	h.asks = slices.DeleteFunc(h.asks, func(a *ask) bool { return a.tend(now) })
}

// isReady reports whether the clients' nodes stand for the one that the host has greeted.
func (h *Hub) isReady() bool {
	if h.mirrored == nil || h.host.State() != channel.Ready {
		return false
	}
	node, firmware := h.host.Node()
	return firmware == h.mirrored.firmware && node.Number == h.mirrored.announcement.Number
}

// follow boots the clients' nodes once a new greeting is complete, with its description.
func (h *Hub) follow(now channel.Time) {
	node, firmware := h.host.Node()
	if h.mirrored != nil && firmware == nil {
		h.mirrored = nil
		h.bootClients(now)
	}
	if h.isReady() || h.host.State() != channel.Ready {
		return
	}
	description, whole, err := firmware.Description()
	if err != nil {
		// An empty description would turn the clients' check off, and a bad one makes it refuse.
		description = unreadableDescription()
	} else if !whole {
		return
	}
	h.mirrored = newMirror(node, firmware, description, h.mirrored)
	h.bootClients(now)
}

func (h *Hub) bootClients(now channel.Time) {
	for _, c := range h.clients {
		c.boot(now)
	}
}

// release passes on what the mirrored firmware has sent, and drops what another has.
func (h *Hub) release() {
	_, current := h.host.Node()
	for h.held.len() > 0 {
		n, decided := h.held.front(), true
		if n.era != nil {
			n.firmware, decided = n.era.Firmware()
		}
		isMirrored := h.mirrored != nil && n.firmware == h.mirrored.firmware
		switch {
		case !decided, n.firmware != nil && n.firmware == current && !isMirrored:
			return
		case !isMirrored:
			h.skip(1)
		default:
			for _, c := range h.clients {
				if c != n.except {
					c.publish(n.frame)
				}
			}
		}
		h.held.pop()
	}
}
