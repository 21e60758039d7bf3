package rho

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// longestPlainJoin is the size up to which joining with "+", which is quadratic, beats a builder.
const longestPlainJoin = 256

// body writes the statements of one function of a struct.
type body struct {
	*generator
	// bytes is the input, with any extensions that it lacked.
	bytes                       string
	names                       map[*model.Field]string
	hasIndex, hasBuilder, begun bool
}

func movesOf(l *layout.Layout) []layout.Move   { return l.Moves }
func checksOf(l *layout.Layout) []layout.Check { return l.Checks }

// eachValue visits the value of a field's step, or in a loop those of a bare array's or a wrapper's items.
func eachValue[S any](b *body, step S, stepsOf func(*layout.Layout) []S, visit func(value S, place, offset string)) {
	loop, isLoop := any(step).(layout.Loop[S])
	name, start := "items", 0
	if !isLoop {
		place := layout.PlaceOf(step)
		name, start = b.names[place.Field], place.Offset
		if _, isArray := place.Field.Type.(model.Array); !isArray {
			visit(step, b.value+"."+name, fmt.Sprint(start))
			return
		}
		loop = any(stepsOf(any(step).(layout.Call).Layout)[0]).(layout.Loop[S])
	}
	b.loop(loop.Slots, func(offset string) {
		visit(loop.Body, fmt.Sprintf("%s.%s[%s]", b.value, name, b.index), fmt.Sprintf("%d + %s", start+loop.Offset, offset))
	})
}

// loop gives its body the offset of an item among the slots.
func (b *body) loop(slots layout.Slots, body func(offset string)) {
	if b.hasIndex {
		b.Linef("%s = 0", b.index)
	} else {
		b.Linef("var %s: u32 = 0", b.index)
		b.hasIndex = true
	}
	offset, count := b.index, b.count
	if slots.Size > 1 {
		offset = fmt.Sprintf("(%s * %d)", b.index, slots.Size)
	}
	if slots.Used == nil {
		count = fmt.Sprint(slots.Length)
	}
	b.Openf("while %s < %s {", b.index, count)
	body(offset)
	b.Linef("%s += 1", b.index)
	b.Closef("}")
}

func (g *generator) openMarshal(t model.Type, names map[*model.Field]string) *body {
	g.Blank()
	g.Openf("fn %s(%s: %s) string {", g.function(t, "marshal"), g.value, g.typeName(t))
	return &body{generator: g, names: names, hasBuilder: t.WireSize() > longestPlainJoin}
}

// begin declares the output, with its first bytes, unless that has been done.
func (b *body) begin(first string) {
	switch {
	case b.begun:
	case b.hasBuilder:
		b.Linef("var %s: %s", b.out, builderName(b.prefix))
		b.Linef("%s.tail = %s", b.out, first)
	default:
		b.Linef("var %s: string = %s", b.out, first)
	}
	b.begun = true
}

func (b *body) append(bytes string) {
	if b.hasBuilder {
		b.Linef("%s = %s_append(%[1]s, %[3]s)", b.out, b.prefix, bytes)
	} else {
		b.Linef("%s = %[1]s + %s", b.out, bytes)
	}
}

// written returns an expression for the output so far.
func (b *body) written() string {
	if b.hasBuilder {
		return fmt.Sprintf("%s_built(%s)", b.prefix, b.out)
	}
	return b.out
}

func (g *generator) openUnmarshal(t model.Type, names map[*model.Field]string) *body {
	g.Blank()
	g.Openf("fn %s(%s: string) %s {", g.function(t, "unmarshal"), g.bytes, g.typeName(t))
	g.Linef("var %s: %s", g.value, g.typeName(t))
	return g.reading(t, names)
}

func (g *generator) openValid(t model.Type, names map[*model.Field]string) *body {
	g.Blank()
	g.Openf("fn %s(%s: string) bool {", g.function(t, "valid"), g.bytes)
	b := g.reading(t, names)
	g.returnIf(fmt.Sprintf("strlen(%s) < %d", b.bytes, t.WireSize()), "false")
	return b
}

func (g *generator) reading(t model.Type, names map[*model.Field]string) *body {
	if len(layout.Of(t).Extensions) == 0 {
		return &body{generator: g, names: names, bytes: g.bytes}
	}
	g.Linef("let %s: string = %s(%s)", g.whole, g.addedFunction(t, "whole"), g.bytes)
	return &body{generator: g, names: names, bytes: g.whole}
}

func (b *body) close(result string) {
	b.Linef("return %s", result)
	b.Closef("}")
}
