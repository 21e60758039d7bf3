package image

import (
	"encoding/binary"
	"fmt"
)

// The kinds of record in Intel HEX.
const (
	hexData = iota
	hexEnd
	hexSegmentBase
	hexSegmentEntry
	hexLinearBase
	hexLinearEntry
)

const (
	hexRecordSize = 16
	hexWindow     = 1 << 16
	// Below this address objcopy writes the older, segmented records. Doing the same keeps the files equal.
	hexSegmentedEnd = 1 << 20
)

type hexWriter struct {
	text []byte
	base uint64
}

// Hex returns the image as Intel HEX.
func (m *Image) Hex() ([]byte, error) {
	sections, err := m.loaded32("hex")
	if err != nil {
		return nil, err
	}
	var w hexWriter
	for _, s := range sections {
		for address, rest := s.load, s.contents; len(rest) > 0; {
			offset := address % hexWindow
			size := min(len(rest), hexRecordSize, int(hexWindow-offset))
			w.moveTo(address - offset)
			w.record(hexData, uint16(offset), rest[:size]...)
			address, rest = address+uint64(size), rest[size:]
		}
	}
	switch entry := uint32(m.entry); {
	case entry >= hexSegmentedEnd:
		w.record(hexLinearEntry, 0, binary.BigEndian.AppendUint32(nil, entry)...)
	case entry != 0:
		w.record(hexSegmentEntry, 0, byte(entry>>16<<4), 0, byte(entry>>8), byte(entry))
	}
	w.record(hexEnd, 0)
	return w.text, nil
}

// moveTo sets the base of the next records' addresses. It only rises.
func (w *hexWriter) moveTo(base uint64) {
	switch {
	case base == w.base:
	case base < hexSegmentedEnd:
		w.record(hexSegmentBase, 0, byte(base>>12), 0)
	default:
		// Some readers add the two kinds of base.
		if w.base != 0 && w.base < hexSegmentedEnd {
			w.record(hexSegmentBase, 0, 0, 0)
		}
		w.record(hexLinearBase, 0, byte(base>>24), byte(base>>16))
	}
	w.base = base
}

func (w *hexWriter) record(kind byte, offset uint16, data ...byte) {
	record := append([]byte{byte(len(data)), byte(offset >> 8), byte(offset), kind}, data...)
	var sum byte
	for _, b := range record {
		sum += b
	}
	w.text = fmt.Appendf(w.text, ":%X%02X\r\n", record, -sum)
}
