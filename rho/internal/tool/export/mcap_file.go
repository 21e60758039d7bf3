package export

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"io"
	"math"
)

const (
	mcapMagic = "\x89MCAP0\r\n"
	chunkSize = 1 << 20
)

// The kinds of record in MCAP.
const (
	opHeader        = 0x01
	opFooter        = 0x02
	opSchema        = 0x03
	opChannel       = 0x04
	opMessage       = 0x05
	opChunk         = 0x06
	opMessageIndex  = 0x07
	opChunkIndex    = 0x08
	opStatistics    = 0x0B
	opSummaryOffset = 0x0E
	opDataEnd       = 0x0F
)

// fields is the content of a record, being written.
type fields []byte

func (f fields) u16(n uint16) fields     { return binary.LittleEndian.AppendUint16(f, n) }
func (f fields) u32(n uint32) fields     { return binary.LittleEndian.AppendUint32(f, n) }
func (f fields) u64(n uint64) fields     { return binary.LittleEndian.AppendUint64(f, n) }
func (f fields) sized(b []byte) fields   { return append(f.u32(uint32(len(b))), b...) }
func (f fields) text(text string) fields { return f.sized([]byte(text)) }

// head begins a record whose content has that many bytes.
func (f fields) head(op byte, size int) fields { return append(f, op).u64(uint64(size)) }

// A channel is a topic with a schema of its own, under the same id.
type channel struct {
	id           uint16
	topic, title string
	schema       []byte
	count        uint64
	// index has the time and offset of each of its messages in the present chunk.
	index fields
}

func (c *channel) schemaRecord() fields {
	return fields{}.u16(c.id).text(c.title).text("jsonschema").sized(c.schema)
}

func (c *channel) channelRecord() fields {
	return fields{}.u16(c.id).u16(c.id).text(c.topic).text("json").sized(nil)
}

// span is the times of some messages.
type span struct{ first, last uint64 }

var noSpan = span{first: math.MaxUint64}

func (s span) with(time uint64) span { return span{min(s.first, time), max(s.last, time)} }

// mcapFile writes MCAP with indexed chunks, checks and a summary. Its first error stays, and finish returns it.
type mcapFile struct {
	out *bufio.Writer
	err error
	// offset counts what has been written, and check is the CRC-32 of this section so far.
	offset uint64
	check  uint32

	channels []*channel
	chunk    fields
	inChunk  span
	whole    span
	messages uint64
	chunks   uint32
	// chunkIndexes has their records.
	chunkIndexes io.ReadWriteSeeker
}

func newMCAPFile(out io.Writer, spool io.ReadWriteSeeker) *mcapFile {
	m := &mcapFile{out: bufio.NewWriter(out), inChunk: noSpan, whole: noSpan, chunkIndexes: spool}
	m.put([]byte(mcapMagic))
	m.record(opHeader, fields{}.text("").text("rho"))
	return m
}

func (m *mcapFile) put(data []byte) {
	m.offset, m.check = m.offset+uint64(len(data)), crc32.Update(m.check, crc32.IEEETable, data)
	_, err := m.out.Write(data)
	m.err = cmp.Or(m.err, err)
}

func (m *mcapFile) Write(data []byte) (int, error) {
	m.put(data)
	return len(data), m.err
}

func (m *mcapFile) record(op byte, content fields) {
	m.put(fields{}.head(op, len(content)))
	m.put(content)
}

func (m *mcapFile) addChannel(topic, title string, schema []byte) *channel {
	c := &channel{id: uint16(len(m.channels) + 1), topic: topic, title: title, schema: schema}
	m.channels = append(m.channels, c)
	m.record(opSchema, c.schemaRecord())
	m.record(opChannel, c.channelRecord())
	return c
}

func (m *mcapFile) addMessage(c *channel, time uint64, data []byte) error {
	const fixed = 2 + 4 + 8 + 8
	c.count, c.index = c.count+1, c.index.u64(time).u64(uint64(len(m.chunk)))
	m.chunk = append(m.chunk.head(opMessage, fixed+len(data)).u16(c.id).u32(uint32(c.count)).u64(time).u64(time), data...)
	m.messages, m.inChunk, m.whole = m.messages+1, m.inChunk.with(time), m.whole.with(time)
	if len(m.chunk) >= chunkSize {
		m.endChunk()
	}
	return m.err
}

func (m *mcapFile) endChunk() {
	start, size := m.offset, uint64(len(m.chunk))
	const noCompression = ""
	before := fields{}.u64(m.inChunk.first).u64(m.inChunk.last).u64(size).u32(crc32.ChecksumIEEE(m.chunk)).text(noCompression).u64(size)
	m.put(append(fields{}.head(opChunk, len(before)+len(m.chunk)), before...))
	m.put(m.chunk)

	end := m.offset
	var indexOffsets fields
	for _, c := range m.channels {
		if len(c.index) > 0 {
			indexOffsets = indexOffsets.u16(c.id).u64(m.offset)
			m.record(opMessageIndex, fields{}.u16(c.id).sized(c.index))
			c.index = nil
		}
	}
	index := fields{}.u64(m.inChunk.first).u64(m.inChunk.last).u64(start).u64(end - start).
		sized(indexOffsets).u64(m.offset - end).text(noCompression).u64(size).u64(size)
	_, err := m.chunkIndexes.Write(append(fields{}.head(opChunkIndex, len(index)), index...))
	m.err, m.chunk, m.inChunk, m.chunks = cmp.Or(m.err, err), m.chunk[:0], noSpan, m.chunks+1
}

func (m *mcapFile) finish() error {
	if len(m.chunk) > 0 {
		m.endChunk()
	}
	m.record(opDataEnd, fields{}.u32(m.check))

	summary := m.offset
	m.check = 0
	var offsets []fields
	group := func(op byte, write func()) {
		start := m.offset
		write()
		offsets = append(offsets, fields{op}.u64(start).u64(m.offset-start))
	}
	ofEachChannel := func(op byte, content func(*channel) fields) {
		group(op, func() {
			for _, c := range m.channels {
				m.record(op, content(c))
			}
		})
	}
	ofEachChannel(opSchema, (*channel).schemaRecord)
	ofEachChannel(opChannel, (*channel).channelRecord)
	group(opStatistics, func() { m.record(opStatistics, m.statistics()) })
	group(opChunkIndex, func() {
		_, seekErr := m.chunkIndexes.Seek(0, io.SeekStart)
		_, err := io.Copy(m, m.chunkIndexes)
		m.err = cmp.Or(m.err, seekErr, err)
	})
	offsetsStart := m.offset
	for _, offset := range offsets {
		m.record(opSummaryOffset, offset)
	}
	// The summary's check covers the footer as far as the check itself.
	m.put(fields{}.head(opFooter, 8+8+4).u64(summary).u64(offsetsStart))
	m.put(append(fields{}.u32(m.check), mcapMagic...))
	return cmp.Or(m.err, m.out.Flush())
}

func (m *mcapFile) statistics() fields {
	var counts fields
	for _, c := range m.channels {
		counts = counts.u16(c.id).u64(c.count)
	}
	const attachments, metadata = 0, 0
	return fields{}.u64(m.messages).u16(uint16(len(m.channels))).u32(uint32(len(m.channels))).u32(attachments).u32(metadata).
		u32(m.chunks).u64(m.whole.first).u64(m.whole.last).sized(counts)
}
