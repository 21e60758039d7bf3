package golang

import (
	_ "embed"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// Go's generics cannot take an array's length, so each length gets a type of its own.
var (
	//go:embed support/text.go.tmpl
	textTemplate string
	//go:embed support/list.go.tmpl
	listTemplate string
	//go:embed support/option.go.tmpl
	optionTemplate string
)

func (g *generator) printTemplate(template, name, item string, length int) {
	g.out.Raw([]byte(strings.NewReplacer("{{.Name}}", name, "{{.Item}}", item, "{{.Length}}", strconv.Itoa(length)).Replace(template)))
}

func (g *generator) printText(t model.Text) {
	g.printTemplate(textTemplate, g.shapeName(t), "", t.Length)
}

func (g *generator) printList(t model.List) {
	name := g.shapeName(t)
	g.std("fmt")
	g.printTemplate(listTemplate, name, g.goType(t.Elem), t.Bound)
	g.printInlineJSON(t, "l", name)
}

func (g *generator) printOption(t model.Optional) {
	option := g.yielding().options[t]
	g.std("fmt")
	g.printTemplate(strings.ReplaceAll(optionTemplate, "{{.New}}", option.constructor), option.name, g.goType(t.Elem), 0)
	g.printInlineJSON(t, "o", option.name)
}

// printInlineJSON prints the JSON methods of a list or an option.
func (g *generator) printInlineJSON(t model.Type, receiver, name string) {
	v, moves := value{code: receiver, place: name}, layout.Of(t).Moves
	shape := "rhoInline" + name
	g.out.Linef("var %s = %s", shape, g.shape(t))
	g.out.Blank()

	g.out.Comment("MarshalJSON implements json.Marshaler.")
	g.function(func() {
		g.out.Openf("return rhoToJSON(%s, func(b []byte) ([]byte, error) {", shape)
		g.out.Linef("out, wire := rhoExtend(b, %d)", t.WireSize())
		g.put(v, "b, ", moves...)
		g.out.Linef("return out, nil")
		g.out.Closef("})")
	}, "func (%s %s) MarshalJSON() ([]byte, error)", receiver, name)

	g.out.Comment("UnmarshalJSON implements json.Unmarshaler. After an error " + receiver + " is as it was.")
	g.function(func() {
		g.out.Openf("return rhoFromJSON(%s, text, func(wire []byte) error {", shape)
		g.get(v, moves...)
		g.out.Linef("return nil")
		g.out.Closef("})")
	}, "func (%s *%s) UnmarshalJSON(text []byte) error", receiver, name)
}
