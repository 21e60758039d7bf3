package golang

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/outline"
)

// layoutOf returns an rhoLayout, which finds an rpc or a message in the package's description.
func (g *generator) layoutOf(of model.Named, sent *model.Message) string {
	description := g.once("rhoDescription", func() {
		g.out.Comment("rhoDescription has the layouts that a channel compares with its peer's. The link caches by its address.")
		g.out.Linef("var rhoDescription = %+q", outline.Describe(g.Declarations, outline.Program))
	})
	return fmt.Sprintf("rhoLayout{&%s, %q, %s}", description, of.Declared().FullName(), g.qualify(sent, eventID(sent)))
}
