// Package outline writes a schema as the description that package shape reads, and prints a description as a schema again.
package outline

import (
	"bytes"
	"compress/flate"
	"encoding/binary"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/shape"
)

// Form is a way to write a description.
type Form int

// The forms.
const (
	// Full is compressed, and has all but comments and constants. It is for firmware.
	Full Form = iota
	// Table has hashes for names. It is enough for the check, but not to translate or print.
	Table
	// Program is Full without the compression, so that its bytes do not depend on the release of Go.
	Program
)

// Describe returns one part, with the rpcs, services and messages with ids among declarations, and all that they hold or
// inherit. It is empty if nothing there travels. A back end passes its plan's Declarations.
func Describe(declarations model.Declarations, form Form) []byte {
	w := newWriter(form == Table)
	w.declarations(declarations)
	return w.part(form)
}

// DescribeSchema is Describe for all the namespaces of a schema.
func DescribeSchema(s *model.Schema, form Form) []byte {
	w := newWriter(form == Table)
	for _, namespace := range s.Namespaces {
		w.declarations(namespace.Declarations)
	}
	return w.part(form)
}

func (w *writer) part(form Form) []byte {
	if len(w.types) == 0 {
		return nil
	}
	kind, body := byte(shape.PlainPart), w.out
	switch form {
	case Table:
		kind = shape.TablePart
	case Full:
		// A very small schema is shorter as it is.
		if packed := deflate(body); len(packed) < len(body) {
			kind, body = shape.DeflatedPart, packed
		}
	}
	return append(binary.AppendUvarint([]byte{kind}, uint64(len(body))), body...)
}

func deflate(body []byte) []byte {
	var packed bytes.Buffer
	// The level is valid, and a buffer takes every write.
	compressor, _ := flate.NewWriter(&packed, flate.BestCompression)
	_, _ = compressor.Write(body)
	_ = compressor.Close()
	return packed.Bytes()
}
