package channel

// This file has what a relay needs beyond a driver: it plays a node whose calls a host passes on.

// Mirror gives a node the build and limits of another, from its next boot.
func (n *Node) Mirror(other Announcement) { n.self = other }

// Skip shows the host that so many frames were lost on their way here.
func (n *Node) Skip(frames uint64) { n.nextSeq = (n.nextSeq + uint8(max(frames%64, 1))) % 64 }

// Hush holds WORKING back, so that the caller keeps its slot, and goes on repeating the call for as long as it wants it.
func (r *Request) Hush() { r.hushed = true }

// Unhush sends WORKING.
func (r *Request) Unhush(now Time) { r.hushed, r.replyAt = false, now }

// AskedAt returns when the call, or a repeat of it, last came.
func (r *Request) AskedAt() Time { return r.askedAt }

// IsWorking reports whether the callee has said that it has begun the call, or agreed to the transfer.
func (c *Call) IsWorking() bool { return c.working || c.Transfer != nil && c.Transfer.phase != opening }

// IsQueued reports whether the call or event still waits its turn.
func (c *Call) IsQueued() bool { return c.queued != nil }
