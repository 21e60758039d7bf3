package capture

import (
	"cmp"
	"hash/crc32"
)

const (
	maxDescription = 1 << 20
	// maxKnown bounds the descriptions that are remembered for a board that is flashed back.
	maxKnown = 16
	// After a gap, a frame with a seq up to this may be the first that was heard of a new firmware.
	bootSeq = 3
)

// A listener follows which schema a channel's node speaks, from the announcements and the pieces of description that it overhears.
type listener struct {
	// given is the user's schema, or nil.
	given   *Schema
	current *Schema
	// firmware is that of the last announcement, and sure is set while there is no sign that another has taken over.
	firmware Firmware
	sure     bool
	// counting is set once the node has sent format 2 on this stream, most recently under seq.
	counting bool
	seq      uint8
	pieces   []byte
	known    map[Firmware]*Schema
}

// hear takes each record in order, and returns its schema. Before the description has come, that is an awaited one.
func (l *listener) hear(r Record) *Schema {
	switch {
	case r.Kind == Up, r.Kind == Frame && r.From == Node && r.Format == 1:
		l.current, l.sure, l.counting = l.given, false, false
	case r.Kind == Frame && r.From == Node:
		announcement, announces := r.Announcement()
		mayHaveBooted := r.Seq <= bootSeq && r.Seq != (l.seq+1)%64
		if !l.counting {
			l.await(l.given)
		} else if mayHaveBooted && (!l.sure || !announces && !l.isAwaiting()) {
			l.await(l.current.known())
		}
		if l.counting, l.seq = true, r.Seq; announces {
			l.announce(announcement.Firmware)
		} else if fields, ok := r.Own(kindDescription); ok && len(fields) > 4 {
			l.addPiece(little.Uint32(fields), fields[4:])
		}
	}
	return l.current
}

// await begins a schema that the next announcement will name.
func (l *listener) await(meanwhile *Schema) {
	l.current, l.sure = &Schema{awaited: true, meanwhile: meanwhile}, false
}

func (l *listener) isAwaiting() bool { return l.current != nil && l.current.awaited }

func (l *listener) announce(firmware Firmware) {
	known := l.known[firmware]
	switch {
	case firmware == l.firmware && l.sure:
		return
	case firmware == l.firmware:
	case l.sure:
		l.await(l.given)
	case known == nil && l.current.meanwhile != l.given:
		// What came since the gap must not be read as the former firmware's, even if no description follows.
		l.settle(l.given)
		l.await(l.given)
	}
	if firmware != l.firmware {
		l.pieces = nil
	}
	if l.firmware, l.sure = firmware, true; known != nil || firmware.Size == 0 || firmware.Size > maxDescription {
		l.settle(cmp.Or(known, l.given))
	}
}

func (l *listener) addPiece(offset uint32, data []byte) {
	if !l.sure || !l.isAwaiting() || uint64(offset) > uint64(len(l.pieces)) {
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
		l.known[l.firmware] = l.given.With(description)
		l.settle(l.known[l.firmware])
	}
}

func (l *listener) settle(schema *Schema) {
	if schema == nil {
		schema = noSchema
	}
	l.current.outcome.Store(schema)
	l.current = schema
}
