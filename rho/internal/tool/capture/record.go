// Package capture keeps what crosses a link: both directions, with times, damage and the schema.
//
// A [Tap] turns a live connection into [Record] values, a [Writer] stores them as pcapng, and a [Reader] gives them back.
// docs/captures.md defines the file, which every later release must open.
package capture

import (
	"errors"
	"time"

	"github.com/rules-rho/rules_rho/rho/link"
)

// A Kind says what a record is.
type Kind uint8

// The kinds of record.
const (
	Frame  Kind = iota + 1 // a good frame
	Damage                 // bytes that are no good frame, such as a boot log
	Up                     // a stream was opened
	Down                   // it ended
)

// A Side is one end of a link.
type Side uint8

// The sides.
const (
	Node Side = iota
	Host
)

func (s Side) String() string {
	if s == Node {
		return "node"
	}
	return "host"
}

// A Record is one thing that happened on a link. Its bytes are its own, so it may be kept.
type Record struct {
	Time time.Time
	Kind Kind
	// From is who sent a Frame or Damage.
	From Side
	// Data is the bytes on the line, without the zeros around them. For Down it is the cause, as text.
	Data []byte

	// Frame, Format (1 or 2) and Seq are those of a Frame. A channel's own messages have the id 0.
	Frame  link.Frame
	Format int
	Seq    uint8

	// Reason is why Damage is no frame, as in a [link.DropError], and Offset is its place in what its side sent on this stream.
	Reason error
	Offset int64

	// Schema is what to read the frame with. It may be nil.
	Schema *Schema
}

// Drop returns Damage as a link reports it.
func (r Record) Drop() *link.DropError {
	return &link.DropError{Reason: r.Reason, Offset: r.Offset, Size: int64(len(r.Data)), Data: r.Data}
}

// errDamaged stands for a reason that a later release has added.
var errDamaged = errors.New("damaged")

// Reasons lists the causes of damage. Files store the index, so it only grows at its end.
var Reasons = []error{
	errDamaged, link.ErrCOBS, link.ErrShort, link.ErrLength, link.ErrCheck, link.ErrZeroID,
	link.ErrTooLarge, link.ErrCutOff, link.ErrPacking, link.ErrHead, link.ErrNewer,
}
