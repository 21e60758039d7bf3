package golang

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// printUnion keeps the arm as its wire bytes: a field for each arm would grow exponentially with nesting.
func (g *generator) printUnion(union *model.Union) {
	name, tagType := typeName(union), global("", union, "Tag")
	g.printMarkedDoc(union, union.Doc, "%s is the union %s. Its zero value holds no arm.", name, union)
	g.out.Openf("type %s struct {", name)
	g.out.Linef("tag %s", tagType)
	g.out.Linef("arm [%d]byte", union.WireSize()-model.TagSize)
	g.out.Closef("}")
	g.out.Blank()
	g.printWireSize(union)
	g.printTags(union, tagType)

	g.out.Comment("Tag says which arm u holds.")
	g.out.Linef("func (u *%s) Tag() %s { return u.tag }", name, tagType)
	g.out.Blank()
	g.out.Comment("Clear leaves u with no arm.")
	g.out.Linef("func (u *%[1]s) Clear() { *u = %[1]s{} }", name)
	g.out.Blank()
	for _, arm := range union.Arms {
		g.printArm(union, arm)
	}
	if union.Reserved > 0 {
		g.printUnknownArm(union, tagType)
	}
	g.out.Comment("String returns u as JSON.")
	g.function(func() {
		g.out.Linef("text, _ := u.MarshalJSON()")
		g.out.Linef("return string(text)")
	}, "func (u %s) String() string", name)

	g.printCodec(union, "u", func() {
		g.store(model.U32, offset{}, "uint32(u.tag)")
		g.out.Linef("copy(wire[%d:], u.arm[:])", model.TagSize)
	}, func() {
		g.checkDeclared(value{place: union.Name}, union, "wire")
		g.out.Linef("u.tag = %s(%s)", tagType, g.load(model.U32, offset{}))
		g.out.Linef("copy(u.arm[:], wire[%d:])", model.TagSize)
		g.out.Linef("%s(uint32(u.tag), u.arm[:])", g.tidyFunction(union))
	})
	g.printValidate(union, "u", func() { g.out.Linef("return %s(uint32(u.tag), u.arm[:])", g.testFunction(union)) })
}

func (g *generator) printUnknownArm(union *model.Union, tagType string) {
	name, get, set := typeName(union), yieldingMethod(union, "Unknown"), yieldingMethod(union, "SetUnknown")
	returnIfKnown := func(tag, results string) {
		known := []string{noArm(union)}
		for _, arm := range union.Arms {
			known = append(known, tagName(union, arm))
		}
		g.out.Openf("switch %s {", tag)
		g.out.Middlef("case %s:", strings.Join(known, ", "))
		g.out.Linef("return %s", results)
		g.out.Closef("}")
	}

	g.out.Comment(get + " returns an arm that the schema does not have, and whether u holds one. The bytes are all of u's room, in place.")
	g.function(func() {
		returnIfKnown("u.tag", "0, nil, false")
		g.out.Linef("return uint32(u.tag), u.arm[:], true")
	}, "func (u *%s) %s() (tag uint32, bytes []byte, ok bool)", name, get)

	g.out.Comment(set + " makes u hold an arm that the schema does not have, with zeros after its bytes.\n" +
		"It returns ErrTag for 0 or a known arm's tag, and ErrCount for too many bytes, and then changes nothing.")
	g.function(func() {
		returnIfKnown(tagType+"(tag)", failure("ErrTag", "%s (an unknown arm takes neither 0 nor a known arm's tag)", union.Name))
		g.returnIf("len(bytes) > len(u.arm)", failure("ErrCount", "%s (at most %d bytes)", union.Name, union.WireSize()-model.TagSize))
		g.out.Linef("u.tag = %s(tag)", tagType)
		g.out.Linef("clear(u.arm[copy(u.arm[:], bytes):])")
		g.out.Linef("return nil")
	}, "func (u *%s) %s(tag uint32, bytes []byte) error", name, set)
}

func (g *generator) printTags(union *model.Union, tagType string) {
	g.printDoc("", "%s says which arm a %s holds.", tagType, typeName(union))
	g.out.Linef("type %s uint32", tagType)
	g.out.Blank()
	labels := [][2]string{{noArm(union), ""}}
	g.out.Openf("const (")
	tags := table{g: g}
	tags.row("", noArm(union), tagType, "= 0")
	for _, arm := range union.Arms {
		tags.row(marked("", arm), tagName(union, arm), tagType, fmt.Sprint("= ", arm.Tag))
		labels = append(labels, [2]string{tagName(union, arm), arm.Name})
	}
	tags.end()
	g.out.Closef(")")
	g.out.Blank()
	g.printStringMethod(tagType, model.U32, labels)
}

func (g *generator) printArm(union *model.Union, arm *model.Field) {
	name, tag, armType := typeName(union), tagName(union, arm), g.goType(arm.Type)
	v, move := value{code: "value", place: union.Name + "." + arm.Name}, layout.MoveOf(arm.Type)

	g.printDoc(memberDoc(arm, cmp.Or(arm.Doc, fmt.Sprintf("%s returns the arm %s, and whether u holds it.", getter(arm), arm.Name))), "")
	g.function(func() {
		g.returnIf("u.tag != "+tag, "value, false")
		g.out.Linef("wire := u.arm[:]")
		g.get(v, move)
		g.out.Linef("return value, true")
	}, "func (u *%s) %s() (value %s, ok bool)", name, getter(arm), armType)

	canFail := g.putCanFail(arm.Type, g.Library)
	g.printDoc(memberDoc(arm, fmt.Sprintf("%s makes u hold the arm %s.", setter(arm), arm.Name)), "")
	if canFail {
		g.function(func() {
			g.out.Linef("next := %s{tag: %s}", name, tag)
			g.out.Linef("wire := next.arm[:]")
			g.put(v, "", move)
			g.out.Linef("*u = next")
			g.out.Linef("return nil")
		}, "func (u *%s) %s(value %s) error", name, setter(arm), armType)
	} else {
		g.function(func() {
			g.out.Linef("*u = %s{tag: %s}", name, tag)
			g.out.Linef("wire := u.arm[:]")
			g.put(v, "", move)
		}, "func (u *%s) %s(value %s)", name, setter(arm), armType)
	}

	results, assign, returned := "u "+name, "", "u"
	if canFail {
		results, assign, returned = results+", err error", "err = ", "u, err"
	}
	g.printMarkedDoc(arm, "", "%s returns a %s that holds the arm %s.", armConstructor(union, arm), name, arm.Name)
	g.function(func() {
		g.out.Linef("%su.%s(value)", assign, setter(arm))
		g.out.Linef("return %s", returned)
	}, "func %s(value %s) (%s)", armConstructor(union, arm), armType, results)
}
