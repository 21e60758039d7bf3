package dynamic

import (
	"encoding"
	"fmt"
	"reflect"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// CopyFrom takes the value of a generated struct, such as a *telemetry.MotorTelemetry.
// It fails unless the struct has the message's name, version and size.
func (m *Message) CopyFrom(generated encoding.BinaryMarshaler) error {
	if m.typ == nil {
		return errNoType
	}
	return within(m.typ.Name, putGenerated(m.typ, m.wire, generated))
}

// CopyTo gives a generated struct the message's value, under the conditions of [Message.CopyFrom].
func (m *Message) CopyTo(generated interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}) error {
	if m.typ == nil {
		return errNoType
	}
	if err := checkName(m.typ, generated); err != nil {
		return within(m.typ.Name, err)
	}
	// What the struct holds now may not be fit to send, so a fresh one is measured.
	if fresh, ok := reflect.New(structOf(generated)).Interface().(encoding.BinaryMarshaler); ok {
		if _, err := wireOf(m.typ, fresh); err != nil {
			return within(m.typ.Name, err)
		}
	}
	return generated.UnmarshalBinary(m.wire)
}

// putGenerated leaves wire as it was on failure.
func putGenerated(t *schema.Message, wire []byte, generated encoding.BinaryMarshaler) error {
	if err := checkName(t, generated); err != nil {
		return err
	}
	data, err := wireOf(t, generated)
	if err == nil {
		copyMessage(t, wire, data)
	}
	return err
}

// structOf returns nil for a nil pointer.
func structOf(generated any) reflect.Type {
	if value := reflect.Indirect(reflect.ValueOf(generated)); value.IsValid() {
		return value.Type()
	}
	return nil
}

// checkName keeps two messages of one size apart, which their bytes do not.
func checkName(t *schema.Message, generated any) error {
	letters := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	if goType := structOf(generated); goType == nil || letters(goType.Name()) != letters(naming.GoExported(t.Name)) {
		return mismatch(t, generated)
	}
	return nil
}

func wireOf(t *schema.Message, generated encoding.BinaryMarshaler) ([]byte, error) {
	data, err := generated.MarshalBinary()
	if err != nil {
		return nil, err
	}
	if len(data) != t.WireSize() {
		return nil, fmt.Errorf("%T has %d bytes, and the schema has %d; it was generated from another schema", generated, len(data), t.WireSize())
	}
	return whole(t, data)
}
