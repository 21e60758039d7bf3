package wireshark

import (
	"embed"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

//go:embed support/*.lua
var supportFiles embed.FS

// support returns the fixed code, each part after those that it uses.
func support() (text []byte, err error) {
	for _, name := range []string{"fields", "frames", "values", "types", "tree", "messages", "channel", "packets"} {
		part, err := supportFiles.ReadFile("support/" + name + ".lua")
		if err != nil {
			return nil, err
		}
		text = append(append(text, '\n'), part...)
	}
	return text, nil
}

func generate(p *plan.Plan) ([][]byte, error) {
	fixed, err := support()
	if err != nil {
		return nil, err
	}
	out := &printer{emit.Printer{Unit: "  "}}
	out.Linef("-- %s", emit.Banner)
	out.Linef("-- A Wireshark dissector. Copy it into the personal Lua plugins folder, or run: wireshark -X lua_script:protocol.lua")
	out.Linef("-- Schema: %s", p.Library.Namespace().Name)
	out.Blank()
	out.Linef("local function start()")
	out.Raw(fixed)
	out.Linef("end")
	out.Blank()
	out.Linef("-- The plugins of several schemas share one dissector.")
	out.Linef(`local shared = "rules_rho %08x"`, crc32.ChecksumIEEE(fixed))
	out.Linef("package.loaded[shared] = package.loaded[shared] or start()")
	out.Openf("package.loaded[shared] {")
	all := plan.Merge(p.Reached())
	for _, enum := range all.Enums {
		out.enum(enum)
	}
	for _, union := range all.Unions {
		out.composite(union, "open = %t", union.Reserved > 0)
	}
	for _, m := range all.Messages {
		isError := m.RPC != nil && m.RPC.Error == m
		out.composite(m, "version = %d, least = %d, id = %d, is_error = %t", m.Version(), m.MinWireSize(), m.ID, isError)
	}
	out.Closef("}")
	return [][]byte{out.Bytes()}, nil
}

type printer struct{ emit.Printer }

func (p *printer) enum(enum *model.Enum) {
	p.Openf("{ kind = %q, name = %s, number = %q, values = {", model.Kind(enum), quote(enum.FullName()), enum.Scalar())
	for _, value := range enum.Distinct() {
		// Lua 5.2 has no 64-bit integers, so a value is its bytes.
		var wire []byte
		for i := range enum.WireSize() {
			wire = append(wire, byte(value.Number>>(8*i)))
		}
		p.Linef("{ %s, %s },", quote(value.Name), quoteBytes(wire))
	}
	p.Closef("} },")
}

func (p *printer) composite(t model.Composite, traits string, args ...any) {
	p.Openf("{ kind = %q, name = %s, size = %d, %s, members = {", model.Kind(t), quote(t.String()), t.WireSize(), fmt.Sprintf(traits, args...))
	p.members(layout.Of(t).Moves)
	p.Closef("} },")
}

func (p *printer) members(moves []layout.Move) {
	for _, move := range moves {
		switch move := move.(type) {
		case layout.Number, layout.Text, layout.Call:
			if at := layout.PlaceOf(move); at.Field != nil {
				p.member(at, move)
			}
		case layout.Switch[layout.Move]:
			for _, arm := range move.Arms {
				p.members(arm.Steps)
			}
		case layout.Version, layout.Zeros:
		default:
			panic(model.Unknown(move))
		}
	}
}

func (p *printer) member(at layout.Place, move layout.Move) {
	field := at.Field
	row := fmt.Sprintf("name = %s, offset = %d, type = %s", quote(field.Name), at.Offset, typeOf(move))
	if field.Tag != 0 {
		row += fmt.Sprintf(", tag = %d", field.Tag)
	}
	if field.Unit() != "" {
		row += ", unit = " + quote(field.Unit())
	}
	if field.IsExtension() {
		row += ", fallback = " + quoteBytes([]byte(strings.TrimRight(string(layout.Fallback(field)), "\x00")))
	}
	if field.Doc != "" {
		row += ", doc = " + quote(strings.Join(emit.CommentLines(field.Doc), " "))
	}
	p.Linef("{ %s },", row)
}

// typeOf returns the Lua for the type that a step moves: a table, or the name of a declared type.
func typeOf(move layout.Move) string {
	switch move := move.(type) {
	case layout.Number:
		if move.Enum != nil {
			return quote(move.Enum.FullName())
		}
		return fmt.Sprintf(`{ kind = "number", number = %q }`, move.Scalar)
	case layout.Text:
		return fmt.Sprintf(`{ kind = "text", size = %d }`, move.Length)
	case layout.Call:
		if declared, ok := move.Type.(model.Composite); ok {
			return quote(declared.String())
		}
		// A list's count and an option's flag come before the step that has the elements.
		return fmt.Sprintf("{ size = %d, %s }", move.Type.WireSize(), typeOf(move.Moves[min(1, len(move.Moves)-1)]))
	case layout.Loop[layout.Move]:
		kind := "array"
		if move.Used != nil {
			kind = "list"
		}
		return fmt.Sprintf("kind = %q, length = %d, element = %s", kind, move.Length, typeOf(move.Body))
	case layout.If[layout.Move]:
		return `kind = "option", element = ` + typeOf(move.Then)
	default:
		panic(model.Unknown(move))
	}
}

// quote returns a Lua string in ASCII, which no text can break out of.
func quote(text string) string {
	out := []byte{'"'}
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			out = fmt.Appendf(out, `\x%02x`, b)
		} else {
			out = append(out, b)
		}
	}
	return string(out) + `"`
}

func quoteBytes(data []byte) string {
	out := []byte{'"'}
	for _, b := range data {
		out = fmt.Appendf(out, `\x%02x`, b)
	}
	return string(out) + `"`
}
