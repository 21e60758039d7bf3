package c

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

func (n *names) packed() string {
	if settingsOf(n.Library).aligned {
		return ""
	}
	return " __attribute__((__packed__))"
}

func (n *names) openStruct(out *emit.Printer, t model.Named) {
	printDoc(out, t.Declared().Doc)
	out.Openf("typedef struct%s %s {", n.packed(), n.symbol(t, n.typeName(t)))
}

func (n *names) declareMessage(out *emit.Printer, message *model.Message) {
	name := n.typeName(message)
	n.openStruct(out, message)
	n.declareMembers(out, message)
	if len(message.Fields) == 0 {
		out.Linef("uint8_t unused_; /* C has no empty structs. */")
	}
	out.Closef("} %s%s;", name, deprecation(message.Deprecated()))
	out.Blank()
	out.Linef("#define %s %d", n.wireSize(message), message.WireSize())
	if message.Extensible {
		out.Linef("#define %s %d", n.minSize(message), message.MinWireSize())
	}
	if message.ID != 0 {
		out.Linef("#define %s 0x%04X", n.eventID(message), message.ID)
	}
	n.declareFunction(out, message, n.function(message, "serialize"))
	n.declareFunction(out, message, n.function(message, "deserialize"))
	for _, function := range n.gainedFunctions(message) {
		n.declareFunction(out, message, function)
	}
	out.Linef("%s;", n.serializeSignature(message))
	out.Linef("%s;", n.deserializeSignature(message))
	if hasDefaults(message) {
		printDoc(out, "Gives each field its default, or zero.")
		out.Linef("%s;", n.initSignature(message))
	}
	if hasRanges(message) {
		printDoc(out, "Whether every number is in its range, and the name of the first field that is not, or NULL.")
		for _, kind := range verdicts {
			out.Linef("%s;", n.verdictSignature(message, kind))
		}
	}
	out.Blank()
}

func (n *names) serializeSignature(message *model.Message) string {
	return fmt.Sprintf("size_t %s(const %s *message, uint8_t *out, size_t capacity)", n.function(message, "serialize"), n.typeName(message))
}

func (n *names) deserializeSignature(message *model.Message) string {
	return fmt.Sprintf("bool %s(const uint8_t *in, size_t length, %s *message)", n.function(message, "deserialize"), n.typeName(message))
}

// declareFunction points a function's source-level name at its symbol.
func (n *names) declareFunction(out *emit.Printer, of model.Named, name string) {
	out.Linef("#define %s %s", name, n.symbol(of, name))
}

func (n *names) declareUnion(out *emit.Printer, union *model.Union) {
	n.declareEnum(out, n.tagsOf(union))
	n.openStruct(out, union)
	out.Linef("%s tag;", n.tagType(union))
	out.Openf("union%s {", n.packed())
	n.declareMembers(out, union)
	if union.Reserved > 0 {
		printDoc(out, "The bytes of an arm whose tag this schema does not have.")
		out.Linef("uint8_t %s[%d];", unknownArm(union), union.WireSize()-model.TagSize)
	}
	out.Closef("} as;")
	out.Closef("} %s%s;", n.typeName(union), deprecation(union.Deprecated()))
	out.Blank()
}

func (n *names) declareMembers(out *emit.Printer, of model.Type) {
	taken := map[string]bool{"count": true, "items": true, "tag": true, "as": true}
	for _, member := range model.Members(of) {
		taken[memberName(member)] = true
	}
	if union, ok := of.(*model.Union); ok && union.Reserved > 0 {
		taken[unknownArm(union)] = true
	}
	for _, member := range model.Members(of) {
		printDoc(out, memberDoc(member))
		n.declareMember(out, member.Type, memberName(member), deprecation(member.Deprecated()), taken)
	}
}

// declareMember declares one member. In C++ a member hides a type of its name, so such a type goes by its tag.
func (n *names) declareMember(out *emit.Printer, t model.Type, declarator, mark string, memberNames map[string]bool) {
	switch t := t.(type) {
	case model.Scalar:
		out.Linef("%s %s%s;", scalarTypes[t], declarator, mark)
	case model.Text:
		out.Linef("char %s[%d]%s;", declarator, t.Length+1, mark)
	case model.Array:
		n.declareMember(out, t.Elem, fmt.Sprintf("%s[%d]", declarator, t.Length), mark, memberNames)
	case model.List:
		out.Openf("struct%s {", n.packed())
		out.Linef("uint16_t count;")
		n.declareMember(out, t.Elem, fmt.Sprintf("items[%d]", t.Bound), "", memberNames)
		out.Closef("} %s%s;", declarator, mark)
	case model.Optional:
		memberNames["present"] = true
		out.Openf("struct%s {", n.packed())
		out.Linef("bool present;")
		n.declareMember(out, t.Elem, "value", "", memberNames)
		out.Closef("} %s%s;", declarator, mark)
	case model.Named:
		name := n.typeName(t)
		if enum, isEnum := t.(*model.Enum); memberNames[name] && isEnum {
			name = n.taggedEnum(enum)
		} else if memberNames[name] {
			name = "struct " + n.symbol(t, name)
		}
		out.Linef("%s %s%s;", name, declarator, mark)
	default:
		panic(model.Unknown(t))
	}
}
