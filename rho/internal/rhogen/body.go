package rhogen

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/schema"
)

// longestPlainJoin is the size up to which joining with "+", which is quadratic, beats a builder.
const longestPlainJoin = 256

// slot is a field of a struct, and where it lies on the wire.
type slot struct {
	name   string
	t      schema.Type
	offset int
	// count is an expression for how many elements are in use. It is empty unless the field is a bare array of t.
	count string
}

func newSlot(name string, t schema.Type, offset int) slot {
	if array, isArray := t.(schema.Array); isArray {
		return slot{name, array.Elem, offset, fmt.Sprint(array.Length)}
	}
	return slot{name, t, offset, ""}
}

// body writes the statements of one function of a struct.
type body struct {
	*generator
	hasIndex, hasBuilder bool
}

// each visits a field once, or in a loop over its elements.
func (b *body) each(s slot, visit func(place, offset string)) {
	place := b.value + "." + s.name
	if s.count == "" {
		visit(place, fmt.Sprint(s.offset))
		return
	}
	if b.hasIndex {
		b.Linef("%s = 0", b.index)
	} else {
		b.Linef("var %s: u32 = 0", b.index)
		b.hasIndex = true
	}
	offset := b.index
	if size := s.t.WireSize(); size > 1 {
		offset = fmt.Sprintf("(%s * %d)", b.index, size)
	}
	b.Openf("while %s < %s {", b.index, s.count)
	visit(fmt.Sprintf("%s[%s]", place, b.index), fmt.Sprintf("%d + %s", s.offset, offset))
	b.Linef("%s += 1", b.index)
	b.Closef("}")
}

func (g *generator) openMarshal(t schema.Type) *body {
	g.Blank()
	g.Openf("fn %s(%s: %s) string {", g.function(t, "marshal"), g.value, g.typeName(t))
	return &body{generator: g, hasBuilder: t.WireSize() > longestPlainJoin}
}

// begin declares the output, with its first bytes.
func (b *body) begin(first string) {
	if !b.hasBuilder {
		b.Linef("var %s: string = %s", b.out, first)
		return
	}
	b.Linef("var %s: %s", b.out, builderName(b.prefix))
	b.Linef("%s.tail = %s", b.out, first)
}

func (b *body) write(s slot) {
	b.each(s, func(place, _ string) {
		if b.hasBuilder {
			b.Linef("%s = %s_append(%[1]s, %[3]s)", b.out, b.prefix, b.put(s.t, place))
		} else {
			b.Linef("%s = %[1]s + %s", b.out, b.put(s.t, place))
		}
	})
}

// written returns an expression for the output so far.
func (b *body) written() string {
	if b.hasBuilder {
		return fmt.Sprintf("%s_built(%s)", b.prefix, b.out)
	}
	return b.out
}

func (g *generator) openUnmarshal(t schema.Type) *body {
	g.Blank()
	g.Openf("fn %s(%s: string) %s {", g.function(t, "unmarshal"), g.bytes, g.typeName(t))
	g.Linef("var %s: %s", g.value, g.typeName(t))
	return &body{generator: g}
}

func (b *body) read(s slot) {
	b.each(s, func(place, offset string) { b.Linef("%s = %s", place, b.get(s.t, b.bytes, offset)) })
}

func (g *generator) openValid(t schema.Type) *body {
	g.Blank()
	g.Openf("fn %s(%s: string) bool {", g.function(t, "valid"), g.bytes)
	g.returnIf(fmt.Sprintf("strlen(%s) < %d", g.bytes, t.WireSize()), "false")
	return &body{generator: g}
}

func (b *body) check(s slot) {
	if b.mayBeInvalid(s.t) {
		b.each(s, func(_, offset string) { b.returnIf(b.callOnSlice(s.t, "valid", b.bytes, offset)+" == false", "false") })
	}
}

func (b *body) close(result string) {
	b.Linef("return %s", result)
	b.Closef("}")
}
