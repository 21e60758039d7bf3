package history

import (
	"fmt"
	"maps"
	"os"
	"slices"
)

// chunkSize has room for the largest record.
const chunkSize = 256 << 10

// A chunk is consecutive records. It is only ever appended to, within its capacity, so a copy may be read with no lock.
type chunk struct {
	// first is the number of its first record. From and to are the times of that and of its last.
	first    uint64
	from, to int64
	// data is nil once it has moved to the file, where it has size bytes from offset.
	data   []byte
	offset int64
	size   int
	// lasts has the place of the last record of each topic.
	lasts map[uint32]uint32
}

// A store is the chunks of a history.
type store struct {
	// Beyond budget bytes it forgets the oldest chunk, or else moves the newest to a file.
	budget  int
	forgets bool

	sealed []*chunk
	open   chunk
	// next is the number of the next record, and last the time of the last. Nothing before start is kept.
	next        uint64
	start, last int64

	file     *os.File
	fileSize int64
	// err is why the file could not be written. Nothing is added after it.
	err error
}

func (s *store) add(r record) {
	if len(s.open.data)+len(r) > chunkSize {
		s.seal()
	}
	if s.err != nil {
		return
	}
	if s.open.data == nil {
		s.open = chunk{first: s.next, from: r.time(), data: make([]byte, 0, chunkSize), lasts: map[uint32]uint32{}}
	}
	s.open.lasts[r.topic()] = uint32(len(s.open.data))
	s.open.data, s.open.to = append(s.open.data, r...), r.time()
	s.next, s.last = s.next+1, r.time()
}

func (s *store) seal() {
	full := s.open
	s.open = chunk{}
	switch {
	case (len(s.sealed)+1)*chunkSize <= s.budget:
	case !s.forgets:
		if s.err = s.moveToFile(&full); s.err != nil {
			s.err = fmt.Errorf("the rest does not fit in a temporary file: %w", s.err)
		}
	case len(s.sealed) > 0:
		// A snapshot may still hold the old slice.
		s.start, s.sealed = s.sealed[0].to, slices.Clone(s.sealed[1:])
	}
	s.sealed = append(s.sealed, &full)
}

func (s *store) moveToFile(c *chunk) (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "rho-console-"); err != nil {
			return err
		}
		// Where an open file can lose its name, not even a crash leaves it behind.
		_ = os.Remove(s.file.Name())
	}
	if _, err := s.file.Write(c.data); err != nil {
		return err
	}
	c.offset, c.size, c.data = s.fileSize, len(c.data), nil
	s.fileSize += int64(c.size)
	return nil
}

func (s *store) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}

// A snapshot is a history as it was at one time, for one goroutine to read.
type snapshot struct {
	chunks []*chunk
	topics []*topic
	next   uint64
	last   int64

	file   *os.File
	buffer []byte
}

func (h *History) snapshot() *snapshot {
	h.mu.Lock()
	defer h.mu.Unlock()
	s := &snapshot{chunks: slices.Clip(h.store.sealed), topics: h.topics, next: h.store.next, last: h.store.last, file: h.store.file}
	if open := h.store.open; open.data != nil {
		open.lasts = maps.Clone(open.lasts)
		s.chunks = append(s.chunks, &open)
	}
	return s
}

// upTo returns the chunks that begin at or before a time.
func (s *snapshot) upTo(t int64) []*chunk {
	return s.chunks[:firstAfter(s.chunks, t, func(c *chunk) int64 { return c.from })]
}

// read returns a chunk's records, which are valid until the next read.
func (s *snapshot) read(c *chunk) ([]byte, error) {
	if c.data != nil {
		return c.data, nil
	}
	return s.readFile(c.offset, c.size)
}

// readOne is read for the record at one place.
func (s *snapshot) readOne(c *chunk, place uint32) (record, error) {
	if c.data != nil {
		return c.data[place:], nil
	}
	head, err := s.readFile(c.offset+int64(place), headSize)
	if err != nil {
		return nil, err
	}
	return s.readFile(c.offset+int64(place), record(head).size())
}

func (s *snapshot) readFile(offset int64, size int) ([]byte, error) {
	s.buffer = slices.Grow(s.buffer[:0], size)[:size]
	_, err := s.file.ReadAt(s.buffer, offset)
	return s.buffer, err
}

// lastsBy visits the last record of each wanted topic at or before a time, and removes that topic from wanted.
func (s *snapshot) lastsBy(t int64, wanted map[uint32]bool, visit func(record)) error {
	for _, c := range slices.Backward(s.upTo(t)) {
		lasts, err := s.lastsIn(c, t)
		if err != nil || len(wanted) == 0 {
			return err
		}
		for topic := range wanted {
			place, found := lasts[topic]
			if !found {
				continue
			}
			r, err := s.readOne(c, place)
			if err != nil {
				return err
			}
			delete(wanted, topic)
			visit(r)
		}
	}
	return nil
}

func (s *snapshot) lastsIn(c *chunk, t int64) (map[uint32]uint32, error) {
	if c.to <= t {
		return c.lasts, nil
	}
	data, err := s.read(c)
	if err != nil {
		return nil, err
	}
	lasts, place := map[uint32]uint32{}, 0
	for _, r := range records(data, c.first) {
		if r.time() > t {
			break
		}
		lasts[r.topic()], place = uint32(place), place+len(r)
	}
	return lasts, nil
}
