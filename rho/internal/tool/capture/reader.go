package capture

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

const (
	// maxAhead bounds the records that wait for a description later in the file. Each counts its bytes and recordOverhead.
	maxAhead       = 16 << 20
	recordOverhead = 256
	bufferSize     = 64 << 10
)

// A Reader gives the records of a capture of any length, in constant memory. It skips packets that are not a link's.
type Reader struct {
	blocks  blocks
	sources []source
	schemas *library
	// ahead holds the records that have been read and not yet given, and err what follows them.
	ahead     []placed
	aheadSize int
	err       error
	last      Mark
}

type placed struct {
	Record
	mark Mark
}

// A Mark is the place of a record, from which reading can begin again.
type Mark struct {
	offset  int64
	order   binary.ByteOrder
	sources []source
	schemas *library
}

// NewReader returns a Reader of a whole capture.
func NewReader(in io.Reader) *Reader {
	return &Reader{blocks: blocks{in: bufio.NewReaderSize(in, bufferSize)}, schemas: newLibrary()}
}

// Mark returns the place of the record that Next last gave. Before any, it is the start.
func (r *Reader) Mark() Mark { return r.last }

// Resume returns a Reader of the same file, whose first record is the marked one. It gives the same Schema values.
func Resume(file io.ReaderAt, m Mark) *Reader {
	r := NewReader(io.NewSectionReader(file, m.offset, math.MaxInt64-m.offset))
	if m.schemas != nil {
		r.blocks.order, r.blocks.offset, r.sources, r.schemas, r.last = m.order, m.offset, slices.Clip(m.sources), m.schemas, m
	}
	return r
}

// Next returns the next record, or [io.EOF], which also ends a capture that was cut off. Any error is final.
func (r *Reader) Next() (Record, error) {
	for r.err == nil && (len(r.ahead) == 0 || r.firstIsWaiting()) {
		r.err = r.readBlock()
	}
	if len(r.ahead) == 0 {
		if r.WasCut() {
			return Record{}, io.EOF
		}
		return Record{}, r.err
	}
	first := r.ahead[0]
	if r.ahead[0] = (placed{}); len(r.ahead) == 1 {
		r.ahead = r.ahead[:0]
	} else {
		r.ahead = r.ahead[1:]
	}
	r.aheadSize, r.last = r.aheadSize-weight(first.Record), first.mark
	first.Schema = first.Schema.known()
	return first.Record, nil
}

// WasCut reports, once Next has given [io.EOF], whether the file ended within a block.
func (r *Reader) WasCut() bool { return errors.Is(r.err, errCut) }

func (r *Reader) firstIsWaiting() bool {
	schema := r.ahead[0].Schema.settled()
	return schema != nil && schema.awaited && r.aheadSize < maxAhead
}

func weight(r Record) int { return len(r.Data) + len(r.Frame.Payload) + recordOverhead }

func (r *Reader) readBlock() error {
	start := r.blocks.offset
	kind, body, err := r.blocks.next()
	if err != nil {
		return err
	}
	switch kind {
	case sectionBlock:
		err = r.beginSection(body)
	case interfaceBlock:
		err = r.addSource(body)
	case packetBlock:
		err = r.addPacket(start, body)
	}
	if err != nil && !errors.Is(err, errNewer) {
		return damagedAt(start, err.Error())
	}
	return err
}

func (r *Reader) beginSection(body []byte) error {
	if len(body) < 16 || r.blocks.order.Uint16(body[4:]) != 1 {
		return errors.New("a section is not of pcapng's version 1")
	}
	r.sources = nil
	return nil
}

func (r *Reader) addSource(body []byte) error {
	if len(r.sources) == maxInterfaces {
		return fmt.Errorf("it has more than %d interfaces", maxInterfaces)
	}
	s, err := parseInterface(r.blocks.order, body, r.schemas)
	r.sources = append(r.sources, s)
	return err
}

func (r *Reader) addPacket(start int64, body []byte) error {
	const fixed = 20
	order := r.blocks.order
	if len(body) < fixed || uint64(order.Uint32(body[12:])) > uint64(len(body)-fixed) {
		return errors.New("a packet is longer than its block")
	}
	index, kept, whole := order.Uint32(body), order.Uint32(body[12:]), order.Uint32(body[16:])
	if uint64(index) >= uint64(len(r.sources)) {
		return fmt.Errorf("a packet is of interface %d, which was not described", index)
	}
	from := r.sources[index]
	if from.foreign {
		return nil
	}
	if record, ok := parsePacket(body[fixed:][:kept], kept < whole); ok {
		record.Time, record.Schema = from.time(uint64(order.Uint32(body[4:]))<<32|uint64(order.Uint32(body[8:]))), from.schema
		r.ahead, r.aheadSize = append(r.ahead, placed{record, Mark{start, order, r.sources, r.schemas}}), r.aheadSize+weight(record)
	}
	return nil
}

// CutNews is what a command says of a capture that WasCut.
const CutNews = "the capture is cut off, and was read up to its last whole frame"
