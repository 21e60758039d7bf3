package golang

import (
	"fmt"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

func (g *generator) printMinWireSize(message *model.Message) {
	name := g.yielding().minSizes[message]
	g.printDoc("", "%s is the size of a %s without its extensions, which is the least that a reader needs.", name, typeName(message))
	g.out.Linef("const %s = %d", name, message.MinWireSize())
	g.out.Blank()
}

// cutShort returns the condition that the input ends before the extensions, or within one.
func (g *generator) cutShort(t model.Composite, extensions []layout.Extension) string {
	condition := "len(wire) < " + g.yielding().minSizes[t]
	for _, extension := range extensions {
		if start := extension.Field.Offset; extension.End-start > 1 {
			condition += fmt.Sprintf(" ||\n\t\t%d < len(wire) && len(wire) < %d", start, extension.End)
		}
	}
	return condition
}

// readExtended prints the checks and then the moves of a message that is read alone, and so may lack extensions.
func (g *generator) readExtended(v value, l *layout.Layout) {
	isExtension := func(step any) bool {
		switch step.(type) {
		case layout.Number, layout.Text, layout.Call:
			return layout.PlaceOf(step).Field.IsExtension()
		case layout.Equal, layout.Version, layout.Zeros:
			return false
		default:
			panic(model.Unknown(step))
		}
	}
	given := func(extension layout.Extension) string { return fmt.Sprintf("len(wire) >= %d", extension.End) }

	g.check(v, slices.DeleteFunc(slices.Clone(l.Checks), func(step layout.Check) bool { return isExtension(step) })...)
	for _, extension := range l.Extensions {
		if extension.Check != nil {
			g.when(given(extension), func() { g.check(v, extension.Check) }, nil)
		}
	}
	g.get(v, slices.DeleteFunc(slices.Clone(l.Moves), func(step layout.Move) bool { return isExtension(step) })...)
	for _, extension := range l.Extensions {
		g.when(given(extension), func() { g.get(v, extension.Move) }, func() {
			if field := extension.Field; field.Default() == nil {
				g.out.Linef("%s = %s", v.part(layout.PlaceOf(extension.Move)).code, g.zero(field.Type))
			}
			g.preset(v, extension.Move)
		})
	}
}
