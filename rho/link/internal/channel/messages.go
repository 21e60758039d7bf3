package channel

import "encoding/binary"

// A Frame is what one frame of format 2 carries.
type Frame struct {
	MsgID, TxID uint16
	Payload     []byte
}

const (
	// OwnID is the id of the channel's own messages.
	OwnID = 0
	// FailureID is the id of the answer to a failed call.
	FailureID = 0x0FFF

	maxPayload = 0xFFFF
	revision   = 1
	maxBuild   = 63
)

// The kinds of the channel's own messages.
const (
	fromNode = 0x80

	kindHello       = 0x01
	kindAnnounce    = 0x01 | fromNode
	kindConfirm     = 0x02
	kindDescribe    = 0x03
	kindDescription = 0x03 | fromNode
	kindWorking     = 0x04
	kindLate        = 0x05 | fromNode
	kindPiece       = 0x06
	kindPull        = 0x07
	kindProgress    = 0x07 | fromNode
	kindEnd         = 0x08
	kindCancel      = 0x09

	lateHeaderSize  = 5
	pieceHeaderSize = 6
)

// The codes with which a node or a relay fails a call.
const (
	CodeTimeout  = -3
	CodeNoMem    = -4
	CodeNotFound = -7
	CodeIO       = -8
	CodeProtocol = -9
	CodeState    = -10
)

// LineSize returns the most bytes that a payload takes on the line.
func LineSize(payloadSize int) int {
	const headerAndCheck, group, delimiters = 9, 31, 2
	n := headerAndCheck + payloadSize
	return n + (n+group-1)/group + delimiters
}

func (f Frame) lineSize() int { return LineSize(len(f.Payload)) }

// A message is one of the channel's own, being written.
type message []byte

func begin(kind byte) message               { return append(make(message, 0, 16), kind) }
func (m message) u8(n uint8) message        { return append(m, n) }
func (m message) u16(n uint16) message      { return binary.LittleEndian.AppendUint16(m, n) }
func (m message) u32(n uint32) message      { return binary.LittleEndian.AppendUint32(m, n) }
func (m message) data(bytes []byte) message { return append(m, bytes...) }
func (m message) frame(txID uint16) Frame   { return Frame{MsgID: OwnID, TxID: txID, Payload: m} }

// fields reads a message in order. Past its end it gives zeros, and is short.
type fields struct {
	rest  []byte
	short bool
}

func (f *fields) take(n int) []byte {
	if len(f.rest) < n {
		f.rest, f.short = nil, true
		return make([]byte, n)
	}
	taken := f.rest[:n]
	f.rest = f.rest[n:]
	return taken
}

func (f *fields) u8() uint8   { return f.take(1)[0] }
func (f *fields) u16() uint16 { return binary.LittleEndian.Uint16(f.take(2)) }
func (f *fields) u32() uint32 { return binary.LittleEndian.Uint32(f.take(4)) }

// Failure returns the payload of a failed call's answer.
func Failure(code int32, detail []byte) []byte {
	const version = 1
	return message{version}.u32(uint32(code)).data(detail)
}

// An Announcement is what a node says of itself.
type Announcement struct {
	Number                            uint32
	Slots                             int
	MaxPayload, Queue, Piece          int
	DescriptionSize, DescriptionCheck uint32
	Build                             string
}

func (a Announcement) frame() Frame {
	build := a.Build[:min(len(a.Build), maxBuild)]
	return begin(kindAnnounce).u32(a.Number).u8(revision).u8(uint8(a.Slots)).
		u16(uint16(a.MaxPayload)).u16(uint16(a.Queue)).u16(uint16(a.Piece)).
		u32(a.DescriptionSize).u32(a.DescriptionCheck).u8(uint8(len(build))).data([]byte(build)).frame(0)
}

func readAnnouncement(f *fields) (a Announcement, ok bool) {
	a.Number = f.u32()
	f.u8() // A later revision only adds.
	a.Slots = min(int(f.u8()), maxSlots)
	a.MaxPayload, a.Queue, a.Piece = int(f.u16()), int(f.u16()), int(f.u16())
	a.DescriptionSize, a.DescriptionCheck = f.u32(), f.u32()
	a.Build = string(f.take(int(f.u8())))
	return a, !f.short && a.Slots > 0
}

// A tx_id names a slot, and counts the calls in it.
const (
	maxSlots  = 8
	countBits = 13
	countMask = 1<<countBits - 1
)

func splitTxID(txID uint16) (slot int, count uint16) { return int(txID >> countBits), txID & countMask }
