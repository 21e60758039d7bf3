// Package wirejson is the one mapping between wire bytes and JSON.
//
// Every file but this one is also printed into generated Go, so their names
// begin with "rho", they use the standard library alone, and they keep to the
// language of Go 1.21.
package wirejson

import (
	"embed"
	"errors"

	"github.com/rules-rho/rules_rho/rho/schema"
)

// Sources holds the files that generated Go carries.
//
//go:embed errors.go shape.go write.go scan.go advice.go read.go read_scalars.go
var Sources embed.FS

// Mapping converts the values of one type. It is safe for concurrent use.
type Mapping struct{ shape *rhoShape }

// For returns the Mapping of a type. It walks the whole type, so keep the result.
func For(t schema.Type) Mapping { return Mapping{shapes{}.of(t)} }

// AppendJSON appends a value as JSON. Its wire bytes must be valid.
func (m Mapping) AppendJSON(out, wire []byte) []byte { return m.shape.appendJSON(out, wire) }

// ParseJSON returns the wire bytes of one JSON value.
func (m Mapping) ParseJSON(text []byte) ([]byte, error) { return m.shape.parseJSON(text) }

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

type shapes map[schema.Type]*rhoShape

var scalarShapes = map[schema.Scalar]*rhoShape{
	schema.Bool: &rhoBool, schema.F32: &rhoF32, schema.F64: &rhoF64,
	schema.U8: &rhoU8, schema.U16: &rhoU16, schema.U32: &rhoU32, schema.U64: &rhoU64,
	schema.I8: &rhoI8, schema.I16: &rhoI16, schema.I32: &rhoI32, schema.I64: &rhoI64,
}

func (known shapes) of(t schema.Type) *rhoShape {
	if shape := known[t]; shape != nil {
		return shape
	}
	shape := &rhoShape{size: t.WireSize()}
	switch t := t.(type) {
	case schema.Scalar:
		return scalarShapes[t]
	case schema.Text:
		shape.kind = rhoText
	case schema.Array:
		shape.kind, shape.element = rhoArray, known.of(t.Elem)
	case schema.List:
		shape.kind, shape.element = rhoList, known.of(t.Elem)
	case *schema.Enum:
		shape.kind, shape.name = scalarShapes[t.Scalar()].kind, t.Name
		for _, value := range t.Values {
			shape.members = append(shape.members, rhoMember{name: value.Name, number: value.Number})
		}
	case *schema.Union:
		shape.kind, shape.name = rhoUnion, t.Name
		for _, arm := range t.Arms {
			shape.members = append(shape.members, rhoMember{arm.JSONName, int64(arm.Tag), known.of(arm.Type)})
		}
	case *schema.Message:
		shape.kind, shape.name, shape.version = rhoMessage, t.Name, t.Version()
		for _, field := range t.Fields {
			shape.members = append(shape.members, rhoMember{field.JSONName, int64(field.Offset), known.of(field.Type)})
		}
	}
	known[t] = shape
	return shape
}
