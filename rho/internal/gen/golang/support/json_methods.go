//go:build ignore

package support

import "sync"

// rhoScratch is room for one conversion, so that only its result is allocated.
type rhoScratch struct{ wire, text []byte }

var rhoScratches = sync.Pool{New: func() any { return new(rhoScratch) }}

// rhoToJSON is MarshalJSON for a value that can append its wire bytes.
func rhoToJSON(s *rhoShape, appendWire func([]byte) ([]byte, error)) (text []byte, err error) {
	room := rhoScratches.Get().(*rhoScratch)
	if room.wire, err = appendWire(room.wire[:0]); err == nil {
		room.text = rhoAppendJSON(s, room.text[:0], room.wire)
		// The byte to spare is for a newline.
		written := room.text
		text = make([]byte, len(written)+1)
		copy(text, written)
		text = text[:len(written)]
	}
	rhoScratches.Put(room)
	return text, err
}

// rhoFromJSON is UnmarshalJSON for a value that can read its wire bytes.
func rhoFromJSON(s *rhoShape, text []byte, readWire func([]byte) error) error {
	room := rhoScratches.Get().(*rhoScratch)
	if cap(room.wire) < s.Size {
		room.wire = make([]byte, s.Size)
	}
	wire := room.wire[:s.Size]
	clear(wire)
	err := rhoParseJSON(s, wire, text)
	if err == nil {
		err = readWire(wire)
	}
	rhoScratches.Put(room)
	return err
}
