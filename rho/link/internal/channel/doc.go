// Package channel is the logic of both ends of a channel, as
// docs/channel-protocol.md gives it. It has no clock, goroutine, lock or I/O,
// so that it can be simulated.
//
// Its driver passes in what arrives, and the time. Frames are pulled from Next
// when the line can take one, and are never queued here. So a call that is
// given up is not sent late, and nothing of one greeting follows the next.
//
// A [Host] and a [Node] each have a caller, which repeats its own calls, and a
// callee, which answers the other's at most once.
package channel
