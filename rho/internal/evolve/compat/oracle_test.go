package compat_test

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
)

// The oracle has its own model of a schema and its own reader, written from the
// wire table. Every part has a serial number that survives edits, so a reading
// says which part each byte was taken for, whatever its name.

type part struct {
	serial int
	name   string
	// number is an enum value's, or an arm's tag.
	number uint32
	// A field or arm holds a scalar, or else the declaration with the serial held.
	scalar        string
	held          int
	length, bound int
}

type decl struct {
	serial        int
	keyword, name string
	parts         []part
	// id is written in MessageId, unless it is 0.
	id int
	// block is where an rpc has its parts: request, response or error.
	block string
}

type model struct {
	version int
	decls   []decl
}

var scalarSizes = map[string]int{"bool": 1, "u8": 1, "i8": 1, "u16": 2, "i16": 2, "u32": 4, "f32": 4, "i64": 8, "string[3]": 3, "string[4]": 4}

func (m model) clone() model {
	m.decls = slices.Clone(m.decls)
	for i := range m.decls {
		m.decls[i].parts = slices.Clone(m.decls[i].parts)
	}
	return m
}

func (m model) find(serial int) *decl {
	if i := slices.IndexFunc(m.decls, func(d decl) bool { return d.serial == serial }); i >= 0 {
		return &m.decls[i]
	}
	return nil
}

func (m model) String() string {
	text, ids := fmt.Sprintf("namespace fleet.v%d\n", m.version), "UNUSED = 0"
	for _, d := range m.decls {
		body := ""
		for _, p := range d.parts {
			if body += " " + p.name; d.keyword != "enum" {
				body += ": " + m.typeText(p)
			}
			if d.keyword == "enum" || d.keyword == "union" {
				body += fmt.Sprint(" = ", p.number)
			}
		}
		if upper := strings.ToUpper(d.name); d.id != 0 && d.keyword == "rpc" {
			ids += fmt.Sprintf(" %s_REQUEST = %d %[1]s_RESPONSE = %[3]d", upper, d.id, d.id+1)
		} else if d.id != 0 {
			ids += fmt.Sprintf(" %s = %d", upper, d.id)
		}
		if d.keyword == "rpc" {
			body = " " + d.block + " {" + body + " }"
		}
		text += fmt.Sprintf("%s %s {%s }\n", d.keyword, d.name, body)
	}
	return text + "enum MessageId { " + ids + " }\n"
}

func (m model) typeText(p part) string {
	text := p.scalar
	if p.held != 0 {
		text = m.find(p.held).name
	}
	if p.length > 0 {
		return fmt.Sprintf("%s[%d]", text, p.length)
	} else if p.bound > 0 {
		return fmt.Sprintf("%s[<=%d]", text, p.bound)
	}
	return text
}

func derivedID(name string) uint32 {
	hash := fnv.New32a()
	hash.Write([]byte(name))
	return 0x1000 + 2*(hash.Sum32()%0x3800)
}

func (d *decl) frameID() int {
	if d.keyword == "rpc" && d.id == 0 {
		return int(derivedID("fleet." + d.name))
	}
	return d.id
}

// write returns the bytes of a random value.
func (m model) write(r *rand.Rand, d *decl) []byte {
	switch d.keyword {
	case "enum":
		return binary.LittleEndian.AppendUint32(nil, pick(r, d.parts).number)
	case "union":
		arm, widest := pick(r, d.parts), 0
		for _, other := range d.parts {
			widest = max(widest, m.size(other))
		}
		out := append(binary.LittleEndian.AppendUint32(nil, arm.number), m.writePart(r, arm)...)
		return append(out, make([]byte, 4+widest-len(out))...)
	}
	out := []byte{byte(m.version)}
	for _, field := range d.parts {
		out = append(out, m.writePart(r, field)...)
	}
	return out
}

func (m model) writePart(r *rand.Rand, p part) (out []byte) {
	if p.bound > 0 {
		out = binary.LittleEndian.AppendUint16(out, uint16(1+r.IntN(p.bound)))
	}
	for range max(1, p.length, p.bound) {
		if p.held != 0 {
			out = append(out, m.write(r, m.find(p.held))...)
		}
		for range scalarSizes[p.scalar] {
			out = append(out, byte(1+r.IntN(255)))
		}
	}
	return out
}

func (m model) size(p part) int { return len(m.writePart(rand.New(rand.NewPCG(0, 0)), p)) }

// read says what the bytes mean.
func (m model) read(d *decl, in []byte) string {
	if len(in) < m.size(part{held: d.serial}) {
		return "short"
	}
	if d.keyword == "enum" || d.keyword == "union" {
		for _, p := range d.parts {
			if p.number == binary.LittleEndian.Uint32(in) {
				return m.readPart(p, in[4:])
			}
		}
		return "unknown"
	}
	meaning := fmt.Sprint("version matches: ", int(in[0]) == m.version)
	in = in[1:]
	for _, field := range d.parts {
		meaning += m.readPart(field, in)
		in = in[m.size(field):]
	}
	return meaning
}

func (m model) readPart(p part, in []byte) string {
	meaning, count := fmt.Sprintf(" #%d %s(", p.serial, p.scalar), max(1, p.length)
	if p.bound > 0 {
		if count, in = int(binary.LittleEndian.Uint16(in)), in[2:]; count > p.bound {
			return "above the bound"
		}
	}
	size := m.size(part{scalar: p.scalar, held: p.held})
	for i := range count {
		if p.held != 0 {
			meaning += m.read(m.find(p.held), in[i*size:])
		} else {
			meaning += fmt.Sprintf("%x ", in[i*size:(i+1)*size])
		}
	}
	return meaning + ")"
}

// misreads reports whether some value that the old schema writes means something else under the new.
func misreads(r *rand.Rand, old, current model) bool {
	for i := range old.decls {
		was := &old.decls[i]
		now := current.find(was.serial)
		if now == nil || was.block != now.block || was.frameID() != 0 && was.frameID() != now.frameID() {
			return true
		}
		for range 8 {
			if bytes := old.write(r, was); old.read(was, bytes) != current.read(now, bytes) {
				return true
			}
		}
	}
	return takenForAnother(old, current)
}

// frame is a message that travels under an id.
type frame struct{ serial, half, id, size int }

func (m model) frames() (frames []frame) {
	for _, d := range m.decls {
		size := m.size(part{held: d.serial})
		if d.keyword == "message" && d.id != 0 {
			frames = append(frames, frame{d.serial, 0, d.id, size})
		}
		for half, block := range []string{"request", "response"} {
			if d.keyword == "rpc" && d.block == block {
				frames = append(frames, frame{d.serial, half, d.frameID() + half, size})
			} else if d.keyword == "rpc" {
				frames = append(frames, frame{d.serial, half, d.frameID() + half, 1})
			}
		}
	}
	return frames
}

// takers returns the messages whose subscribers run for a frame. Only where an id repeats do they want their exact size.
func (m model) takers(sent frame) []frame {
	withID := slices.DeleteFunc(m.frames(), func(f frame) bool { return f.id != sent.id })
	repeats := len(withID) > 1
	return slices.DeleteFunc(withID, func(f frame) bool { return f.size > sent.size || repeats && f.size != sent.size })
}

// takenForAnother reports whether an old board runs a handler for a frame that is new.
func takenForAnother(old, current model) bool {
	known := old.frames()
	return slices.ContainsFunc(current.frames(), func(sent frame) bool {
		return !slices.Contains(known, sent) && len(old.takers(sent)) > 0
	})
}

func pick[T any](r *rand.Rand, items []T) T { return items[r.IntN(len(items))] }
