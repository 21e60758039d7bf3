package relay

import (
	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

// A mirror is what a hub knows of the node under one greeting.
type mirror struct {
	announcement channel.Announcement
	firmware     *channel.Firmware
	description  []byte
	// rpcs is by the request's id, which several versions may share.
	rpcs map[uint16][]*shape.RPC
}

func newMirror(announcement channel.Announcement, firmware *channel.Firmware, description []byte, former *mirror) *mirror {
	m := &mirror{announcement, firmware, description, map[uint16][]*shape.RPC{}}
	if former != nil && former.firmware == firmware {
		m.rpcs = former.rpcs
	} else if schema, err := shape.Parse(description); err == nil { // Each client reports a bad one for itself.
		for _, rpc := range schema.RPCs {
			m.rpcs[rpc.Request.ID] = append(m.rpcs[rpc.Request.ID], rpc)
		}
	}
	return m
}

// unreadableDescription returns a part that ends before its length.
func unreadableDescription() []byte { return []byte{shape.PlainPart} }

// rpcOf returns nil for a request that the description lacks.
func (m *mirror) rpcOf(request channel.Frame) (found *shape.RPC) {
	for _, rpc := range m.rpcs[request.MsgID] {
		if found == nil || len(request.Payload) > 0 && request.Payload[0] == rpc.Namespace.Version {
			found = rpc
		}
	}
	return found
}
