// Package export turns a capture into files for other programs: CSV for spreadsheets, and MCAP for Foxglove and PlotJuggler.
// Its memory depends on the schema, and not on the length of the capture.
package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// An Export is one run over a capture.
type Export struct {
	Capture io.Reader
	// Schema, if set, takes the place of the files that were recorded.
	Schema *capture.Schema
	// Tell is given warnings, and at the end the counts.
	Tell func(news string)
}

// A sample is one message of the capture.
type sample struct {
	time time.Time
	// elapsed counts from the capture's first record.
	elapsed time.Duration
	from    capture.Side
	txID    uint16
	message *schema.Message
	// wire has passed the message's checks, and has all its extensions.
	wire []byte
}

// A sink takes the samples in order. What it has taken is whole once it is finished, even after an error.
type sink interface {
	add(sample) error
	finish() error
}

type run struct {
	Export
	sink     sink
	start    time.Time
	readings map[*capture.Schema]reading
	late     capture.LateAnswers
	// calls has the rpc that each side last called under a tx_id.
	calls [2]map[uint16]*schema.RPC
	wire  []byte

	exported, undecoded, damaged int64
	firstFault                   error
}

// A reading is how the frames of one recorded schema are decoded.
type reading struct {
	decoder *dynamic.Decoder
	err     error
}

func (e Export) to(ctx context.Context, s sink) error {
	r := &run{Export: e, sink: s, readings: map[*capture.Schema]reading{}, calls: [2]map[uint16]*schema.RPC{{}, {}}}
	records := capture.NewReader(e.Capture)
	err := r.takeAll(ctx, records)
	if r.exported == 0 {
		return cmp.Or(err, r.nothingExported())
	}
	if err := s.finish(); err != nil {
		return err
	}
	if records.WasCut() {
		e.Tell(capture.CutNews)
	}
	if r.firstFault != nil {
		e.Tell("the first frame that does not decode: " + r.firstFault.Error())
	}
	e.Tell(fmt.Sprintf("%d messages exported; left out: %d that do not decode, %d damaged", r.exported, r.undecoded, r.damaged))
	return err
}

func (r *run) nothingExported() error {
	switch {
	case r.firstFault == nil:
		return errors.New("the capture has no messages")
	case errors.Is(r.firstFault, capture.ErrNoSchema), errors.Is(r.firstFault, dynamic.ErrNoSchema):
		return fmt.Errorf("none of the capture's frames decodes: %w; give --schema", r.firstFault)
	}
	return fmt.Errorf("none of the capture's frames decodes: %w", r.firstFault)
}

func (r *run) takeAll(ctx context.Context, records *capture.Reader) error {
	for ctx.Err() == nil {
		record, err := records.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if r.start.IsZero() {
			r.start = record.Time
		}
		if record = r.late.Unwrap(record); record.Kind == capture.Damage {
			r.damaged++
		} else if record.Kind == capture.Frame && record.Frame.MsgID != 0 {
			if err := r.take(record); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (r *run) take(record capture.Record) error {
	messages, err := r.decode(record)
	if err != nil {
		if r.undecoded++; r.firstFault == nil {
			r.firstFault = fmt.Errorf("id %d: %w", record.Frame.MsgID, err)
		}
	}
	for _, message := range messages {
		// A message that was decoded can be written.
		r.wire, _ = message.AppendBinary(r.wire[:0])
		if err := r.sink.add(sample{record.Time, record.Time.Sub(r.start), record.From, record.Frame.TxID, message.Type(), r.wire}); err != nil {
			return err
		}
		r.exported++
	}
	return nil
}

func (r *run) decode(record capture.Record) ([]*dynamic.Message, error) {
	frame := record.Frame
	if frame.MsgID == link.FailureID {
		caller := capture.Host - record.From
		if frame.TxID == 0 {
			// A shared port shows both halves of another program's call as the node's.
			caller = record.From
		}
		return failedCall(frame.Payload, r.calls[caller][frame.TxID])
	}
	how := r.readingOf(record.Schema)
	if how.err != nil {
		return nil, how.err
	}
	message, err := how.decoder.Decode(frame)
	if err != nil {
		delete(r.calls[record.From], frame.TxID)
		return nil, err
	}
	if rpc := message.Type().RPC; rpc != nil && rpc.Request == message.Type() {
		r.calls[record.From][frame.TxID] = rpc
	}
	return []*dynamic.Message{message}, nil
}

func (r *run) readingOf(recorded *capture.Schema) reading {
	how, known := r.readings[recorded]
	if !known {
		s := recorded
		if r.Schema != nil {
			s = r.Schema.With(recorded.Description())
		}
		how.decoder, how.err = s.Decoder()
		r.readings[recorded] = how
	}
	return how
}
