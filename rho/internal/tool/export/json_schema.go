package export

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// The JSON of an MCAP file has a mapping of its own. Foxglove takes no $ref, anyOf, list of types or array of arrays, and
// PlotJuggler plots no string, so each leaf has one type, and whatever may be plotted is a number or a bool.

func appendString(out []byte, text string) []byte {
	// A string always has a JSON form.
	quoted, _ := json.Marshal(text)
	return append(out, quoted...)
}

// appendKey begins a member of an object. Keys are identifiers.
func appendKey(out []byte, key string) []byte {
	if out[len(out)-1] != '{' {
		out = append(out, ',')
	}
	return append(append(append(out, '"'), key...), `":`...)
}

// spareKey returns a key for something that the mapping adds to a message or a union, and that yields to its members.
func (f *form) spareKey(key string) string {
	for slices.ContainsFunc(f.members, func(m member) bool { return m.JSONName == key }) {
		key += "_"
	}
	return key
}

func (f *form) isSequence() bool { return f.kind == arrayKind || f.kind == listKind }

// jsonSchema returns the schema of a whole message.
func (f *form) jsonSchema(message *model.Message) []byte {
	out := appendString([]byte(`{"title":`), message.FullName())
	out = f.appendProperties(appendDescription(out, message.Doc))
	out = append(appendKey(out, f.spareKey("tx_id")), `{"type":"integer","description":"Pairs a call with its answer."}`...)
	out = append(appendKey(out, f.spareKey("non_finite")), `{"type":"array","description":"The floats that JSON cannot hold.",`+
		`"items":{"type":"object","properties":{"path":{"type":"string"},"value":{"type":"string"}}}}`...)
	return append(out, "}}"...)
}

func appendDescription(out []byte, text string) []byte {
	if text = strings.TrimSpace(text); text == "" {
		return out
	}
	return appendString(appendKey(out, "description"), text)
}

// appendProperties leaves the object of properties open.
func (f *form) appendProperties(out []byte) []byte {
	out = append(appendKey(out, "type"), `"object","properties":{`...)
	for _, m := range f.members {
		out = append(appendKey(out, m.JSONName), '{')
		out = appendDescription(out, m.Doc+"\n"+model.MeasuresText(m.Unit(), m.Type, m.Range()))
		out = append(m.appendSchema(out), '}')
	}
	return out
}

// appendSchema adds to an object the keys that describe a value.
func (f *form) appendSchema(out []byte) []byte {
	switch f.kind {
	case numberKind:
		return f.appendNumberSchema(appendKey(out, "type"))
	case textKind:
		return append(appendKey(out, "type"), `"string"`...)
	case optionKind:
		return f.element.appendSchema(out)
	case arrayKind, listKind:
		if out = append(appendKey(out, "type"), `"array","items":{`...); f.element.isSequence() {
			return append(f.element.appendSchema(append(out, `"type":"object","properties":{"items":{`...)), "}}}"...)
		}
		return append(f.element.appendSchema(out), '}')
	case unionKind:
		out = append(appendKey(f.appendProperties(out), f.spareKey("tag")), `{"type":"integer","oneOf":[{"title":"none","const":0}`...)
		for _, arm := range f.members {
			out = fmt.Appendf(out, `,{"title":"%s","const":%d}`, arm.JSONName, arm.Tag)
		}
		if out = append(out, "]}"...); f.open {
			out = append(appendKey(out, f.spareKey("unknown")), `{"type":"array","items":{"type":"integer"}}`...)
		}
	case messageKind:
		out = f.appendProperties(out)
	}
	return append(out, '}')
}

func (f *form) appendNumberSchema(out []byte) []byte {
	switch {
	case f.scalar == model.Bool:
		return append(out, `"boolean"`...)
	case f.scalar.IsFloat():
		return append(out, `"number"`...)
	case f.enum == nil || len(f.enum.Values) == 0 && !f.enum.Flags:
		return append(out, `"integer"`...)
	case f.enum.Flags:
		out = append(out, `"object","properties":{"value":{"type":"integer"},"flags":{"type":"object","properties":{`...)
		for _, flag := range f.enum.Values {
			out = append(appendKey(out, flag.Name), `{"type":"boolean"}`...)
		}
		return append(out, "}}}"...)
	}
	out = append(out, `"integer","oneOf":[`...)
	for _, value := range f.enum.Distinct() {
		out = append(f.appendInteger(fmt.Appendf(out, `{"title":"%s","const":`, value.Name), value.Number), "},"...)
	}
	return append(out[:len(out)-1], ']')
}
