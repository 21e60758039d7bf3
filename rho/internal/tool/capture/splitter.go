package capture

import (
	"bytes"
	"errors"

	"github.com/rules-rho/rules_rho/rho/link"
)

// longestRun is the most bytes that a frame can have between its zeros: in format 2, at its loosest.
const longestRun = 2 * (link.MaxPayload + 9)

// A splitter cuts one direction of a stream at its zeros, as the bytes come.
type splitter struct {
	from Side
	emit func(Record)
	// run is what has come since the last zero, from offset. With overlong, it is the rest of a run that no frame can be.
	run      []byte
	offset   int64
	overlong bool
	// frames judges each run, so that the verdicts are the link's own. It is only ever given whole ones.
	frames *link.Reader
	feed   bytes.Buffer
}

func (s *splitter) add(data []byte) {
	for len(data) > 0 {
		before, after, ended := bytes.Cut(data, []byte{0})
		for len(s.run)+len(before) > longestRun {
			room := longestRun - len(s.run)
			s.run, before, s.overlong = append(s.run, before[:room]...), before[room:], true
			s.flush(link.ErrTooLarge)
		}
		if s.run, data = append(s.run, before...), after; ended {
			s.judge()
			s.offset, s.overlong = s.offset+1, false
		}
	}
}

func (s *splitter) judge() {
	if len(s.run) == 0 || s.overlong {
		s.flush(link.ErrTooLarge)
		return
	}
	if s.frames == nil {
		s.frames = link.NewReader(&s.feed)
	}
	s.feed.Write(s.run)
	s.feed.WriteByte(0)
	frame, err := s.frames.Next()
	if err != nil {
		s.flush(errors.Unwrap(err))
		return
	}
	frame.Payload = bytes.Clone(frame.Payload)
	s.emit(Record{Kind: Frame, From: s.from, Data: s.take(), Frame: frame, Format: s.frames.Format(), Seq: s.frames.Seq()})
}

// end gives what the stream left unfinished.
func (s *splitter) end() {
	if s.overlong {
		s.flush(link.ErrTooLarge)
	}
	s.flush(link.ErrCutOff)
}

func (s *splitter) flush(reason error) {
	if offset := s.offset; len(s.run) > 0 {
		s.emit(Record{Kind: Damage, From: s.from, Data: s.take(), Reason: reason, Offset: offset})
	}
}

func (s *splitter) take() []byte {
	data := bytes.Clone(s.run)
	s.run, s.offset = s.run[:0], s.offset+int64(len(data))
	return data
}
