package python

import (
	"encoding/hex"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/outline"
)

// layoutOf returns the expression by which rho_link finds a message in the module's description.
func (g *generator) layoutOf(m *model.Message) string {
	if g.description == "" {
		g.description = unique(g.private, "_DESCRIPTION")
		g.pending.openf("%s = bytes.fromhex(", g.description)
		for line := range slices.Chunk(outline.Describe(g.plan.Declarations, outline.Program), 40) {
			g.pending.line(quote(hex.EncodeToString(line)))
		}
		g.pending.close()
		// A formatter with a greater width would join the lines.
		g.pending.line(")  # fmt: skip")
	}
	return call("", g.description, quote(m.FullName()))
}
