// Package wirejson is the one mapping between wire bytes and JSON.
//
// Every file but this one and types.go is also printed into generated Go, so their names
// begin with "rho", they use the standard library alone, and they keep to the
// language of Go 1.21.
package wirejson

import (
	"embed"
	"errors"

	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// Sources holds the files that generated Go carries.
//
//go:embed errors.go shape.go keys.go write.go write_numbers.go write_text.go quick.go quick_objects.go quick_numbers.go quick_floats.go quick_text.go scan.go advice.go read.go read_objects.go read_scalars.go
var Sources embed.FS

// Mapping converts the values of one type. It is safe for concurrent use.
type Mapping struct{ shape *rhoShape }

// For returns the Mapping of a type. It walks the whole type, so keep the result.
func For(t model.Type) Mapping { return Mapping{shapes{}.of(t)} }

// AppendJSON appends a value as JSON. Its wire bytes must be valid.
func (m Mapping) AppendJSON(out, wire []byte) []byte { return rhoAppendJSON(m.shape, out, wire) }

// ParseJSON returns the wire bytes of one JSON value.
func (m Mapping) ParseJSON(text []byte) ([]byte, error) {
	wire := make([]byte, m.shape.Size)
	if err := rhoParseJSON(m.shape, wire, text); err != nil {
		return nil, err
	}
	return wire, nil
}

// ParseJSONZeroMissing is ParseJSON, except that any key may be left out. Its field takes its default, or else zero.
func (m Mapping) ParseJSONZeroMissing(text []byte) ([]byte, error) {
	return (&rhoReader{zeroMissing: true}).parse(m.shape, text)
}

// ErrRange is the cause for a number outside its @range. It is not in errors.go, as a schema may have taken the name.
const ErrRange rhoError = "the value is out of range"

// TextError returns why text cannot go in a string of that length, or nil. The error begins with place.
func TextError(place, text string, length int) error { return rhoTextError(place, text, length) }

// ErrShortAndWrongVersion matches both ErrShortInput and ErrVersion.
const ErrShortAndWrongVersion = rhoShortAndWrongVersion

// FirstMistake returns the offset of what keeps the first value in text from being JSON, and words
// that give the cause and the cure. It finds none in a value that is right or only cut short.
func FirstMistake(text []byte) (offset int, explanation string, found bool) {
	scanner := rhoScanner{text: text}
	_, err := scanner.token()
	for err == nil && len(scanner.closers) > 0 {
		_, err = scanner.token()
	}
	if mistake := (*rhoSyntaxError)(nil); errors.As(err, &mistake) {
		return mistake.at, mistake.cause, true
	}
	return 0, "", false
}
