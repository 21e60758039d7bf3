// Package typescript is the TypeScript back end.
//
// For each message and union it prints a type, a function that reads it and one that writes it, from the moves of
// package layout. A read makes a new object, so its checks are printed among its moves. JSON, ranges and the paths
// of errors are off the fast path: the fixed code in support does them, from a table of each type's members.
package typescript

import (
	"cmp"
	"path"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/backend"
)

const fileName = "protocol.ts"

// BackEnd writes a module with the codec, JSON and clients of the gateway.
var BackEnd = &backend.BackEnd{
	Name: "ts", Language: "TypeScript",
	Files: []string{fileName},
	Options: []backend.Option{{
		Flag: "ts-import-extension", Attribute: "import_extension", Usage: "how one TypeScript file names another",
		Choices: []string{"js", "ts", "none"}, Default: "js",
	}},
	Reserved: reservedMembers,
	Linking: &backend.Linking{
		Reference: func(_, folder string) string { return path.Join(folder, fileName) },
		Rules:     "rho_generate",
	},

	Configure: func(options map[string]string, _ string) any {
		if options["import_extension"] == "none" {
			return settings{}
		}
		return settings{importExtension: "." + cmp.Or(options["import_extension"], "js")}
	},
	Declare:  backend.EachAlone(declareNames),
	Generate: generate,
}

type settings struct{ importExtension string }
