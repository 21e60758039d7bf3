// Package nanopb makes a schema of the size and shape of a product's, in our language and in nanopb's.
package nanopb

import (
	"fmt"
	"math/rand/v2"
)

// Roots names the messages that the product's firmware reads and writes. They reach all of the others.
var Roots = []string{"ToHost", "FromHost", "Admin", "Report"}

type message struct {
	name string
	// arms are the fields of its oneof.
	fields, arms []field
}

type field struct {
	kind kind
	// length bounds text or bytes, and count a list.
	length, count int
	optional      bool
	// of names a message or an enum.
	of string
}

// kind is a type as our language spells it, or one of these.
type kind string

const (
	text   kind = "text"
	blob   kind = "bytes"
	enum   kind = "enum"
	nested kind = "message"
)

// A mix gives how often each kind comes up in one family of messages.
type mix struct {
	kinds []kind
	// optional and listed are percentages.
	optional, listed int
}

var (
	settings = mix{[]kind{"u32", "u32", "u32", "u32", "bool", "bool", "bool", "bool", "u8", "u16", "i32", "f32", enum, enum, text, blob}, 3, 4}
	readings = mix{[]kind{"f32", "f32", "f32", "f32", "u32", "u32", "u16", "i32", "u64"}, 70, 3}
	records  = mix{[]kind{"u32", "u32", "u32", "u8", "u16", "i32", "i8", "f32", "bool", "bool", enum, enum, text, text, blob}, 15, 8}
)

const enums = 48

type product struct {
	random   *rand.Rand
	messages []message
}

func newProduct() *product {
	p := &product{random: rand.New(rand.NewPCG(1, 2))}
	parts := p.family("Part", 24, records, 2, 5, nil)
	config := p.choice("Config", 0, p.family("Section", 12, settings, 5, 18, parts[:6]))
	module := p.choice("ModuleConfig", 0, p.family("Module", 18, settings, 2, 14, parts[6:12]))
	peers := p.family("Peer", 6, records, 6, 16, parts[12:])
	packet := p.choice("Packet", 14, p.family("Payload", 6, records, 4, 12, peers))
	notice := p.choice("Notice", 4, p.family("Warning", 8, records, 0, 3, nil))

	p.choice("ToHost", 1, append(p.family("Event", 14, records, 1, 8, peers), config, module, packet, notice), p.scalars(3)...)
	p.choice("FromHost", 0, append(p.family("Request", 8, records, 0, 5, nil), packet), p.scalars(2)...)
	p.choice("Admin", 1, append(p.family("Command", 22, records, 1, 6, parts), config, config, module, module, peers[0]), p.scalars(28)...)
	p.choice("Report", 1, p.family("Metrics", 12, readings, 4, 22, nil))
	return p
}

// family adds messages of least to most fields, among which it deals out those that they hold.
func (p *product) family(stem string, size int, m mix, least, most int, held []string) (names []string) {
	for i := range size {
		made := message{name: fmt.Sprint(stem, i+1)}
		for range least + p.random.IntN(most-least+1) {
			made.fields = append(made.fields, p.vary(p.scalar(m), m))
		}
		for j := i; j < len(held); j += size {
			// In protobuf a message is always optional.
			holder := p.vary(field{kind: nested, of: held[j]}, mix{optional: 100, listed: 25})
			made.fields = append(made.fields, holder)
		}
		p.messages, names = append(p.messages, made), append(names, made.name)
	}
	return names
}

// choice adds a message with some fields and a oneof.
func (p *product) choice(name string, fields int, held []string, others ...field) string {
	made := message{name: name, fields: p.scalars(fields)}
	for _, of := range held {
		made.arms = append(made.arms, field{kind: nested, of: of})
	}
	made.arms = append(made.arms, others...)
	p.messages = append(p.messages, made)
	return name
}

func (p *product) scalars(count int) (fields []field) {
	for range count {
		fields = append(fields, p.scalar(records))
	}
	return fields
}

func (p *product) scalar(m mix) field {
	f := field{kind: m.kinds[p.random.IntN(len(m.kinds))]}
	switch f.kind {
	case text, blob:
		lengths := []int{4, 8, 16, 16, 32, 32, 40, 64, 200}
		f.length = lengths[p.random.IntN(len(lengths))]
	case enum:
		f.of = fmt.Sprint("Kind", 1+p.random.IntN(enums))
	}
	return f
}

func (p *product) vary(f field, m mix) field {
	if p.random.IntN(100) < m.listed {
		f.count = 2 + p.random.IntN(3)
	} else {
		f.optional = p.random.IntN(100) < m.optional
	}
	return f
}
