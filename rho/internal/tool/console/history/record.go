package history

import (
	"encoding/binary"
	"iter"
	"math"
)

// A Kind says what a [Frame] turned out to be.
type Kind uint8

// The kinds.
const (
	Message Kind = iota
	Failure
	Channel // one of the channel's own messages
	Unknown // a good frame that the schema does not name
	Misfit  // one that it names, but that does not decode
	Damaged
	Text   // bytes that are no frame, and read as text
	Remark // a notice, among the frames
)

// hasID reports whether frames of this kind are told apart by their message's id.
func (k Kind) hasID() bool { return k == Message || k == Unknown || k == Misfit }

// MarshalText gives the page's word for a kind.
func (k Kind) MarshalText() ([]byte, error) {
	return []byte([...]string{"message", "failure", "channel", "unknown", "misfit", "damaged", "text", "notice"}[k]), nil
}

// A Frame is one thing on the line, with what was made of it.
type Frame struct {
	N    uint64 `json:"n"`
	T    int64  `json:"t"`
	Kind Kind   `json:"kind"`
	// Name is the full name of its message, or else what it is. Frames of one name are a topic.
	Name       string `json:"name"`
	Edition    int    `json:"edition"`
	Sent       bool   `json:"sent"`
	ID         uint16 `json:"id"`
	Tx         uint16 `json:"tx"`
	Format     int    `json:"format"`
	Seq        uint8  `json:"seq"`
	Bytes      []byte `json:"bytes"`
	Note       string `json:"note"`
	OutOfRange bool   `json:"outOfRange"`
	// OfCall is set for a request or an answer. Through a shared port, those of other programs have no tx_id.
	OfCall bool `json:"ofCall"`
	// Rate and Count are those of its topic, up to here.
	Rate  float32 `json:"rate"`
	Count uint64  `json:"count"`

	topic    uint32
	afterGap bool
}

// A record is a packed Frame: these fields, then its bytes, then its note. It holds no pointer for the collector to follow.
type record []byte

const (
	atTime    = 0
	atCount   = 8
	atTopic   = 16
	atEdition = 20
	atRate    = 24
	atSize    = 28
	atNote    = 32
	atID      = 34
	atTx      = 36
	atKind    = 38
	atFlags   = 39
	atSeq     = 40
	headSize  = 41

	// The two lowest flags are the format.
	formatMask     = 3
	flagSent       = 4
	flagOutOfRange = 8
	flagAfterGap   = 16
	flagOfCall     = 32

	longestNote = 2000
)

var little = binary.LittleEndian

func pack(out []byte, f *Frame) record {
	var head [headSize]byte
	note := f.Note[:min(len(f.Note), longestNote)]
	little.PutUint64(head[atTime:], uint64(f.T))
	little.PutUint64(head[atCount:], f.Count)
	little.PutUint32(head[atTopic:], f.topic)
	little.PutUint32(head[atEdition:], uint32(f.Edition))
	little.PutUint32(head[atRate:], math.Float32bits(f.Rate))
	little.PutUint32(head[atSize:], uint32(len(f.Bytes)))
	little.PutUint16(head[atNote:], uint16(len(note)))
	little.PutUint16(head[atID:], f.ID)
	little.PutUint16(head[atTx:], f.Tx)
	head[atKind], head[atSeq] = byte(f.Kind), f.Seq
	head[atFlags] = byte(f.Format) | flag(f.Sent, flagSent) | flag(f.OutOfRange, flagOutOfRange) | flag(f.afterGap, flagAfterGap) | flag(f.OfCall, flagOfCall)
	return append(append(append(out, head[:]...), f.Bytes...), note...)
}

func flag(set bool, mask byte) byte {
	if set {
		return mask
	}
	return 0
}

func (r record) time() int64        { return int64(little.Uint64(r[atTime:])) }
func (r record) topic() uint32      { return little.Uint32(r[atTopic:]) }
func (r record) edition() int       { return int(little.Uint32(r[atEdition:])) }
func (r record) id() uint16         { return little.Uint16(r[atID:]) }
func (r record) kind() Kind         { return Kind(r[atKind]) }
func (r record) has(flag byte) bool { return r[atFlags]&flag != 0 }
func (r record) bytes() []byte      { return r[headSize:][:little.Uint32(r[atSize:])] }
func (r record) note() []byte       { return r[headSize+len(r.bytes()) : r.size()] }

// size needs only the head.
func (r record) size() int {
	return headSize + int(little.Uint32(r[atSize:])) + int(little.Uint16(r[atNote:]))
}

// unpack returns a Frame that owns its bytes.
func (r record) unpack(n uint64, name string) Frame {
	return Frame{
		N: n, T: r.time(), Kind: r.kind(), Name: name, Edition: r.edition(), Sent: r.has(flagSent),
		ID: r.id(), Tx: little.Uint16(r[atTx:]), OfCall: r.has(flagOfCall), Format: int(r[atFlags] & formatMask), Seq: r[atSeq],
		Bytes: append([]byte{}, r.bytes()...), Note: string(r.note()), OutOfRange: r.has(flagOutOfRange),
		Rate: math.Float32frombits(little.Uint32(r[atRate:])), Count: little.Uint64(r[atCount:]),
	}
}

// records yields those that lie end to end in data, with their numbers.
func records(data []byte, first uint64) iter.Seq2[uint64, record] {
	return func(yield func(uint64, record) bool) {
		for n := first; len(data) > 0; n++ {
			size := record(data).size()
			if !yield(n, data[:size]) {
				return
			}
			data = data[size:]
		}
	}
}
