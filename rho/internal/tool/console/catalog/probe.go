package catalog

import (
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// A Class says how to take the 64 bits that a [Probe] reads.
type Class uint8

// The classes.
const (
	Unsigned Class = iota
	Signed
	Float // a float64
	Bits  // flags
)

// A Probe reads one number from the payloads of a message, with no decoding of the rest.
type Probe struct {
	Class Class
	// Shape is "number" for what is drawn as a line, and otherwise the kind of its type.
	Shape string

	guards       []guard
	offset, size int
}

// A guard is an option's first byte, a union's tag or a list's count, with the values under which the number is there.
type guard struct {
	offset, size int
	least, most  uint64
}

var pathStep = regexp.MustCompile(`^(?:\.(\w+)|\[(\d{1,5})\])`)

// Probe returns one for a path such as "points[3].x", or nil if the message has no such number. For a union it reads the tag.
func (c *Catalog) Probe(message, path string) *Probe {
	m := c.messages[message]
	if m == nil {
		return nil
	}
	p, t := &Probe{}, c.Types[m.Type]
	for path = "." + path; path != ""; {
		step := pathStep.FindStringSubmatch(path)
		if step == nil {
			return nil
		}
		next := p.enter(c, t, step[1], step[2])
		if next == nil {
			return nil
		}
		if t, path = next, path[len(step[0]):]; t.Kind == "option" {
			p.guards = append(p.guards, guard{p.offset, model.PresenceSize, 1, 1})
			t, p.offset = c.Types[*t.Elem], p.offset+model.PresenceSize
		}
	}
	p.Shape, p.size = t.Kind, t.Size
	if t.Signed {
		p.Class = Signed
	}
	switch t.Kind {
	case "integer":
		p.Shape = "number"
	case "float":
		p.Shape, p.Class = "number", Float
	case "flags":
		p.Class = Bits
	case "union":
		p.size = model.TagSize
	case "bool", "enum":
	default:
		return nil
	}
	return p
}

// enter moves on to the member with a name, or else to the item with an index, and returns its type.
func (p *Probe) enter(c *Catalog, t *Type, name, digits string) *Type {
	if name != "" {
		at := slices.IndexFunc(t.Fields, func(f Field) bool { return f.Name == name })
		if at < 0 {
			return nil
		}
		field := t.Fields[at]
		if t.Kind == "union" {
			p.guards = append(p.guards, guard{p.offset, model.TagSize, uint64(field.Tag), uint64(field.Tag)})
		}
		p.offset += field.Offset
		return c.Types[field.Type]
	}
	index, _ := strconv.Atoi(digits)
	if index >= t.Length {
		return nil
	}
	if t.Kind == "list" {
		p.guards = append(p.guards, guard{p.offset, model.CountSize, uint64(index) + 1, uint64(t.Length)})
		p.offset += model.CountSize
	}
	p.offset += index * c.Types[*t.Elem].Size
	return c.Types[*t.Elem]
}

// Read returns the number, or false if the payload does not hold it, or it is NaN.
func (p *Probe) Read(payload []byte) (bits uint64, ok bool) {
	if p.offset+p.size > len(payload) {
		return 0, false
	}
	for _, g := range p.guards {
		if n := littleEndian(payload[g.offset:][:g.size]); n < g.least || n > g.most {
			return 0, false
		}
	}
	bits = littleEndian(payload[p.offset:][:p.size])
	switch unused := 64 - 8*p.size; {
	case p.Class == Signed:
		return uint64(int64(bits<<unused) >> unused), true
	case p.Class == Float:
		if p.size == 4 {
			bits = math.Float64bits(float64(math.Float32frombits(uint32(bits))))
		}
		return bits, !math.IsNaN(math.Float64frombits(bits))
	case p.Shape == "bool":
		return min(bits, 1), true
	}
	return bits, true
}

func littleEndian(data []byte) (n uint64) {
	for i, b := range data {
		n |= uint64(b) << (8 * i)
	}
	return n
}
