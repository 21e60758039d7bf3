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
	depth int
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
	sizes  map[model.Composite]int64
	depth  int
}

func newTabulator(c *codec) *tabulator {
	walker := slices.Concat(supportText("steps"), []byte("\n"), supportText("walker"))
	return &tabulator{
		codec: c, walker: walker, hash: strings.ToLower(fingerprint(walker)),
		byType: map[model.Composite]*table{}, byName: map[string]*table{}, sizes: map[model.Composite]int64{},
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
		s.addSizes(declared, "sizeof("+t.typeName(declared)+")")
		if len(l.Extensions) > 0 {
			s.steps[0].op = "extension"
		}
		if _, isMessage := declared.(*model.Message); isMessage {
			s.addMessage(l)
		} else {
			s.addParts(value{}, l.Moves)
		}
		t.byType[declared] = s.finish(t.symbol(declared, t.typeName(declared)))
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
	s.addSizes(of, size)
	s.addValue(in, move)
	return s.finish(stem)
}

// addSizes adds the two numbers that begin a table.
func (s *stepper) addSizes(of model.Type, inStruct string) {
	s.steps = append(s.steps, step{op: "size", n: int64(of.WireSize())}, step{op: "size", n: s.structSize(of), expression: inStruct})
}

// structSize returns the size of a type in a packed struct. For an aligned one it returns no less than the size.
func (t *tabulator) structSize(of model.Type) int64 {
	var padding int64
	if settingsOf(t.Library).aligned {
		padding = 7
	}
	switch of := of.(type) {
	case model.Scalar, *model.Enum:
		return int64(of.WireSize())
	case model.Text:
		return int64(of.Length) + 1
	case model.Array:
		return int64(of.Length) * t.structSize(of.Elem)
	case model.List:
		return model.CountSize + padding + int64(of.Bound)*t.structSize(of.Elem)
	case model.Optional:
		return model.PresenceSize + padding + t.structSize(of.Elem)
	case *model.Message:
		if t.sizes[of] == 0 {
			var size int64
			for _, field := range of.Fields {
				size += t.structSize(field.Type) + padding
			}
			t.sizes[of] = max(size, 1)
		}
		return t.sizes[of]
	case *model.Union:
		if t.sizes[of] == 0 {
			var room int64
			if of.Reserved > 0 {
				room = int64(of.WireSize() - model.TagSize)
			}
			for _, arm := range of.Arms {
				room = max(room, t.structSize(arm.Type))
			}
			t.sizes[of] = model.TagSize + 2*padding + room
		}
		return t.sizes[of]
	default:
		panic(model.Unknown(of))
	}
}

// finish prints the table, unless one with the same text has been.
func (s *stepper) finish(stem string) *table {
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
	for _, step := range s.steps {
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
		s.byName[name], s.depth = &table{address, depth}, max(s.depth, depth)
	}
	return s.byName[name]
}
