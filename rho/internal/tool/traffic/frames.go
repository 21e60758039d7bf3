// Package traffic does the work of the commands that speak a schema: encode,
// decode, monitor and call. All of it streams, in constant memory.
package traffic

import (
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
}

func (c Counts) String() string {
	return fmt.Sprintf("%d decoded, %d unknown or sealed, %d not decodable, %d dropped (%d bytes)",
		c.Decoded, c.Unnamed, c.Misfits, c.Dropped, c.DroppedBytes)
}

// Frames shows frames, one a line.
type Frames struct {
	Decoder *dynamic.Decoder
	// Fallback, if set, is the message of a frame whose id is unknown.
	Fallback *schema.Message
	JSON     bool
	Counts   Counts

	// rpcErrors holds the messages that a failed call may carry.
	rpcErrors []*schema.Message
	line      []byte
}

// NewFrames returns Frames that knows the ids of a schema.
func NewFrames(s *schema.Schema) *Frames {
	f := &Frames{Decoder: dynamic.NewDecoder(s)}
	for _, namespace := range s.Namespaces {
		for _, rpc := range namespace.RPCs {
			if rpc.Error != nil {
				f.rpcErrors = append(f.rpcErrors, rpc.Error)
			}
		}
	}
	return f
}

// Decode shows each frame of a capture, and what lies between them. It fails
// at the end if anything was damaged, or at odds with the schema.
func (f *Frames) Decode(out io.Writer, capture io.Reader) error {
	frames := link.NewReader(capture)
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
			err = f.show(out, f.read(frame))
		case errors.As(err, &drop):
			err = f.show(out, f.dropped(drop))
		case errors.Is(err, io.EOF) && f.Counts.Misfits+f.Counts.Dropped > 0:
			return fmt.Errorf("the capture has faults: %v", f.Counts)
		case errors.Is(err, io.EOF):
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// event is a frame or a drop, with all that is known of it.
type event struct {
	// at is zero in a capture, which has no times.
	at    time.Time
	frame link.Frame
	drop  *link.DropError

	failure *link.CallError
	// message is the frame's, or the detail of its failure. Without one, undecoded holds those bytes.
	message   *dynamic.Message
	undecoded []byte
	// extra is what follows the message, which a reader ignores.
	extra  []byte
	reason error
}

var errBadFailure = errors.New("a failed call that is not a version byte of 1 and a code")

func (f *Frames) read(frame link.Frame) event {
	e := event{frame: frame, undecoded: frame.Payload}
	if frame.MsgID != link.FailureID {
		e.message, e.reason = f.decode(frame)
	} else if failure, ok := link.ParseFailure(frame.Payload); !ok {
		e.reason = errBadFailure
	} else {
		// The frame does not say which rpc failed, so its detail is named only if one error message fits.
		e.failure, e.undecoded = failure, failure.Detail
		if fits := exactFits(f.rpcErrors, failure.Detail); len(fits) == 1 {
			e.message = fits[0]
		}
	}
	if e.message != nil {
		e.undecoded, e.extra = nil, e.undecoded[min(len(e.undecoded), e.message.Type().WireSize()):]
	}
	switch {
	case e.reason == nil:
		f.Counts.Decoded++
	case errors.Is(e.reason, dynamic.ErrUnknownID) || errors.Is(e.reason, dynamic.ErrSealed):
		f.Counts.Unnamed++
	default:
		f.Counts.Misfits++
	}
	return e
}

func (f *Frames) decode(frame link.Frame) (*dynamic.Message, error) {
	message, err := f.Decoder.Decode(frame)
	if f.Fallback != nil && errors.Is(err, dynamic.ErrUnknownID) {
		if fits := exactFits([]*schema.Message{f.Fallback}, frame.Payload); len(fits) == 1 {
			return fits[0], nil
		}
	}
	return message, err
}

func (f *Frames) dropped(drop *link.DropError) event {
	f.Counts.Dropped++
	f.Counts.DroppedBytes += drop.Size
	return event{drop: drop}
}

func (f *Frames) show(out io.Writer, e event) error {
	if f.JSON {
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
