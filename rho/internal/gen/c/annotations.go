package c

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// memberDoc returns a member's comment, with its unit and range.
func memberDoc(member *model.Field) string {
	doc := withUnit(member.Doc, member.Unit())
	if bounds := member.Range(); bounds != nil {
		doc = addLine(doc, "Range: "+model.RangeText(member.Type, bounds))
	}
	return doc
}

func withUnit(doc, unit string) string {
	if unit == "" {
		return doc
	}
	return addLine(doc, "Unit: "+unit)
}

func addLine(doc, line string) string { return strings.TrimPrefix(doc+"\n"+line, "\n") }

// deprecation returns what follows a declarator that is deprecated for that reason, if there is one.
func deprecation(reason string) string {
	if reason == "" {
		return ""
	}
	return " __attribute__((__deprecated__(" + reasonLiteral(reason) + ")))"
}

// valueDeprecation is deprecation for an enumerator.
func valueDeprecation(reason string) string {
	if reason == "" {
		return ""
	}
	return " rho_deprecated_for_value(" + reasonLiteral(reason) + ")"
}

var reasonEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "?", `\?`)

// reasonLiteral quotes one line of text. Unlike stringLiteral it has no octal escapes, which Clang refuses in an attribute.
func reasonLiteral(reason string) string {
	return `"` + reasonEscapes.Replace(strings.ToValidUTF8(reason, "?")) + `"`
}

// defineNumber defines a macro. A macro takes no attribute, so a deprecated one mentions an
// enumerator that does. That is 0, as the preprocessor also takes it to be, so #if still works.
func defineNumber(out *emit.Printer, macro, number, doc, reason string) {
	if reason != "" {
		mark := "rho_deprecated_for_macro_" + macro
		out.Linef("enum { %s%s };", mark, valueDeprecation(reason))
		number = fmt.Sprintf("(!%s ? %s : false)", mark, number)
	}
	printDoc(out, doc)
	out.Linef("#define %s %s", macro, number)
}

// defineText is defineNumber for a string, which must stay a literal to be joined to others.
func defineText(out *emit.Printer, macro, text, doc, reason string) {
	if reason != "" {
		// _Pragma undoes only these two escapes.
		pragma := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace("GCC warning " + reasonLiteral(macro+" is deprecated: "+reason))
		text = `_Pragma("` + pragma + `") ` + text
	}
	printDoc(out, doc)
	out.Linef("#define %s %s", macro, text)
}

// busReason returns why the bus functions of a message or an rpc are deprecated, or "".
func busReason(of model.Named) string {
	reason := of.Declared().Deprecated()
	if rpc, ok := of.(*model.RPC); ok && reason == "" && rpc.Service != nil {
		return rpc.Service.Deprecated()
	}
	return reason
}

// seesDeprecated reports whether anything in the library, or in those that it uses, is deprecated.
func (n *names) seesDeprecated() bool { return slices.ContainsFunc(n.reached, deprecates) }

func deprecates(file *model.File) bool {
	return model.IsExtended(file) && (anyDeprecated(file.Constants) || anyDeprecated(file.RPCs) || anyDeprecated(file.Services) ||
		anyDeprecated(file.Enums) || slices.ContainsFunc(file.Enums, func(e *model.Enum) bool { return anyDeprecated(e.Values) }) ||
		anyDeprecated(file.Unions) || slices.ContainsFunc(file.Unions, func(u *model.Union) bool { return anyDeprecated(u.Arms) }) ||
		anyDeprecated(file.Messages) || slices.ContainsFunc(file.Messages, func(m *model.Message) bool { return anyDeprecated(m.Fields) }))
}

func anyDeprecated[T interface{ Deprecated() string }](all []T) bool {
	return slices.ContainsFunc(all, func(one T) bool { return one.Deprecated() != "" })
}

// allowDeprecated lets the generated code that follows use what is deprecated.
func (n *names) allowDeprecated(out *emit.Printer) {
	if n.seesDeprecated() {
		out.Linef("#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\"")
		out.Blank()
	}
}

// endAllowDeprecated gives the warning back to whoever includes the file.
func (n *names) endAllowDeprecated(out *emit.Printer) {
	if n.seesDeprecated() {
		out.Blank()
		out.Linef("#pragma GCC diagnostic pop")
		out.Blank()
	}
}
