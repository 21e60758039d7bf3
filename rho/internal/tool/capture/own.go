package capture

// The kinds of a channel's own messages that tell of the firmware. docs/channel-protocol.md has their fields.
const (
	kindAnnounce    = 0x81
	kindDescription = 0x83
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
