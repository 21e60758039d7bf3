package capture

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf8"
)

// A Writer stores records as pcapng. It holds nothing back: each block is one Write, so a crash loses one record at most.
// It is not safe for concurrent use.
type Writer struct {
	out   io.Writer
	block []byte
	err   error

	// The packets now go to the last of the interfaces, which has this schema and, if that is awaited, this name.
	interfaces uint32
	schema     *Schema
	awaits     string
}

// NewWriter begins a capture.
func NewWriter(out io.Writer) (*Writer, error) {
	w := &Writer{out: out}
	block := little.AppendUint32(beginBlock(nil, sectionBlock), byteOrderMark)
	block = little.AppendUint16(little.AppendUint16(block, 1), 0)
	block = little.AppendUint64(block, ^uint64(0)) // The section's length is not known.
	return w, w.put(appendOption(block, optionApplication, "rho"))
}

// Write adds a record, and before it its schema if that has changed. A frame is stored as its Data.
// After an error nothing more is written.
func (w *Writer) Write(r Record) error {
	if outcome := w.schema.settled(); outcome != w.schema {
		w.describe(outcome, w.awaits)
	}
	if schema := r.Schema.settled(); w.interfaces == 0 || schema != w.schema {
		w.describe(schema, "")
	}
	block := little.AppendUint32(beginBlock(w.block, packetBlock), w.interfaces-1)
	nanoseconds := uint64(r.Time.UnixNano())
	block = little.AppendUint32(little.AppendUint32(block, uint32(nanoseconds>>32)), uint32(nanoseconds))
	sizes := len(block)
	block = appendPacket(little.AppendUint64(block, 0), r)
	size := uint32(len(block) - sizes - 8)
	if size > maxPacket {
		return fmt.Errorf("a record of %d bytes is larger than a packet can be", len(r.Data))
	}
	little.PutUint32(block[sizes:], size)
	little.PutUint32(block[sizes+4:], size)
	if block = pad(block); r.Kind == Frame || r.Kind == Damage {
		const inbound, outbound = "\x01\x00\x00\x00", "\x02\x00\x00\x00"
		block = appendOption(block, optionFlags, [...]string{Node: inbound, Host: outbound}[r.From])
	}
	return w.put(block)
}

// describe adds an interface for the packets of a schema.
func (w *Writer) describe(schema *Schema, settles string) {
	l := label{Version: labelVersion, Settles: settles}
	if schema != nil && schema.awaited {
		l.Awaits = rand.Text()
	}
	if known := schema.known(); known != nil {
		l.storedSchema = known.stored
	}
	if max(len(l.Files), len(l.IDs)) > maxEntries {
		w.err = cmp.Or(w.err, errTooManyEntries)
	}
	w.interfaces, w.schema, w.awaits = w.interfaces+1, schema, l.Awaits

	// Text, numbers and bytes always have a JSON form.
	text, _ := json.Marshal(l)
	block := little.AppendUint32(little.AppendUint32(beginBlock(nil, interfaceBlock), upperPDU), maxPacket)
	block = appendOption(block, optionName, "rho")
	// mergecap joins interfaces that look alike, and does not read all their comments.
	block = appendOption(block, optionDescription, fmt.Sprintf("schema %.8x", sha256.Sum256(text)))
	block = appendOption(block, optionResolution, "\x09")
	for len(text) > 0 {
		size := min(len(text), labelPiece)
		for size < len(text) && !utf8.RuneStart(text[size]) {
			size--
		}
		block, text = appendOption(block, optionComment, labelMark+string(text[:size])), text[size:]
	}
	_ = w.put(block) // The packet that follows reports it.
}

func (w *Writer) put(block []byte) error {
	if w.block = endBlock(block); w.err == nil && len(w.block) > maxBlock {
		w.err = fmt.Errorf("the schema takes %d bytes, and a capture holds %d at most", len(w.block), maxBlock)
	}
	if w.err == nil {
		_, w.err = w.out.Write(w.block)
	}
	return w.err
}
