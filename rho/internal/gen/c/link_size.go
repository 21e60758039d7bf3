package c

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

const linkSizeSuffix = "_MAX_LINK_SIZE"

// printLinkSize defines NAMESPACE_MAX_LINK_SIZE. If a schema has that name for
// something else, the schema keeps it and the macro gains a trailing "_". The
// preprocessor settles that, as this run may never see the other schema.
func (n *names) printLinkSize(out *emit.Printer) {
	largest := 0
	for _, message := range n.Messages {
		if message.ID != 0 || message.RPC != nil {
			largest = max(largest, message.WireSize())
		}
	}
	macro, taken := namespaceMacro(n.Library.Namespace(), linkSizeSuffix), n.linkSizeLookalikes()
	for _, name := range taken {
		out.Linef("#ifndef RHO_TAKEN_%[1]s\n#define RHO_TAKEN_%[1]s\n#undef %[1]s\n#endif", name)
	}
	out.Linef("/* The same, of those that travel on a link: messages with ids, and errors. */")
	out.Linef("#if !defined(%[1]s) || %[1]s < %[2]d\n#undef %[1]s\n#define %[1]s %[2]d\n#endif", linkSizeValue(macro), largest)
	offerLinkSize(out, macro)
	for _, name := range taken {
		offerLinkSize(out, name+"_")
	}
	out.Blank()
}

// linkSizeValue names the macro that holds the number, whichever name stands for it.
func linkSizeValue(name string) string { return "RHO_VALUE_OF_" + strings.TrimRight(name, "_") }

func offerLinkSize(out *emit.Printer, name string) {
	out.Linef("#if !defined(%[1]s) && !defined(RHO_TAKEN_%[1]s)\n#define %[1]s %[2]s\n#endif", name, linkSizeValue(name))
}

// linkSizeLookalikes returns the library's C names that the macro of some namespace could replace.
func (n *names) linkSizeLookalikes() []string {
	var found []string
	consider := func(names ...string) {
		for _, name := range names {
			if strings.HasSuffix(strings.TrimRight(name, "_"), linkSizeSuffix) {
				found = append(found, name)
			}
		}
	}
	considerValues := func(enum enumeration) {
		for _, value := range enum.values {
			consider(value.constants...)
		}
	}
	for _, constant := range n.Constants {
		consider(n.constantName(constant))
	}
	for _, t := range plan.Types(n.Declarations) {
		consider(n.typeName(t.(model.Named)))
		for _, member := range model.Members(t) {
			consider(memberName(member))
		}
	}
	// Spelling every value a second time would slow a large schema.
	for _, enum := range n.Enums {
		if slices.ContainsFunc(enum.Values, func(value *model.EnumValue) bool { return endsInSize(cmp.Or(value.CName(), value.Name)) }) {
			considerValues(n.enumOf(enum))
		}
	}
	for _, union := range n.Unions {
		if slices.ContainsFunc(union.Arms, func(arm *model.Field) bool { return endsInSize(arm.Name) }) {
			considerValues(n.tagsOf(union))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func endsInSize(name string) bool {
	name = strings.TrimRight(name, "_")
	return strings.EqualFold(name[max(0, len(name)-len("size")):], "size")
}
