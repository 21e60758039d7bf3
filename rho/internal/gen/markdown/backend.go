// Package markdown is the back end that writes the interface document, in CommonMark with GitHub's tables.
//
// The document holds every namespace that its schema reaches, so each of its links stays within it.
package markdown

import (
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/backend"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
)

// BackEnd writes each message's table of offsets, and each rpc with its ids.
var BackEnd = &backend.BackEnd{
	Name: "markdown", Language: "Markdown",
	Files: []string{"protocol.md"},
	// Names are shown as the schema has them, so none can clash.
	Declare:  func([]*plan.Plan, *naming.Clashes) {},
	Generate: generate,
}
