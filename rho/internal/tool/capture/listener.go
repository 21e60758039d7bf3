package capture

import "hash/crc32"

const (
	maxDescription = 1 << 20
	// maxKnown bounds the descriptions that are remembered for a board that is flashed back.
	maxKnown = 16
	// After a gap, an announcement with a seq up to this may be the first that was heard of a new firmware.
	bootSeq = 3
)

// A Listener follows which schema a channel's node speaks, from the announcements and the pieces of description
// that it overhears. The zero value is ready to use.
type Listener struct {
	current *Schema
	// firmware is that of this stream's last announcement, if announced.
	firmware  Firmware
	announced bool
	// used is set once a frame of the node's has been given an awaited schema.
	used bool
	// gap is set if one of those did not follow the last, whose count is seq.
	gap    bool
	seq    uint8
	pieces []byte
	known  map[Firmware]*Schema
}

// Hear takes each record in order, and returns its schema. Before the description has come, that is one which loads once it has.
func (l *Listener) Hear(r Record) *Schema {
	if r.Kind == Frame && r.From == Node {
		l.gap, l.seq = l.gap || l.used && r.Seq != (l.seq+1)%64, r.Seq
	}
	if announcement, ok := r.Announcement(); ok {
		l.announce(announcement.Firmware, r.Seq)
	} else if fields, ok := r.Own(kindDescription); ok && r.From == Node && len(fields) > 4 {
		l.addPiece(little.Uint32(fields), fields[4:])
	} else if r.Kind == Up {
		l.announced = false
		l.await()
	} else if r.Kind == Frame && r.From == Node {
		if r.Format == 1 {
			l.current, l.announced = nil, false
		} else if l.current == nil && !l.announced {
			l.await()
		}
		l.used = true
	}
	return l.current
}

// await begins a schema that is not yet known, unless the present one is such and has no frames.
func (l *Listener) await() {
	if l.current == nil || !l.current.awaited || l.used {
		l.current, l.used, l.gap = &Schema{awaited: true}, false, false
	}
}

func (l *Listener) announce(firmware Firmware, seq uint8) {
	if l.announced && firmware == l.firmware {
		return
	}
	// What a stream brought before its first announcement is of that firmware, unless the node has only now started.
	if l.announced || l.gap && seq <= bootSeq || l.current == nil {
		l.await()
	}
	if firmware != l.firmware {
		l.pieces = nil
	}
	l.firmware, l.announced = firmware, true
	if known := l.known[firmware]; known != nil || firmware.Size == 0 || firmware.Size > maxDescription {
		l.settle(known)
	}
}

func (l *Listener) addPiece(offset uint32, data []byte) {
	if !l.announced || l.current == nil || !l.current.awaited || uint64(offset) > uint64(len(l.pieces)) {
		return
	}
	if int(offset)+len(data) > len(l.pieces) {
		l.pieces = append(l.pieces[:offset], data...)
	}
	if len(l.pieces) < int(l.firmware.Size) {
		return
	}
	description := l.pieces[:l.firmware.Size]
	if l.pieces = nil; crc32.ChecksumIEEE(description) == l.firmware.Check {
		if l.known == nil || len(l.known) == maxKnown {
			l.known = map[Firmware]*Schema{}
		}
		l.known[l.firmware] = Described(description)
		l.settle(l.known[l.firmware])
	}
}

func (l *Listener) settle(schema *Schema) {
	if l.current.awaited {
		l.current.outcome.Store(schema)
	}
	l.current = schema
}
