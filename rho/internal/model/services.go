package model

import "github.com/rules-rho/rules_rho/rho/internal/base/diag"

// Transfer says whether a call carries a stream of bytes, and which way.
type Transfer uint8

// The kinds of Transfer.
const (
	NoTransfer Transfer = iota
	Upload
	Download
)

// String returns "upload", "download" or "no transfer".
func (t Transfer) String() string {
	switch t {
	case Upload:
		return "upload"
	case Download:
		return "download"
	}
	return "no transfer"
}

// Event is a message that a service publishes.
type Event struct {
	// Name is that of its message, without the namespace.
	Name, Doc string
	// Span covers the name after "event".
	Span    diag.Span
	Message *Message
	// Service is the service in which it is written.
	Service *Service
}

// Transfer returns what the rpc carries between its request and its response.
func (r *RPC) Transfer() Transfer { return r.added.orNone().Transfer }

// IsEdge reports whether the rpc belongs to a service with @edge, so that the node calls it.
func (r *RPC) IsEdge() bool { return r.Service != nil && r.Service.IsEdge() }

// IsEdge reports whether the service has @edge: the edge serves its rpcs and publishes its events.
func (s *Service) IsEdge() bool { return s.added.orNone().Edge }

// Events returns each inherited event once, and then the service's own. The result is shared.
func (s *Service) Events() []*Event { return s.added.orNone().Events }

// EventOf returns the event that declares a message, or else the first that names it, or nil.
// All the events of one message go the same way.
func EventOf(m *Message) *Event { return m.added.orNone().Event }

// DeclaresMessage reports whether an event has braces of its own, rather than naming a message.
func DeclaresMessage(e *Event) bool { return e.Span == e.Message.Span }
