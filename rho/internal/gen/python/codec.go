package python

import (
	"fmt"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// codec is a message's steps as one struct.Struct.
type codec struct {
	// packer is the variable that holds it.
	packer string
	// locals name what it unpacks, values make the fields from those, and packed is what it packs.
	locals, values, packed []string
}

func (g *generator) codecOf(m *model.Message) (c codec) {
	format := "<"
	// Linters dislike a variable called l.
	taken := naming.NewWords("cls data struct version l")
	for _, move := range layout.Of(m).Moves {
		switch move := move.(type) {
		case layout.Version:
			format += "B"
			c.locals, c.packed = append(c.locals, "version"), append(c.packed, strconv.Itoa(int(move.Message.Version())))
		case layout.Zeros:
			format += fmt.Sprintf("%dx", move.Size)
		default:
			local := unique(taken, fieldName(m, fieldOf(move)))
			code, value, packed := g.carry(m, move, local)
			format += code
			c.locals, c.values, c.packed = append(c.locals, local), append(c.values, value), append(c.packed, packed)
		}
	}
	c.packer = g.define(stemOf(m)+"_STRUCT", call("struct.Struct", quote(format)))
	return c
}

// carry returns a field's part of the format, its value once that is unpacked into a local, and what is packed for it.
func (g *generator) carry(m *model.Message, move layout.Move, local string) (code, value, packed string) {
	field := fieldOf(move)
	attribute := "self." + fieldName(m, field)
	number, isNumber := move.(layout.Number)
	switch {
	case !isNumber:
		shape, place := g.shape(move), quote(className(m)+"."+field.JSONName)
		return fmt.Sprintf("%ds", field.Type.WireSize()), call(shape+".read", local, place), call(shape+".write", attribute, place)
	case number.Enum != nil:
		local = g.membersOf(number.Enum) + "[" + local + "]"
	case number.Scalar == model.Bool:
		attribute = g.use("bools", "_BITS") + "[" + attribute + "]"
	}
	return formatCodes[number.Scalar], local, attribute
}

func (g *generator) printFromBytes(m *model.Message, c codec) {
	g.out.line("@classmethod")
	g.out.openf("def from_bytes(cls, data: _Buffer) -> %s:", className(m))
	g.out.openf("try:")
	g.out.unpack(c.locals, c.packer+".unpack_from(data)")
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
	g.out.statementf("return %s", call("cls", c.values...))
	g.out.close()
}

func (g *generator) printToBytes(m *model.Message, c codec) {
	g.out.openf("def to_bytes(self) -> bytes:")
	g.out.openf("try:")
	g.out.statementf("return %s", call(c.packer+".pack", c.packed...))
	g.out.close()
	g.out.openf("except _MISFITS:")
	g.out.statementf("raise self._misfit(%s) from None", quote(className(m)))
	g.out.close()
	g.out.close()
}
