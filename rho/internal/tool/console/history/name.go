package history

import (
	"bytes"
	"errors"
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/internal/tool/console/catalog"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// name says what a good frame is, by the node's present schema.
func (h *History) name(r capture.Record, t int64) Frame {
	edition := h.editions.all[h.eras[len(h.eras)-1].Edition]
	f := Frame{
		T: t, Edition: edition.number, Sent: r.From == capture.Host,
		ID: r.Frame.MsgID, Tx: r.Frame.TxID, Format: r.Format, Seq: r.Seq, Bytes: r.Frame.Payload,
	}
	switch f.ID {
	case 0:
		if f.Kind = Channel; len(f.Bytes) > 0 {
			f.Name = catalog.OwnName(f.Bytes[0])
		}
		if f.Name == "" {
			f.Name, f.Note = "channel ?", "a kind that this release does not know"
		}
	case link.FailureID:
		h.meter.replied(r, t)
		h.nameFailure(&f, h.meter.askedOf(r))
	default:
		m := h.nameMessage(&f, r.Frame, edition)
		if f.OfCall = f.Tx != 0 || m != nil && m.RPC != nil; f.Tx != 0 {
			h.followCall(&f, r, m)
		}
	}
	return f
}

// nameMessage returns the frame's message, or nil.
func (h *History) nameMessage(f *Frame, frame link.Frame, edition *edition) *catalog.Message {
	var message *dynamic.Message
	err := dynamic.ErrUnknownID
	if edition.decoder != nil {
		message, err = edition.decoder.Decode(frame)
	}
	if err == nil {
		m := edition.catalog.Of(message.Type())
		f.Name, f.OutOfRange = m.Name, message.Validate() != nil
		return m
	}
	m := edition.catalog.Only(f.ID)
	isUnnamed := errors.Is(err, dynamic.ErrUnknownID) || errors.Is(err, dynamic.ErrSealed)
	if isUnnamed {
		h.meter.totals.Unknown++
	} else {
		h.meter.totals.Misfits++
	}
	if f.Note = err.Error(); m == nil || isUnnamed {
		f.Kind, f.Name = Unknown, fmt.Sprintf("0x%04X", f.ID)
		return nil
	}
	f.Kind, f.Name = Misfit, m.Name
	return m
}

func (h *History) followCall(f *Frame, r capture.Record, m *catalog.Message) {
	var rpc *schema.RPC
	asked := h.meter.askedOf(r)
	isAnswer := asked != nil && !asked.answered
	if m != nil && m.RPC != nil {
		rpc, isAnswer = m.RPC, m.Role != catalog.Request
	}
	if isAnswer {
		h.meter.replied(r, f.T)
	} else if h.meter.requested(r, f.T, rpc) && f.Note == "" {
		f.Note = "sent again"
	}
}

func (h *History) nameFailure(f *Frame, asked *call) {
	f.Kind, f.Name, f.OfCall = Failure, "Failed call", true
	failure, ok := link.ParseFailure(f.Bytes)
	if !ok {
		f.Note = "it is not a version byte of 1 and a code"
		h.meter.totals.Misfits++
		return
	}
	if f.Note = failure.Code.String(); asked == nil || asked.rpc == nil {
		return
	}
	f.Note = fmt.Sprintf("%s failed with %v", asked.rpc.Name, failure.Code)
	if detail := asked.rpc.Error; detail != nil && dynamic.New(detail).UnmarshalBinary(failure.Detail) == nil {
		f.Name = detail.FullName()
	}
}

func (h *History) nameDamage(r capture.Record, t int64) Frame {
	f := Frame{T: t, Kind: Damaged, Name: "Damaged", Sent: r.From == capture.Host, Bytes: r.Data, Note: r.Reason.Error()}
	switch {
	case IsText(r.Data):
		f.Kind, f.Name, f.Note = Text, "Text", ""
	case r.Offset == 0 && !f.Sent:
		f.Note += "; the port may have been opened within this frame"
	default:
		h.meter.totals.Damaged++
	}
	return f
}

// IsText reports whether bytes that are no frame are mostly what a program prints. A frame that follows
// a boot log with no zero between is lost with it, so a little that is not text is allowed after a whole line.
func IsText(data []byte) bool {
	const escape, shortest = 0x1b, 4
	printable := 0
	for rest := data; len(rest) > 0; {
		character, size := utf8.DecodeRune(rest)
		if character != utf8.RuneError && (unicode.IsPrint(character) || unicode.IsSpace(character) || character == escape) {
			printable += size
		}
		rest = rest[size:]
	}
	if line := bytes.IndexByte(data, '\n'); line >= 2*shortest && line < len(data)-1 && IsText(data[:line]) {
		return true
	}
	return len(data) >= shortest && 10*printable >= 9*len(data)
}
