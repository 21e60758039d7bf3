package typescript

import (
	"fmt"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// read returns an expression that checks and reads a value. Outer is the offset of what holds it.
func (g *generator) read(value layout.Move, outer emit.Offset) string {
	offset := offsetOf(value, outer)
	at := position(offset)
	return form{
		number:   func(number layout.Number) string { return g.call("rhoGet"+scalarWord(number.Scalar), "bytes, %s", at) },
		text:     func(text layout.Text) string { return g.call("rhoGetText", "bytes, %s, %d", at, text.Length) },
		declared: func(t model.Composite) string { return fmt.Sprintf("%s.layout.read(bytes, %s)", g.refer(t), at) },
		container: func(c container) string {
			if c.isOption() {
				return fmt.Sprintf("%s ? %s : null", g.call("rhoGetPresence", "bytes, %s", at), g.read(c.item, offset))
			}
			count := fmt.Sprint(c.slots.Length)
			if c.isList() {
				count = g.call("rhoGetCount", "bytes, %s, %d", at, c.slots.Used.Limit)
			}
			return fmt.Sprintf("read%s(bytes, %s, %s)", g.loopsOver(c.item), position(offset.Plus(c.slots.Offset)), count)
		},
	}.of(value)
}

// write returns a statement that checks and writes the value of an expression. The bytes are new, so zeros need no step.
func (g *generator) write(value layout.Move, outer emit.Offset, code string) string {
	offset := offsetOf(value, outer)
	at := position(offset)
	return form{
		number: func(number layout.Number) string {
			return g.call("rhoPut"+scalarWord(number.Scalar), "bytes, %s, %s", at, code)
		},
		text: func(text layout.Text) string { return g.call("rhoPutText", "bytes, %s, %s, %d", at, code, text.Length) },
		declared: func(t model.Composite) string {
			return fmt.Sprintf("%s.layout.write(bytes, %s, %s)", g.refer(t), at, code)
		},
		container: func(c container) string {
			var items string
			switch rank := rankOf(c); {
			case c.isOption():
				return fmt.Sprintf("if (%s) %s", g.call("rhoPutPresence", "bytes, %s, %s", at, code), g.write(c.item, offset, code))
			case c.isList():
				items = g.call("rhoPutCount", "bytes, %s, %s, %d", at, code, c.slots.Used.Limit)
			case rank > 1:
				items = g.call("rhoExactly", "%s, %s, %d, %d", at, code, c.slots.Length, rank)
			default:
				items = g.call("rhoExactly", "%s, %s, %d", at, code, c.slots.Length)
			}
			return fmt.Sprintf("write%s(bytes, %s, %s)", g.loopsOver(c.item), position(offset.Plus(c.slots.Offset)), items)
		},
	}.of(value)
}

// rankOf counts the arrays, one within another, that begin at the same byte.
func rankOf(c container) int {
	if !c.isArray() {
		return 0
	}
	if inner, ok := c.item.(layout.Call); ok {
		if _, declared := inner.Declared(); !declared {
			return 1 + rankOf(containerOf(inner.Layout))
		}
	}
	return 1
}

// loopsOver returns what follows "read" and "write" in the names of the functions for items of one type.
// Each type has its own, as a loop that has seen only one kind of array is several times faster.
func (g *generator) loopsOver(item layout.Move) string {
	t, word := identityOf(item)
	if g.loops[t] != "" {
		return g.loops[t]
	}
	if number, ok := item.(layout.Number); ok {
		item = layout.MoveOf(number.Scalar)
	}
	name := strings.TrimPrefix(g.claim("read"+word+"Items"), "read")
	g.loops[t] = name
	itemType, out := g.typeOf(item), &emit.Printer{Unit: indent}

	out.Openf("function read%s(bytes: Uint8Array, at: number, count: number): %s[] {", name, itemType)
	out.Linef("const items = new Array<%s>(count);", itemType)
	out.Linef("for (let i = 0; i < count; i++, at += %d) items[i] = %s;", t.WireSize(), g.read(item, emit.Offset{}))
	out.Linef("return items;")
	out.Closef("}")
	out.Blank()
	out.Openf("function write%s(bytes: Uint8Array, at: number, items: readonly %s[]): void {", name, itemType)
	out.Linef("for (let i = 0; i < items.length; i++, at += %d) %s;", t.WireSize(), g.write(item, emit.Offset{}, "items[i]!"))
	out.Closef("}")
	out.Blank()
	g.loopCode = append(g.loopCode, out.Bytes()...)
	return name
}

// identityOf returns the type of an item, in which an enum is its number, and a word for that.
func identityOf(item layout.Move) (t model.Type, word string) {
	if call, ok := item.(layout.Call); ok {
		t = call.Type
	}
	word = form{
		number: func(number layout.Number) string {
			t = number.Scalar
			return scalarWord(number.Scalar)
		},
		text: func(text layout.Text) string {
			t = model.Text{Length: text.Length}
			return fmt.Sprint("Text", text.Length)
		},
		declared: func(declared model.Composite) string { return typeName(declared) },
		container: func(c container) string {
			_, inner := identityOf(c.item)
			if c.isList() {
				return fmt.Sprint(inner, "List", c.slots.Length)
			}
			return fmt.Sprint(inner, "Array", c.slots.Length)
		},
	}.of(item)
	return t, word
}
