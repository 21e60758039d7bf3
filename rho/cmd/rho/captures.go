package main

import (
	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// captured returns a schema with its --id flags, as a capture keeps it. It is nil if s is.
func (ids *assignedIDs) captured(s *schema.Schema) (*capture.Schema, error) {
	if s == nil {
		return nil, nil
	}
	var assigned []capture.ID
	err := ids.each(s, nil, func(id uint16, message *schema.Message) {
		assigned = append(assigned, capture.ID{ID: id, Message: message.FullName()})
	})
	return capture.SchemaOf(s, assigned...), err
}

// takesCapture gives a command its one argument, FILE.pcapng.
func takesCapture(command *cobra.Command) {
	command.Args = takes(1, 1, `name one FILE, as "monitor --record FILE.pcapng" writes it`)
	command.ValidArgsFunction = func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return []string{"pcapng"}, cobra.ShellCompDirectiveFilterFileExt
	}
}
