package traffic

import (
	"fmt"
	"strconv"
)

// The kinds of the channel's own messages that a follower acts on. docs/channel-protocol.md has them all.
const (
	fromNode        = 0x80
	kindAnnounce    = fromNode | 0x01
	kindDescription = fromNode | 0x03
)

// An ownField is an integer of that many bytes, or else of one of the sizes below.
type ownField struct {
	name string
	size int
}

const (
	countedText = -1 - iota
	restOfFrame
)

type ownKind struct {
	name   string
	fields []ownField
}

var (
	serialField, offsetField = ownField{"serial", 1}, ownField{"offset", 4}
	dataField                = ownField{"data", restOfFrame}
	workingKind              = ownKind{"WORKING", []ownField{{"ticket", 2}}}
	pieceKind                = ownKind{"PIECE", []ownField{serialField, offsetField, dataField}}
)

var ownKinds = map[byte]ownKind{
	0x01: {"HELLO", []ownField{{"number", 4}, {"revision", 1}}},
	kindAnnounce: {"ANNOUNCE", []ownField{
		{"number", 4}, {"revision", 1}, {"slots", 1}, {"max_payload", 2}, {"queue", 2}, {"piece", 2},
		{"description_size", 4}, {"description_check", 4}, {"build", countedText},
	}},
	0x02:            {"CONFIRM", nil},
	0x03:            {"DESCRIBE", []ownField{offsetField, {"frames", 1}}},
	kindDescription: {"DESCRIPTION", []ownField{offsetField, dataField}},
	0x04:            workingKind,
	fromNode | 0x04: workingKind,
	fromNode | 0x05: {"LATE", []ownField{{"ticket", 2}, {"msg_id", 2}, dataField}},
	0x06:            pieceKind,
	fromNode | 0x06: pieceKind,
	0x07:            {"PULL", []ownField{serialField, offsetField, {"size", 2}}},
	fromNode | 0x07: {"PROGRESS", []ownField{serialField, offsetField, {"held", 1}}},
	0x08:            {"END", []ownField{serialField, {"size", 4}, {"check", 4}}},
	0x09:            {"CANCEL", nil},
}

// An ownMessage is one of the channel's own. Its bytes are part of the payload.
type ownMessage struct {
	ownKind
	kind    byte
	numbers map[string]uint32
	// bytes is the text or the data that ends it, and extra what a later revision has added.
	bytes, extra []byte
}

func parseOwn(payload []byte) (*ownMessage, error) {
	if len(payload) == 0 {
		return nil, fmt.Errorf("%w with no kind", errChannelMessage)
	}
	m := &ownMessage{kind: payload[0], ownKind: ownKinds[payload[0]], numbers: map[string]uint32{}}
	if m.name == "" {
		return nil, fmt.Errorf("%w of the unknown kind 0x%02X", errChannelMessage, m.kind)
	}
	rest := payload[1:]
	for _, field := range m.fields {
		size := field.size
		switch {
		case size == restOfFrame:
			size = len(rest)
		case size == countedText && len(rest) > 0:
			size, rest = int(rest[0]), rest[1:]
		}
		if size < 0 || size > len(rest) {
			return nil, fmt.Errorf("%w %s that ends before its %s", errChannelMessage, m.name, field.name)
		}
		if field.size < 0 {
			m.bytes = rest[:size]
		} else {
			for i, b := range rest[:size] {
				m.numbers[field.name] |= uint32(b) << (8 * i)
			}
		}
		rest = rest[size:]
	}
	m.extra = rest
	return m, nil
}

// appendText gives only the length of data, which would bury the other lines.
func (m *ownMessage) appendText(out []byte) []byte {
	out = fmt.Appendf(out, "channel %s {", m.name)
	for i, field := range m.fields {
		if i > 0 {
			out = append(out, ", "...)
		}
		switch out = append(append(out, field.name...), ": "...); field.size {
		case countedText:
			out = strconv.AppendQuote(out, string(m.bytes))
		case restOfFrame:
			out = fmt.Appendf(out, "%d bytes", len(m.bytes))
		default:
			out = fmt.Append(out, m.numbers[field.name])
		}
	}
	return append(out, '}')
}

func (m *ownMessage) appendJSON(out []byte) []byte {
	out = fmt.Appendf(out, `"channel":"%s","fields":{`, m.name)
	for i, field := range m.fields {
		if i > 0 {
			out = append(out, ',')
		}
		switch out = fmt.Appendf(out, `"%s":`, field.name); field.size {
		case countedText:
			out = append(out, quote(string(m.bytes))...)
		case restOfFrame:
			out = fmt.Appendf(out, `"%x"`, m.bytes)
		default:
			out = fmt.Append(out, m.numbers[field.name])
		}
	}
	return append(out, '}')
}
