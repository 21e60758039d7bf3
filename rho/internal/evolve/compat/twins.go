package compat

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// Twins warns of each message whose frames look like another's: the same id,
// version and size. It is not among a schema's own warnings, which the tools
// that read a link would print at every run, for firmware that is already built.
func Twins(s *schema.Schema) diag.List {
	type look struct {
		address
		size int
	}
	var report diag.Reporter
	first := map[look]*schema.Message{}
	for _, namespace := range s.Namespaces {
		for _, message := range namespace.Messages {
			if message.ID == 0 {
				continue
			}
			key := look{address{namespace.Version, message.ID}, message.WireSize()}
			other := first[key]
			if other == nil {
				first[key] = message
				continue
			}
			report.Report(diag.Diagnostic{
				Span:    message.Span,
				Warning: true,
				Message: fmt.Sprintf("%s and %s have the same id, version and size, so each is read as the other; give one an id other than %s in enum MessageId",
					message, other, idText(message.ID)),
				Notes: []diag.Note{{Span: other.Span, Message: other.FullName() + " is declared here"}},
			})
		}
	}
	return report.List()
}
