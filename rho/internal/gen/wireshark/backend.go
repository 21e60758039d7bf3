// Package wireshark is the back end that writes a dissector, in Lua.
//
// It prints a table of each type's members, from the moves of package layout. The fixed code in support
// undoes both frame formats, and walks those tables. It runs on Lua 5.2 to 5.4.
package wireshark

import (
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/backend"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
)

// BackEnd writes one plugin, which holds all that a library reaches.
var BackEnd = &backend.BackEnd{
	Name: "wireshark", Language: "Lua",
	Files: []string{"protocol.lua"},
	// A schema's names are only ever strings in Lua, spelt as they are, so none can clash.
	Declare:  func([]*plan.Plan, *naming.Clashes) {},
	Generate: generate,
}
