package rhogen

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/schema"
)

func (g *generator) writeArray(array schema.Array) {
	g.Blank()
	g.Openf("struct %s {", g.typeName(array))
	g.writeField("items", array)
	g.Closef("}")
	g.writeCodec(array, []slot{newSlot("items", array, 0)}, `""`, "true")
}

func (g *generator) writeList(list schema.List) {
	g.Blank()
	g.Comment("The first count items are in use.")
	g.Openf("struct %s {", g.typeName(list))
	g.writeField("count", schema.U16)
	g.writeField("items", schema.Array{Elem: list.Elem, Length: list.Bound})
	g.Closef("}")
	items := slot{"items", list.Elem, schema.CountSize, g.count}
	wireCount := g.get(schema.U16, g.bytes, 0)

	// A count above the bound is written as it is. Readers then refuse the message, and do not act on part of a list.
	b := g.openMarshal(list)
	b.begin(g.put(schema.U16, g.value+".count"))
	g.declareCount(g.value+".count", list.Bound)
	b.write(items)
	b.close(fmt.Sprintf("%s_fit(%s, %d)", g.prefix, b.written(), list.WireSize()))

	b = g.openUnmarshal(list)
	g.declareCount(wireCount, list.Bound)
	g.Linef("%s.count = u16(%s)", g.value, g.count)
	b.read(items)
	b.close(g.value)

	b = g.openValid(list)
	g.Linef("let %s: u32 = u32(%s)", g.count, wireCount)
	b.check(items)
	b.close(fmt.Sprintf("%s <= %d", g.count, list.Bound))
}

func (g *generator) declareCount(count string, bound int) {
	g.Linef("var %s: u32 = u32(%s)", g.count, count)
	g.Openf("if %s > %d {", g.count, bound)
	g.Linef("%s = %d", g.count, bound)
	g.Closef("}")
}
