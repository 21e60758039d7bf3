// Package link carries messages between a Go program and a node over any byte
// stream.
//
// [AppendFrame] and [Unframe] convert one frame without allocating, and a
// [Reader] finds the frames in a stream. A [Conn] adds calls, subscriptions
// and redialling, and with a [Mux] it answers the peer's calls. Serial ports
// are in the subpackage serial.
//
// A Conn speaks the frame format that it last heard. Format 1 is a plain link,
// which sends each frame once. Format 2 is a channel: calls are repeated and
// run at most once, restarts are noticed, layouts are compared, and there are
// transfers. The program is the same for both.
//
// A frame's check catches accidents, not attackers: nothing here
// authenticates or encrypts.
package link
