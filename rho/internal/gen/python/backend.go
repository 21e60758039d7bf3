// Package python is the Python back end.
//
// A message is a dataclass over one struct.Struct, which carries its numbers and hands every other
// field, as bytes, to a shape. Shapes are the fixed code in support, and also serve JSON, validation
// and the search for the field that an error should name.
package python

import (
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/backend"
)

const moduleFile = "protocol.py"

// BackEnd writes a module with the codec, JSON and clients, which needs the standard library alone.
var BackEnd = &backend.BackEnd{
	Name: "python", Language: "Python",
	Files:    []string{moduleFile},
	Reserved: fieldWords,
	Linking: &backend.Linking{
		Reference:       func(_, folder string) string { return strings.TrimPrefix(folder+"/"+moduleFile, "/") },
		ReservedFolders: folderWords,
		Rules:           "rho_py_library or rho_generate",
	},
	Declare:  backend.EachAlone(declareNames),
	Generate: generate,
}
