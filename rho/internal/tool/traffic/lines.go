package traffic

import (
	"encoding/json"
	"fmt"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// shownOfDrop is how many bytes of a drop a line of text shows.
const shownOfDrop = 256

func (e event) appendText(out []byte) []byte {
	if !e.At.IsZero() {
		out = e.At.AppendFormat(out, "15:04:05.000 ")
	}
	if e.Sided {
		out = append(append(out, e.sender()...), ' ')
	}
	if e.Drop != nil {
		return appendNoise(append(out, e.Drop.Error()...), e.Drop.Data)
	}
	out = fmt.Appendf(out, "id=%d (0x%04[1]X) tx=%d", e.Frame.MsgID, e.Frame.TxID)
	if e.failure != nil {
		out = fmt.Appendf(out, " call failed with %s", e.failure.Code)
	}
	switch {
	case e.own != nil:
		out = e.own.appendText(append(out, ' '))
	case e.message != nil:
		out = appendMessage(append(out, ' '), e.message, false)
	case e.reason != nil:
		out = fmt.Appendf(out, " %s; payload=%x", diag.Printable(e.reason.Error()), e.undecoded)
	case len(e.undecoded) > 0:
		out = fmt.Appendf(out, " detail=%x", e.undecoded)
	}
	if len(e.extra) > 0 {
		out = fmt.Appendf(out, " extra=%x", e.extra)
	}
	return out
}

func (e event) sender() string {
	if e.FromHost {
		return "host"
	}
	return "node"
}

// appendNoise quotes what looks like a board's log, and gives the rest in hex.
func appendNoise(out, data []byte) []byte {
	shown, printable := data[:min(len(data), shownOfDrop)], 0
	for _, b := range shown {
		if ' ' <= b && b <= '~' || b == '\r' || b == '\n' {
			printable++
		}
	}
	switch {
	case len(shown) == 0:
	case 4*printable >= 3*len(shown):
		out = fmt.Appendf(out, ": %q", shown)
	default:
		out = fmt.Appendf(out, ": %x", shown)
	}
	if len(shown) < len(data) {
		out = append(out, "…"...)
	}
	return out
}

func (e event) appendJSON(out []byte) []byte {
	out = append(out, '{')
	if !e.At.IsZero() {
		out = e.At.AppendFormat(out, `"time":"2006-01-02T15:04:05.000000Z07:00",`)
	}
	if e.Sided {
		out = fmt.Appendf(out, `"from":"%s",`, e.sender())
	}
	if e.Drop != nil {
		return fmt.Appendf(out, `"dropped":%d,"offset":%d,"error":%s,"data":"%x"}`, e.Drop.Size, e.Drop.Offset, quote(e.Drop.Reason.Error()), e.Drop.Data)
	}
	out = fmt.Appendf(out, `"id":%d,"tx_id":%d`, e.Frame.MsgID, e.Frame.TxID)
	if e.failure != nil {
		out = fmt.Appendf(out, `,"code":%d`, e.failure.Code)
	}
	switch {
	case e.own != nil:
		out = e.own.appendJSON(append(out, ','))
	case e.message != nil:
		out = appendNamedJSON(append(out, ','), e.message)
	case e.reason != nil:
		out = fmt.Appendf(out, `,"error":%s,"payload":"%x"`, quote(e.reason.Error()), e.undecoded)
	case len(e.undecoded) > 0:
		out = fmt.Appendf(out, `,"detail":"%x"`, e.undecoded)
	}
	if len(e.extra) > 0 {
		out = fmt.Appendf(out, `,"extra":"%x"`, e.extra)
	}
	return append(out, '}')
}

// quote gives text as JSON that cannot act on a terminal.
func quote(text string) []byte {
	// A string always has a JSON form.
	quoted, _ := json.Marshal(diag.Printable(text))
	return quoted
}

func appendNamedJSON(out []byte, message *dynamic.Message) []byte {
	return appendMessage(fmt.Appendf(out, `"message":"%s","value":`, message.Type()), message, true)
}

// appendMessage gives a message as JSON, or as its name and text.
func appendMessage(out []byte, message *dynamic.Message, asJSON bool) []byte {
	if !asJSON {
		return fmt.Append(out, message.Type(), " ", message)
	}
	// Only a message with no type can fail.
	text, _ := message.MarshalJSON()
	return append(out, text...)
}
