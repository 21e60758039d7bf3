package rho

import "github.com/rules-rho/rules_rho/rho/internal/gen/kit/backend"

// BackEnd writes one module, which holds all that a library reaches.
var BackEnd = &backend.BackEnd{
	Name: "rho", Language: "Rho",
	Files:    []string{"protocol.rho"},
	Reserved: keywords,
	Checked:  true,
	Declare:  backend.EachAlone(declareNames),
	Generate: generate,
}
