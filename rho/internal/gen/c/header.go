package c

import (
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// header returns protocol.h. The declarations of each file have a guard of their
// own, so that two headers which were both given a shared file can be included together.
func header(n *names) []byte {
	sections := n.sections()
	top := newPrinter()
	n.printPrelude(top)
	guarded := sections
	if len(sections) != 1 {
		guarded = append(guarded, top.Bytes())
	}
	guard := n.guard(guarded...)

	out := newFile()
	openGuard(out, guard)
	out.Raw(top.Bytes())
	n.allowDeprecated(out)
	openExternC(out)
	for _, section := range sections {
		if len(sections) == 1 {
			out.Raw(section)
			continue
		}
		sectionGuard := n.guard(section)
		openGuard(out, sectionGuard)
		out.Raw(section)
		closeGuard(out, sectionGuard)
		out.Blank()
	}
	closeExternC(out)
	n.endAllowDeprecated(out)
	closeGuard(out, guard)
	return out.Bytes()
}

// guard names an include guard after the text that it guards, since no path may be in the output.
func (n *names) guard(text ...[]byte) string {
	return namespaceMacro(n.Library.Namespace(), "_"+fingerprint(text...)+"_H")
}

func openGuard(out *emit.Printer, guard string) {
	out.Linef("#ifndef %[1]s\n#define %[1]s", guard)
	out.Blank()
}

func closeGuard(out *emit.Printer, guard string) { out.Linef("#endif /* %s */", guard) }

func openExternC(out *emit.Printer) {
	out.Linef("#ifdef __cplusplus\nextern \"C\" {\n#endif")
	out.Blank()
}

func closeExternC(out *emit.Printer) {
	out.Linef("#ifdef __cplusplus\n}\n#endif")
	out.Blank()
}

func (n *names) printPrelude(out *emit.Printer) {
	out.Linef("#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>")
	out.Blank()
	for _, library := range n.Imports {
		out.Linef("#include \"%s%s\"", n.Library.Root, library.Reference)
	}
	out.Blank()
	if n.usesF64() {
		printSupport(out, "double")
	}
	if len(n.Enums)+len(n.Unions) > 0 {
		printSupport(out, "enum")
	}
	if slices.ContainsFunc(n.Enums, func(enum *model.Enum) bool { return enum.HasWrittenType() && !enum.Flags }) {
		printSupport(out, "typed_enum")
	}
	if slices.ContainsFunc(n.Files, deprecates) {
		printSupport(out, "deprecated")
	}
	namespace, largest := n.Library.Namespace(), 0
	for _, message := range n.Messages {
		largest = max(largest, message.WireSize())
	}
	out.Linef("#define %s %d", namespaceMacro(namespace, "_SCHEMA_VERSION"), namespace.Version)
	out.Blank()
	out.Linef("/* The largest message of this namespace in all the headers included. */")
	out.Linef("#if !defined(%[1]s) || %[1]s < %[2]d\n#undef %[1]s\n#define %[1]s %[2]d\n#endif", namespaceMacro(namespace, "_MAX_WIRE_SIZE"), largest)
	out.Blank()
	n.printLinkSize(out)
	if len(n.Messages) > 0 {
		printSupport(out, "contract")
	}
}

func (n *names) usesF64() bool {
	for _, t := range plan.Types(n.Declarations) {
		if slices.ContainsFunc(model.Members(t), func(member *model.Field) bool { return model.Element(member.Type) == model.F64 }) {
			return true
		}
	}
	return slices.ContainsFunc(n.Constants, func(constant *model.Constant) bool { return constant.Type == model.F64 })
}

// sections returns the declarations of each file, or of all as one if the files need each other.
func (n *names) sections() [][]byte {
	printers := map[*model.File]*emit.Printer{}
	for _, file := range n.Files {
		printers[file] = nil
	}
	var ordered []*emit.Printer
	tangled := false
	for _, file := range n.reached {
		if _, own := printers[file]; !own {
			continue
		}
		for _, needed := range plan.Needs(file) {
			printer, own := printers[needed]
			tangled = tangled || own && printer == nil
		}
		printers[file] = newPrinter()
		ordered = append(ordered, printers[file])
	}
	n.printDeclarations(func(declaration model.Named) *emit.Printer {
		if tangled {
			return ordered[0]
		}
		return printers[declaration.Declared().File]
	})
	var sections [][]byte
	for _, printer := range ordered {
		if printer.Blank(); len(printer.Bytes()) > 0 {
			sections = append(sections, printer.Bytes())
		}
	}
	return sections
}

func (n *names) printDeclarations(sectionOf func(model.Named) *emit.Printer) {
	style := n.literalStyle()
	for _, constant := range n.Constants {
		n.declareConstant(sectionOf(constant), constant, style)
	}
	for _, t := range plan.InnerFirstWithin(n.typesByFile(), n.Owns) {
		out := sectionOf(t.(model.Named))
		out.Blank()
		switch t := t.(type) {
		case *model.Enum:
			n.declareEnum(out, n.enumOf(t))
		case *model.Union:
			n.declareUnion(out, t)
		case *model.Message:
			n.declareMessage(out, t)
		default:
			panic(model.Unknown(t))
		}
	}
}

// typesByFile puts a file's types before those of its users, so that who uses them does not change their order.
func (n *names) typesByFile() []model.Type {
	var types []model.Type
	for _, file := range n.reached {
		if n.OwnsFile(file) {
			types = append(types, plan.Types(file.Declarations)...)
		}
	}
	return types
}
