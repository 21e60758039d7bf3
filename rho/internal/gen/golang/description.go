package golang

import (
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/outline"
)

// printLayout prints the field of an rhoRPC that finds an rpc or a message in the package's description.
func (g *generator) printLayout(of model.Named, sent *model.Message) {
	description := g.once("rhoDescription", func() {
		g.out.Comment("rhoDescription has the layouts that a channel compares with its peer's. The link caches by its address.")
		g.out.Linef("var rhoDescription = %+q", outline.Describe(g.Declarations, outline.Program))
	})
	g.out.Linef("layout: rhoLayout{&%s, %q, %s},", description, of.Declared().FullName(), g.qualify(sent, eventID(sent)))
}
