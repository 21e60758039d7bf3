package capture

import (
	"encoding/binary"
	"iter"
	"strings"
)

// The parts of pcapng that a capture uses.
const (
	sectionBlock   = 0x0A0D0D0A
	interfaceBlock = 1
	packetBlock    = 6

	byteOrderMark = 0x1A2B3C4D
	// upperPDU is the link type whose packets name their own dissector, so that no private type need be claimed.
	upperPDU = 252

	optionEnd         = 0
	optionComment     = 1
	optionApplication = 4  // of a section
	optionName        = 2  // of an interface
	optionDescription = 3  // of an interface
	optionResolution  = 9  // of an interface
	optionTimeOffset  = 14 // of an interface
	optionFlags       = 2  // of a packet

	// blockFrame is the type and the two lengths around a block's body.
	blockFrame = 12
	// maxBlock bounds the memory for one block, and so the size of a schema.
	maxBlock = 64 << 20
	// maxPacket is the most that Wireshark reads.
	maxPacket = 256 << 10
)

// Magic is how a pcapng file begins.
const Magic = "\n\r\r\n"

// IsName reports whether a path is that of a capture, as against raw bytes.
func IsName(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".pcapng") }

var little = binary.LittleEndian

// beginBlock starts a block in an empty buffer, and endBlock finishes it.
func beginBlock(buffer []byte, kind uint32) []byte {
	return little.AppendUint32(little.AppendUint32(buffer[:0], kind), 0)
}

func endBlock(block []byte) []byte {
	block = appendOption(block, optionEnd, "")
	size := uint32(len(block) + 4)
	little.PutUint32(block[4:], size)
	return little.AppendUint32(block, size)
}

func pad(block []byte) []byte { return append(block, "\x00\x00\x00"[:-len(block)&3]...) }

func appendOption(block []byte, code uint16, value string) []byte {
	return pad(append(little.AppendUint16(little.AppendUint16(block, code), uint16(len(value))), value...))
}

// options yields each whole option.
func options(order binary.ByteOrder, data []byte) iter.Seq2[uint16, []byte] {
	return func(yield func(uint16, []byte) bool) {
		for len(data) >= 4 {
			code, size := order.Uint16(data), int(order.Uint16(data[2:]))
			if code == optionEnd || 4+size > len(data) || !yield(code, data[4:4+size]) {
				return
			}
			data = data[min(len(data), 4+(size+3)&^3):]
		}
	}
}

// A label is the JSON in an interface's comments, which tells how to read its packets. It is kept there, and not in a
// packet, because Wireshark's tools keep a packet with its interface when they filter, split or merge.
type label struct {
	Version int `json:"version"`
	// Awaits names an interface whose schema was not yet known, and Settles is that name on the later one that has the schema.
	Awaits  string `json:"awaits,omitempty"`
	Settles string `json:"settles,omitempty"`
	storedSchema
}

const (
	labelVersion = 1
	// labelMark begins each comment that holds a piece of the label.
	labelMark = "rho:"
	// labelPiece keeps a comment within the 65,535 bytes of an option.
	labelPiece = 60_000
)
