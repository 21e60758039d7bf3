package python

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// codec is a message's steps as one struct.Struct.
type codec struct {
	// pack and unpack are its methods. The second has a variable of its own, which speeds a small read.
	pack, unpack string
	// packed is what it packs, and targets where it unpacks to.
	packed, targets []string
	// converted lists the fields that are unpacked into a local first.
	converted []conversion
}

type conversion struct {
	move  layout.Move
	local string
}

func (g *generator) codecOf(m *model.Message) (c codec) {
	var format strings.Builder
	locals := naming.NewWords("cls data message struct version")
	for _, move := range layout.Of(m).Moves {
		switch move := move.(type) {
		case layout.Version:
			format.WriteString("B")
			c.targets, c.packed = append(c.targets, "version"), append(c.packed, strconv.Itoa(int(move.Message.Version())))
		case layout.Zeros:
			fmt.Fprintf(&format, "%dx", move.Size)
		case layout.Number, layout.Text, layout.Call:
			name := fieldName(m, fieldOf(move))
			code, packed := g.packing(m, move, "self."+name)
			target := "message." + name
			if number, ok := move.(layout.Number); !ok || number.Enum != nil {
				target = unique(locals, name)
				c.converted = append(c.converted, conversion{move, target})
			}
			format.WriteString(code)
			c.targets, c.packed = append(c.targets, target), append(c.packed, packed)
		default:
			panic(model.Unknown(move))
		}
	}
	packer := g.define(stemOf(m)+"_STRUCT", call("struct.Struct", quote("<"+format.String())))
	c.pack, c.unpack = packer+".pack", g.define("unpack_"+strings.ToLower(stemOf(m)), packer+".unpack_from")
	return c
}

// packing returns a field's part of the format, and what is packed for it.
func (g *generator) packing(m *model.Message, move layout.Move, attribute string) (code, packed string) {
	number, isNumber := move.(layout.Number)
	if !isNumber {
		return fmt.Sprintf("%ds", typeOf(move).WireSize()), call(g.shape(move)+".write", attribute, placeOf(m, move))
	}
	if number.Scalar == model.Bool {
		attribute = g.use("bools", "_BITS") + "[" + attribute + "]"
	}
	return formatCodes[number.Scalar], attribute
}

// placeOf returns the string by which errors name a field.
func placeOf(m *model.Message, move layout.Move) string {
	return quote(className(m) + "." + fieldOf(move).JSONName)
}

func (g *generator) printFromBytes(m *model.Message, c codec) {
	g.out.line("@classmethod")
	g.out.openf("def from_bytes(cls, data: _Buffer) -> %s:", className(m))
	if isError(m) {
		g.out.line("message = cls()")
	} else {
		g.out.line("message = _new(cls)")
	}
	g.out.openf("try:")
	g.out.unpack(c.targets, c.unpack+"(data)")
	g.out.close()
	g.out.openf("except struct.error:")
	if len(layout.Of(m).Extensions) > 0 {
		g.out.line("return cls.from_bytes(cls._completed(data))")
	} else {
		g.out.line("raise cls._unreadable(data) from None")
	}
	g.out.close()
	g.out.openf("if version != %d:", m.Version())
	g.out.line("raise cls._unreadable(data)")
	g.out.close()
	for _, field := range c.converted {
		g.printConversion(m, field)
	}
	g.out.line("return message")
	g.out.close()
}

func (g *generator) printConversion(m *model.Message, field conversion) {
	name, shape := fieldName(m, fieldOf(field.move)), g.shape(field.move)
	number, isEnum := field.move.(layout.Number)
	if !isEnum {
		g.out.statementf("message.%s = %s", name, call(shape+".read", field.local, placeOf(m, field.move)))
		return
	}
	g.out.openf("try:")
	g.out.statementf("message.%s = %s[%s]", name, g.membersOf(number.Enum), field.local)
	g.out.close()
	g.out.openf("except KeyError:")
	g.out.statementf("message.%s = %s.member(%s)", name, shape, field.local)
	g.out.close()
}

func (g *generator) printToBytes(m *model.Message, c codec) {
	g.out.openf("def to_bytes(self) -> bytes:")
	g.out.openf("try:")
	g.out.statementf("return %s", call(c.pack, c.packed...))
	g.out.close()
	g.out.openf("except _MISFITS:")
	g.out.statementf("raise self._misfit(%s) from None", quote(className(m)))
	g.out.close()
	g.out.close()
}
