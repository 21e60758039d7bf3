package main

import (
	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/tool/traffic"
	"github.com/rules-rho/rules_rho/rho/schema"
)

func (a *app) sendCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "send [--schema S] ADDRESS MESSAGE [JSON]",
		Short: "Publish a message to a node",
		Long: "Send publishes one message that has an id, once, and waits for no answer. An empty message needs no JSON,\n" +
			"and \"-\" reads it from standard input.\n" + nodeSchemaHelp + addressHelp,
		Example: `  rho protocol send /dev/ttyUSB0 Tick '{"unix_ms": 1700000000000}'`,
		Args:    takes(2, 3, "give an ADDRESS, a MESSAGE and, unless that is empty, JSON in quotes"),
	}
	source, links, ids := optionalSchemaFlag(command), newLinkFlags(command), idFlag(command)
	source.completeSecond(command, messageNames)
	timeout := timeoutFlag(command, "how long to wait for the link, and for each answer of the node, as in 500ms")
	var zeroMissing bool
	zeroMissingFlag(command, &zeroMissing)
	command.RunE = a.run(func(command *cobra.Command, args []string) (err error) {
		send := traffic.Send{Warn: func(text string) { a.printDiagnostics(diag.List{{Warning: true, Message: text}}) }}
		if send.Timeout, err = timeout(); err != nil {
			return err
		}
		if send.Peer, err = links.peer(args[0], source); err != nil {
			return err
		}
		if send.Schema, err = a.givenSchema(source); err != nil {
			return err
		}
		ctx := endPromptly(command)
		send.Message = func(s *schema.Schema) (*dynamic.Message, uint16, error) {
			t, err := findMessage(s, args[1])
			if err != nil {
				return nil, 0, err
			}
			id, err := ids.of(s, t)
			if err != nil {
				return nil, 0, err
			}
			message, err := messageArgument(ctx, command, args[2:], t, zeroMissing)
			return message, id, err
		}
		return send.Run(ctx)
	})
	return command
}
