// Package link carries messages between a Go program and a node over any byte
// stream.
//
// [AppendFrame] and [Unframe] convert one frame without allocating, and a
// [Reader] finds the frames in a stream. A [Conn] adds calls, subscriptions
// and redialling, and with a [Mux] it answers calls as a node does. Serial
// ports are in the subpackage serial.
//
// A frame's check catches accidents, not attackers: nothing here
// authenticates or encrypts.
package link
