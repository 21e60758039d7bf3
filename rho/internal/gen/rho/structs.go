package rho

import (
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

func (g *generator) writeMessage(message *model.Message) {
	g.Blank()
	g.document(message.Doc, message.Deprecated())
	g.Openf("struct %s {", g.typeName(message))
	names := map[*model.Field]string{}
	for i, name := range fieldNames(message) {
		field := message.Fields[i]
		names[field] = name
		g.documentField(field)
		g.writeField(name, field.Type)
	}
	g.Closef("}")
	g.Blank()
	g.writeU32(g.sizeName(message), uint32(message.WireSize()))
	if message.Extensible {
		g.writeU32(g.minSizeName(message), uint32(message.MinWireSize()))
	}
	if message.ID != 0 {
		g.writeU32(g.idName(message), uint32(message.ID))
	}
	g.writeCodec(message, names)
	g.writeValidate(message, names)
}

func (g *generator) writeField(name string, t model.Type) {
	if array, isArray := t.(model.Array); isArray {
		g.Linef("%s: %s[%d]", name, g.typeName(array.Elem), array.Length)
	} else {
		g.Linef("%s: %s", name, g.typeName(t))
	}
}

func (g *generator) writeArray(array model.Array) {
	g.Blank()
	g.Openf("struct %s {", g.typeName(array))
	g.writeField("items", array)
	g.Closef("}")
	g.writeCodec(array, nil)
}

func (g *generator) writeList(list model.List) {
	g.Blank()
	g.Comment("The first count items are in use.")
	g.Openf("struct %s {", g.typeName(list))
	g.writeField("count", model.U16)
	g.writeField("items", model.Array{Elem: list.Elem, Length: list.Bound})
	g.Closef("}")
	g.writeCodec(list, nil)
}
