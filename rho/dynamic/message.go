// Package dynamic speaks a schema that is loaded at run time, with no generated code.
//
// A [Message] is a type from package schema with a value. It reads and writes the
// wire and JSON exactly as generated code does. A [Decoder] picks the message
// that a frame holds. [Call] and [Handle] carry rpcs over a link, and [Publish] and
// [Stream] events. On a channel they compare layouts, and [Describe] gets the node's own schema.
package dynamic

import (
	"errors"

	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
	"github.com/rules-rho/rules_rho/rho/internal/wire/wirejson"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// The causes of failure, for [errors.Is]. They match those of any generated
// package. An error's text also names the message and field.
var (
	ErrShortInput error = wirejson.ErrShortInput
	ErrVersion    error = wirejson.ErrVersion
	ErrCount      error = wirejson.ErrCount
	ErrTag        error = wirejson.ErrTag
	ErrText       error = wirejson.ErrText
	ErrRange      error = wirejson.ErrRange
	ErrJSON       error = wirejson.ErrJSON
)

// A Message is a value of a message type. It always holds what the wire can
// carry: a method that fails leaves it as it was. Make one with [New];
// the zero Message has no type, and refuses to be read or written.
//
// Several goroutines may read a Message while none changes it.
type Message struct {
	typ *schema.Message
	// wire is the value, as it is sent.
	wire []byte
}

// New returns a message whose numbers are zero, and whose text, lists, unions and options are empty.
func New(t *schema.Message) *Message {
	return &Message{typ: t, wire: layout.Zero(t)}
}

// NewDefault is [New] with the schema's defaults, at any depth.
func NewDefault(t *schema.Message) *Message {
	return &Message{typ: t, wire: layout.Defaults(t)}
}

// Type returns the message's type, which has its name, id, fields and documentation.
func (m *Message) Type() *schema.Message { return m.typ }

// MarshalBinary returns the wire bytes.
func (m *Message) MarshalBinary() ([]byte, error) { return m.AppendBinary(nil) }

// AppendBinary appends the wire bytes to out.
func (m *Message) AppendBinary(out []byte) ([]byte, error) {
	if m.typ == nil {
		return out, errNoType
	}
	return append(out, m.wire...), nil
}

// UnmarshalBinary reads wire bytes, and ignores any after the message. An extension that they lack takes its default.
func (m *Message) UnmarshalBinary(data []byte) error {
	if m.typ == nil {
		return errNoType
	}
	data, err := whole(m.typ, data)
	if err != nil {
		return within(m.typ.Name, err)
	}
	copyMessage(m.typ, m.wire, data)
	return nil
}

// MarshalJSON returns the message as a JSON object.
func (m *Message) MarshalJSON() ([]byte, error) {
	if m.typ == nil {
		return nil, errNoType
	}
	return mappingOf(m.typ).AppendJSON(nil, m.wire), nil
}

// UnmarshalJSON reads a JSON object, which must have every field that has no default and is no option or extension, and nothing else.
func (m *Message) UnmarshalJSON(text []byte) error {
	if m.typ == nil {
		return errNoType
	}
	wire, err := mappingOf(m.typ).ParseJSON(text)
	if err == nil {
		m.wire = wire
	}
	return err
}

// errNoType is for a Message that a package such as encoding/json has allocated.
var errNoType = errors.New("the message has no type; make it with dynamic.New")

var mappings cache[schema.Message, wirejson.Mapping]

func mappingOf(t *schema.Message) wirejson.Mapping {
	return mappings.get(t, func(t *schema.Message) wirejson.Mapping { return wirejson.For(t) })
}

func decode(t *schema.Message, data []byte) (*Message, error) {
	data, err := whole(t, data)
	if err != nil {
		return nil, within(t.Name, err)
	}
	m := &Message{typ: t, wire: make([]byte, t.WireSize())}
	copyMessage(t, m.wire, data)
	return m, nil
}
