// Package traffic does the work of the commands that speak a schema: encode,
// decode, monitor, call, send and probe. All of it streams, in constant memory.
package traffic

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// Counts says what became of a stream of frames.
type Counts struct {
	Decoded int64
	// Unnamed counts good frames that are sealed, or whose id the schema lacks.
	Unnamed int64
	// Misfits counts good frames whose id is known and whose payload does not decode.
	Misfits int64
	// Dropped counts damaged frames and runs of noise.
	Dropped, DroppedBytes int64
	// Own counts the channel's own messages, and Lost the frames that a live channel has missed.
	Own, Lost int64
}

func (c Counts) String() string {
	text := fmt.Sprintf("%d decoded, %d unknown or sealed, %d not decodable, %d dropped (%d bytes)",
		c.Decoded, c.Unnamed, c.Misfits, c.Dropped, c.DroppedBytes)
	if c.Own > 0 {
		text += fmt.Sprintf(", %d of the channel's own", c.Own)
	}
	if c.Lost > 0 {
		text += fmt.Sprintf(", %d lost", c.Lost)
	}
	return text
}

// Frames shows frames, one a line.
type Frames struct {
	Decoder *dynamic.Decoder
	// Fallback, if set, is the message of a frame whose id is unknown.
	Fallback *schema.Message
	// Follower, if set, brings the node's own layouts to bear on a channel's frames.
	Follower *Follower
	JSON     bool
	Counts   Counts

	// schema is nil if the node is to give one.
	schema *schema.Schema
	// rpcErrors holds the messages that a failed call may carry.
	rpcErrors []*schema.Message
	line      []byte
}

// A vocabulary names frames, unless it has a refusal for them all.
type vocabulary struct {
	decoder   *dynamic.Decoder
	rpcErrors []*schema.Message
	refusal   error
	// translates is set if the decoder may.
	translates bool
}

func (f *Frames) given() *vocabulary { return &vocabulary{decoder: f.Decoder, rpcErrors: f.rpcErrors} }

// NewFrames returns Frames that knows the ids of a schema, which may be nil.
func NewFrames(s *schema.Schema) *Frames {
	if s == nil {
		return &Frames{Decoder: dynamic.NewDecoder(&schema.Schema{})}
	}
	f := &Frames{Decoder: dynamic.NewDecoder(s), schema: s}
	for _, namespace := range s.Namespaces {
		for _, rpc := range namespace.RPCs {
			if rpc.Error != nil {
				f.rpcErrors = append(f.rpcErrors, rpc.Error)
			}
		}
	}
	return f
}

// An Arrival is a frame or a drop, as it came off a line.
type Arrival struct {
	// At is zero in a capture that has no times.
	At    time.Time
	Frame link.Frame
	// Format and Seq are the frame's. FromHost is set for one that is known not to be the node's.
	Format   int
	Seq      uint8
	FromHost bool
	// Sided is set where both directions are shown, so that a line names its sender.
	Sided bool
	Drop  *link.DropError
}

// Take shows an arrival, now or once it is known how to read it. It does not keep the arrival's bytes.
func (f *Frames) Take(out io.Writer, a Arrival) error {
	if f.Follower != nil {
		return f.Follower.take(f, out, a)
	}
	return f.show(out, a, f.given())
}

// EndStream shows what still waits. Any later arrival may be another node's.
func (f *Frames) EndStream(out io.Writer) error {
	if f.Follower == nil {
		return nil
	}
	f.Follower.interrupt()
	return f.Follower.release(f, out, true)
}

// Decode shows each frame of a capture, and what lies between them. It fails
// at the end if anything was damaged, or at odds with the schema.
func (f *Frames) Decode(out io.Writer, capture io.Reader) error {
	if err := cmp.Or(f.takeAll(out, link.NewReader(capture)), f.EndStream(out)); err != nil {
		return err
	}
	if f.Counts.Misfits+f.Counts.Dropped > 0 {
		return fmt.Errorf("the capture has faults: %v", f.Counts)
	}
	return nil
}

func (f *Frames) takeAll(out io.Writer, frames *link.Reader) error {
	var drop *link.DropError
	for {
		frame, err := frames.Next()
		if errors.Is(err, link.ErrCutOff) {
			// Ctrl-C or bad hex also cuts a frame off, which is no fault of the frame.
			if _, cause := frames.Next(); !errors.Is(cause, io.EOF) {
				return cause
			}
		}
		switch {
		case err == nil:
			err = f.Take(out, Arrival{Frame: frame, Format: frames.Format(), Seq: frames.Seq()})
		case errors.As(err, &drop):
			err = f.Take(out, Arrival{Drop: drop})
		case errors.Is(err, io.EOF):
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// event is an arrival, with all that is known of it.
type event struct {
	Arrival

	own     *ownMessage
	failure *link.CallError
	// message is the frame's, or the detail of its failure. Without one, undecoded holds those bytes.
	message   *dynamic.Message
	undecoded []byte
	// extra is what follows the message, which a reader ignores.
	extra  []byte
	reason error
}

var (
	errBadFailure     = errors.New("a failed call that is not a version byte of 1 and a code")
	errChannelMessage = errors.New("a channel's own message")
)

func (f *Frames) read(a Arrival, v *vocabulary) event {
	if a.Drop != nil {
		f.Counts.Dropped++
		f.Counts.DroppedBytes += a.Drop.Size
		return event{Arrival: a}
	}
	frame := a.Frame
	e := event{Arrival: a, undecoded: frame.Payload}
	if frame.MsgID == 0 {
		if e.own, e.reason = parseOwn(frame.Payload); e.own != nil {
			e.undecoded, e.extra = nil, e.own.extra
		}
	} else if frame.MsgID != link.FailureID {
		e.message, e.reason = f.decode(frame, v)
	} else if failure, ok := link.ParseFailure(frame.Payload); !ok {
		e.reason = errBadFailure
	} else {
		// The frame does not say which rpc failed, so its detail is named only if one error message fits.
		e.failure, e.undecoded = failure, failure.Detail
		if fits := exactFits(v.rpcErrors, failure.Detail); len(fits) == 1 {
			e.message = fits[0]
		}
	}
	if e.message != nil {
		// The length of a payload that may have been translated says nothing.
		if e.undecoded, e.extra = nil, e.undecoded[min(len(e.undecoded), e.message.Type().WireSize()):]; v.translates {
			e.extra = nil
		}
	}
	switch {
	case frame.MsgID == 0:
		f.Counts.Own++
	case e.reason == nil:
		f.Counts.Decoded++
	case errors.Is(e.reason, dynamic.ErrUnknownID) || errors.Is(e.reason, dynamic.ErrSealed) || errors.Is(e.reason, errUnknownSender):
		f.Counts.Unnamed++
	default:
		f.Counts.Misfits++
	}
	return e
}

func (f *Frames) decode(frame link.Frame, v *vocabulary) (*dynamic.Message, error) {
	if v.refusal != nil {
		return nil, v.refusal
	}
	message, err := v.decoder.Decode(frame)
	if f.Fallback != nil && errors.Is(err, dynamic.ErrUnknownID) {
		if fits := exactFits([]*schema.Message{f.Fallback}, frame.Payload); len(fits) == 1 {
			return fits[0], nil
		}
	}
	return message, err
}

func (f *Frames) show(out io.Writer, a Arrival, v *vocabulary) error {
	if e := f.read(a, v); f.JSON {
		f.line = e.appendJSON(f.line[:0])
	} else {
		f.line = e.appendText(f.line[:0])
	}
	f.line = append(f.line, '\n')
	_, err := out.Write(f.line)
	return err
}

// exactFits returns the bytes as each type that reads all of them.
func exactFits(types []*schema.Message, data []byte) (fits []*dynamic.Message) {
	for _, t := range types {
		if !layout.Of(t).MayEndAt(len(data)) {
			continue
		}
		if message := dynamic.New(t); message.UnmarshalBinary(data) == nil {
			fits = append(fits, message)
		}
	}
	return fits
}
