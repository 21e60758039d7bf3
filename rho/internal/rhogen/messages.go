package rhogen

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/schema"
)

func (g *generator) writeMessage(message *schema.Message) {
	g.Blank()
	g.Comment(message.Doc)
	g.Openf("struct %s {", g.typeName(message))
	var slots []slot
	names := fieldNames(message)
	for i, field := range message.Fields {
		g.Comment(field.Doc)
		g.writeField(names[i], field.Type)
		slots = append(slots, newSlot(names[i], field.Type, field.Offset))
	}
	g.Closef("}")
	g.Blank()
	g.writeU32(g.sizeName(message), uint32(message.WireSize()))
	if message.ID != 0 {
		g.writeU32(g.idName(message), uint32(message.ID))
	}
	version := fmt.Sprintf("u8(%s)", versionName(message.File.Namespace))
	g.writeCodec(message, slots, g.put(schema.U8, version), g.get(schema.U8, g.bytes, 0)+" == "+version)
}

func (g *generator) writeField(name string, t schema.Type) {
	if array, isArray := t.(schema.Array); isArray {
		g.Linef("%s: %s[%d]", name, g.typeName(array.Elem), array.Length)
	} else {
		g.Linef("%s: %s", name, g.typeName(t))
	}
}

// writeCodec writes the functions of a struct whose bytes are a header and then every field.
func (g *generator) writeCodec(t schema.Type, slots []slot, header, headerIsValid string) {
	b := g.openMarshal(t)
	b.begin(header)
	for _, s := range slots {
		b.write(s)
	}
	b.close(b.written())

	b = g.openUnmarshal(t)
	for _, s := range slots {
		b.read(s)
	}
	b.close(g.value)

	b = g.openValid(t)
	for _, s := range slots {
		b.check(s)
	}
	b.close(headerIsValid)
}
