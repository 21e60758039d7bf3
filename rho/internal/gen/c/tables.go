package c

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// table is a table that has been printed.
type table struct {
	// address is the expression for its first byte.
	address string
	// depth counts the levels that the walker needs for it.
	depth      int
	structSize int64
}

// tabulator prints the codec that is made for size. A table is printed when it is first needed, ahead of
// what needs it. A library prints those of other libraries' types too, so they may be made for speed.
type tabulator struct {
	*codec
	// walker is the text of the support files, and hash its fingerprint, on which that of each table depends.
	walker []byte
	hash   string
	byType map[model.Composite]*table
	byName map[string]*table
	depth  int
}

func newTabulator(c *codec) *tabulator {
	walker := slices.Concat(supportText("steps"), []byte("\n"), supportText("walker"))
	return &tabulator{
		codec: c, walker: walker, hash: strings.ToLower(fingerprint(walker)),
		byType: map[model.Composite]*table{}, byName: map[string]*table{},
	}
}

// printWalker prints what the tables and functions so far need.
func (t *tabulator) printWalker(out *emit.Printer) {
	if t.depth == 0 {
		return
	}
	out.Linef("/* How deep this file's tables call one another, which fixes the stack of a read or a write. */")
	out.Linef("enum { rho_depth_for_tables = %d };", t.depth)
	out.Blank()
	out.Raw(bytes.ReplaceAll(t.walker, []byte("HASH"), []byte(t.hash)))
	out.Blank()
}

func (t *tabulator) defineSerialize(message *model.Message) {
	address := t.tableOf(message).address
	t.define(t.serializeSignature(message), func(out *emit.Printer) {
		out.Linef("return rho_write_for_table(message, out, capacity, %s);", address)
	})
}

func (t *tabulator) defineDeserialize(message *model.Message) {
	read := "rho_read_for_table(in, length, message, " + t.tableOf(message).address + ")"
	t.define(t.deserializeSignature(message), func(out *emit.Printer) {
		extensions := layout.Of(message).Extensions
		if len(extensions) == 0 {
			out.Linef("return %s;", read)
			return
		}
		out.Linef("if (length < %s || !%s) return false;", t.minSize(message), read)
		for _, extension := range extensions {
			if call, ok := extension.Move.(layout.Call); extension.Field.Default() != nil || ok && call.HasDefaults {
				out.Openf("if (length < %d) {", extension.End)
				t.setDefaults(out, value{code: "message->"}, extension.Move)
				out.Closef("}")
			}
		}
		out.Linef("return true;")
	})
}

func (t *tabulator) newStepper(owner model.Composite) *stepper {
	return &stepper{tabulator: t, owner: owner, indexes: map[*table]int{}}
}

func (t *tabulator) tableOf(declared model.Composite) *table {
	if t.byType[declared] == nil {
		s, l := t.newStepper(declared), layout.Of(declared)
		onWire := step{op: "size", n: int64(declared.WireSize())}
		if len(l.Extensions) > 0 {
			onWire.op = "extension"
		}
		if _, isMessage := declared.(*model.Message); isMessage {
			s.addMessage(l)
		} else {
			s.addParts(value{}, l.Moves)
		}
		t.byType[declared] = s.finish(t.symbol(declared, t.typeName(declared)), onWire, "sizeof("+t.typeName(declared)+")")
	}
	return t.byType[declared]
}

// tableOfPart returns the table for a move of text, an array or a list. In packed structs, all of one shape share it.
func (t *tabulator) tableOfPart(owner model.Composite, in value, move layout.Move, of model.Type) *table {
	s, stem, size := t.newStepper(owner), "part", ""
	if settingsOf(t.Library).aligned {
		stem = t.symbol(owner, t.typeName(owner))
		size = fmt.Sprintf("rho_size_for_member(%s, %s)", t.typeName(owner), in.part(layout.PlaceOf(move)).code)
	}
	s.addValue(in, move)
	return s.finish(stem, step{op: "size", n: int64(of.WireSize())}, size)
}

// finish prints the table, unless one with the same text has been. It begins with the type's
// size on the wire and in its struct, which the compiler gives if there is an expression for it.
func (s *stepper) finish(stem string, onWire step, sizeExpression string) *table {
	inStruct := step{op: "size", n: s.structSize(), expression: sizeExpression}
	s.add("end", 0)
	body, size, swaps, depth := newPrinter(), 0, 0, 1
	body.Openf("{")
	if len(s.callees) > 0 {
		body.Openf("{")
		for _, callee := range slices.Backward(s.callees) {
			body.Linef("%s,", callee.address)
			depth = max(depth, 1+callee.depth)
		}
		body.Middlef("}, {")
	}
	for _, step := range slices.Concat([]step{onWire, inStruct}, s.steps) {
		if size += step.size(); step.swaps() {
			swaps++
		}
		if len(step.fields) > 0 {
			body.Linef("%s, /* %s */", step, strings.Join(step.fields, ", "))
		} else {
			body.Linef("%s,", step)
		}
	}
	if len(s.callees) > 0 {
		body.Closef("},")
	}
	body.Closef("};")

	name := "rho_table_for_" + stem + "_" + strings.ToLower(fingerprint([]byte(s.hash), body.Bytes()))
	if s.byName[name] == nil {
		address, declaration := name, "uint8_t "+name+"[]"
		if len(s.callees) > 0 {
			address = fmt.Sprintf("rho_start_for_table(%s)", name)
			declaration = fmt.Sprintf("struct { const uint8_t *next[%d]; uint8_t code[%d + rho_room_for_swaps(%d)]; } %s", len(s.callees), size, swaps, name)
		}
		s.printed.Add(fmt.Appendf(nil, "\nrho_storage_for_table() %s = %s", declaration, body.Bytes()))
		s.byName[name], s.depth = &table{address, depth, inStruct.n}, max(s.depth, depth)
	}
	return s.byName[name]
}
