package emit

import "bytes"

// Spool collects a large file in pieces, and never holds much more than its size:
// a buffer that doubles would, and so would a slice for each of many small parts.
type Spool struct{ pieces [][]byte }

// Add copies text to the end.
func (s *Spool) Add(text []byte) {
	for len(text) > 0 {
		last := len(s.pieces) - 1
		if last < 0 || len(s.pieces[last]) == cap(s.pieces[last]) {
			s.pieces, last = append(s.pieces, make([]byte, 0, 4<<10<<min(len(s.pieces), 6))), last+1
		}
		room := min(len(text), cap(s.pieces[last])-len(s.pieces[last]))
		s.pieces[last], text = append(s.pieces[last], text[:room]...), text[room:]
	}
}

// Between returns all that was added, with a beginning and an end around it.
func (s *Spool) Between(beginning []byte, end ...[]byte) []byte {
	return bytes.Join(append(append([][]byte{beginning}, s.pieces...), end...), nil)
}
