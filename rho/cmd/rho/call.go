package main

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/tool/traffic"
	"github.com/rules-rho/rules_rho/rho/schema"
)

func (a *app) callCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "call --schema S ADDRESS RPC [JSON]",
		Short: "Call an rpc on a node",
		Long: "Call sends the request once, and prints the response as JSON. An empty request needs no JSON, and \"-\" reads it\n" +
			"from standard input. RPC may also be X, for two messages XRequest and XResponse that have ids.\n" + addressHelp,
		Example: `  rho protocol call --schema telemetry.v1 /dev/ttyUSB0 SetMotorSpeed '{"motor_id": 1, "target_rpm": 1200}'`,
		Args:    takes(2, 3, "give an ADDRESS, an RPC and, unless its request is empty, JSON in quotes"),
	}
	source, port := newSchemaFlag(command), newPortFlags(command)
	command.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 1 {
			return source.complete(rpcNames)
		}
		return nil, cobra.ShellCompDirectiveDefault
	}
	timeout := command.Flags().Duration("timeout", 5*time.Second, "how long to wait for the link and the answer, as in 500ms")
	var zeroMissing bool
	zeroMissingFlag(command, &zeroMissing)
	command.RunE = a.run(func(command *cobra.Command, args []string) error {
		if *timeout <= 0 {
			return usagef("--timeout must be above zero")
		}
		peer, err := port.peer(args[0])
		if err != nil {
			return err
		}
		s, err := a.warn(source.open())
		if err != nil {
			return err
		}
		rpc, err := findRPC(s, args[1])
		if err != nil {
			return err
		}
		request, err := requestJSON(command, args[2:], rpc.Request)
		if err != nil {
			return err
		}
		ctx := endPromptly(command)
		return traffic.Call(ctx, command.OutOrStdout(), peer, rpc, request, zeroMissing, *timeout)
	})
	return command
}

func requestJSON(command *cobra.Command, args []string, t *schema.Message) ([]byte, error) {
	switch {
	case len(args) == 0:
		return []byte("{}"), nil
	case args[0] == "-":
		return traffic.ReadJSON(command.InOrStdin(), t)
	}
	return traffic.ReadJSON(strings.NewReader(args[0]), t)
}
