// Package c is the C back end.
package c

import (
	"fmt"
	"path"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/backend"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
)

// BackEnd writes a codec, and the code that puts it on the event bus.
var BackEnd = &backend.BackEnd{
	Name: "c", Language: "C",
	Files: []string{"protocol.h", "protocol.c", "protocol_bus.h", "protocol_bus.c"},
	Options: []backend.Option{
		{Flag: "c-prefix", Attribute: "prefix", Usage: "put `[NAMESPACE=]PREFIX` before C names; may repeat", Check: checkPrefix, Renames: true},
		{Flag: "c-layout", Attribute: "layout", Usage: "the layout of C structs", Choices: []string{"packed", "aligned"}, Default: "packed", Shared: true},
		{Flag: "c-optimize", Attribute: "optimize", Usage: "what the C codec is made for", Choices: []string{"speed", "size"}, Default: "speed"},
		{Flag: "c-buffers", Attribute: "buffers", Usage: "where C bus code keeps messages", Choices: []string{"stack", "static"}, Default: "stack"},
	},
	Reserved: languageMembers,
	Checked:  true,
	Linking:  &backend.Linking{Reference: func(_, folder string) string { return path.Join(folder, "protocol.h") }},

	Configure: func(options map[string]string, _ string) any {
		return settings{
			prefix: options["prefix"], aligned: options["layout"] == "aligned",
			tables: options["optimize"] == "size", staticBuffers: options["buffers"] == "static",
		}
	},
	Declare:  declareNames,
	Generate: generate,
}

type settings struct {
	// prefix goes before each source-level name.
	prefix string
	// aligned drops the packed attribute.
	aligned bool
	// tables has one walker read and write every message, in place of straight-line code for each.
	tables bool
	// staticBuffers keeps the bus's messages off the stack.
	staticBuffers bool
}

func settingsOf(library *plan.Library) settings { return library.Settings.(settings) }

func checkPrefix(prefix string) error {
	if !naming.IsIdentifier(prefix + "x") {
		return fmt.Errorf("%q cannot begin a C name", prefix)
	}
	return nil
}

func generate(p *plan.Plan) ([][]byte, error) {
	// protocol.c is over half of the work, so it is printed while the rest are.
	codec := make(chan []byte)
	reached := p.Reached()
	go func() { codec <- source(newNames(p, reached)) }()
	n := newNames(p, reached)
	codecHeader, busHeader, busSource := header(n), busHeader(n), busSource(n)
	return [][]byte{codecHeader, <-codec, busHeader, busSource}, nil
}
