package capture

import "github.com/rules-rho/rules_rho/rho/link"

// The kinds of a channel's own messages that this package reads. docs/channel-protocol.md has their fields.
const (
	kindAnnounce    = 0x81
	kindDescription = 0x83
	kindWorking     = 0x84
	kindLate        = 0x85
)

// An Announcement is what a channel's node says of itself.
type Announcement struct {
	// Number is that of the greeting, or 0 after boot.
	Number   uint32
	Firmware Firmware
	Build    string
}

// Firmware tells descriptions apart, by their length and CRC-32.
type Firmware struct{ Size, Check uint32 }

// Own returns the fields of a channel's own message of one kind, if that is what the record is.
func (r Record) Own(kind byte) (fields []byte, ok bool) {
	if r.Kind != Frame || r.Frame.MsgID != 0 || len(r.Frame.Payload) == 0 || r.Frame.Payload[0] != kind {
		return nil, false
	}
	return r.Frame.Payload[1:], true
}

// Announcement reads the record as one.
func (r Record) Announcement() (Announcement, bool) {
	const firmwareAt, buildAt = 12, 21
	fields, _ := r.Own(kindAnnounce)
	if r.From != Node || len(fields) < buildAt || len(fields) < buildAt+int(fields[buildAt-1]) {
		return Announcement{}, false
	}
	return Announcement{
		Number:   little.Uint32(fields),
		Firmware: Firmware{little.Uint32(fields[firmwareAt:]), little.Uint32(fields[firmwareAt+4:])},
		Build:    string(fields[buildAt:][:fields[buildAt-1]]),
	}, true
}

// LateAnswers turns the LATE message of a slow call into the answer that it holds. The zero value is ready to use.
type LateAnswers struct{ txIDs map[uint16]uint16 }

// Unwrap takes each record in order. It returns a LATE with the Frame of its answer, and any other as it is.
func (l *LateAnswers) Unwrap(r Record) Record {
	if fields, _ := r.Own(kindWorking); len(fields) >= 2 {
		if l.txIDs == nil {
			l.txIDs = map[uint16]uint16{}
		}
		l.txIDs[little.Uint16(fields)] = r.Frame.TxID
	} else if fields, _ := r.Own(kindLate); len(fields) >= 4 {
		r.Frame = link.Frame{MsgID: little.Uint16(fields[2:]), TxID: l.txIDs[little.Uint16(fields)], Payload: fields[4:]}
	}
	return r
}
