//go:build ignore

package support

// rhoToJSON is MarshalJSON for a value that can append its wire bytes.
func rhoToJSON(s *rhoShape, appendWire func([]byte) ([]byte, error)) ([]byte, error) {
	wire, err := appendWire(nil)
	if err != nil {
		return nil, err
	}
	return s.appendJSON(nil, wire), nil
}

// rhoFromJSON is UnmarshalJSON for a value that can read its wire bytes.
func rhoFromJSON(s *rhoShape, text []byte, readWire func([]byte) error) error {
	wire, err := s.parseJSON(text)
	if err != nil {
		return err
	}
	return readWire(wire)
}

// rhoPutText writes a Go string, and zeros after it.
func rhoPutText(wire []byte, place, text string) error {
	err := rhoTextError(place, text, len(wire))
	if err == nil {
		clear(wire[copy(wire, text):])
	}
	return err
}

// rhoGetText reads text up to its first zero, and leaves nothing after it.
func rhoGetText(text, wire []byte) { clear(text[copy(text, rhoTrim(wire)):]) }

// rhoGetString allocates only if the text has changed.
func rhoGetString(text *string, wire []byte) {
	if wire = rhoTrim(wire); *text != string(wire) {
		*text = string(wire)
	}
}

// rhoExtend lengthens b by size bytes, which hold anything, and returns those too.
func rhoExtend(b []byte, size int) (whole, added []byte) {
	start := len(b)
	if cap(b)-start < size {
		b = append(make([]byte, 0, max(start+size, 2*start)), b...)
	}
	return b[:start+size], b[start : start+size]
}

func rhoBoolByte(value bool) byte {
	if value {
		return 1
	}
	return 0
}
