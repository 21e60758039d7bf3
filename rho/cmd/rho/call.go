package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/internal/tool/traffic"
	"github.com/rules-rho/rules_rho/rho/schema"
)

const nodeSchemaHelp = "With no --schema, a channel's node is asked for its own.\n"

func (a *app) callCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "call [--schema S] ADDRESS RPC [JSON]",
		Short: "Call an rpc on a node",
		Long: "Call makes one call, and prints the response as JSON. An empty request needs no JSON, and \"-\" reads it\n" +
			"from standard input. RPC may also be X, for two messages XRequest and XResponse that have ids.\n" + nodeSchemaHelp + addressHelp,
		Example: `  rho protocol call --schema telemetry.v1 /dev/ttyUSB0 SetMotorSpeed '{"motor_id": 1, "target_rpm": 1200}'` + "\n" +
			`  rho protocol call /dev/ttyUSB0 Update '{"size": 40960}' --upload firmware.bin`,
		Args: takes(2, 3, "give an ADDRESS, an RPC and, unless its request is empty, JSON in quotes"),
	}
	source, links, flags := optionalSchemaFlag(command), newLinkFlags(command), command.Flags()
	source.completeSecond(command, rpcNames)
	timeout := timeoutFlag(command, "how long to wait for the link and the answer, as in 500ms")
	var zeroMissing bool
	zeroMissingFlag(command, &zeroMissing)
	var call traffic.Call
	flags.StringVar(&call.Transfer.Upload, "upload", "", "send the bytes of `FILE`, or of standard input for -, after the request")
	flags.StringVar(&call.Transfer.Download, "download", "", "keep the bytes before the response in `FILE`, or write them to standard output for -")
	command.RunE = a.run(func(command *cobra.Command, args []string) (err error) {
		if call.Transfer.Upload == "-" && len(args) == 3 && args[2] == "-" {
			return usagef("standard input cannot hold both the JSON and the upload")
		}
		if call.Transfer.Download == "-" && writesToTerminal() {
			return usagef("raw bytes would garble the terminal; name a file, or redirect the output")
		}
		if call.Timeout, err = timeout(); err != nil {
			return err
		}
		if call.Peer, err = links.peer(args[0], source); err != nil {
			return err
		}
		if call.Schema, err = a.givenSchema(source); err != nil {
			return err
		}
		ctx := endPromptly(command)
		call.Request = func(s *schema.Schema) (*schema.RPC, *dynamic.Message, error) {
			rpc, err := findRPC(s, args[1])
			if err == nil {
				err = checkCallable(rpc, call.Transfer)
			}
			if err != nil {
				return nil, nil, err
			}
			request, err := messageArgument(ctx, command, args[2:], rpc.Request, zeroMissing)
			return rpc, request, err
		}
		call.Transfer.Stdin, call.Transfer.Stdout = command.InOrStdin(), command.OutOrStdout()
		if term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb" {
			call.Transfer.Terminal = command.ErrOrStderr()
		}
		if call.Transfer.Download == "-" {
			return call.Run(ctx, command.ErrOrStderr())
		}
		return call.Run(ctx, command.OutOrStdout())
	})
	return command
}

func checkCallable(rpc *schema.RPC, transfer traffic.Transfer) error {
	switch has := rpc.Transfer(); {
	case rpc.IsEdge():
		return fmt.Errorf("%s is in an @edge service, so the node calls it, and does not serve it", rpc)
	case has != schema.Upload && transfer.Upload != "":
		return usagef("%s has no upload; leave out --upload", rpc)
	case has != schema.Download && transfer.Download != "":
		return usagef("%s has no download; leave out --download", rpc)
	case has == schema.Upload && transfer.Upload == "":
		return usagef("%s has an upload; give --upload FILE", rpc)
	case has == schema.Download && transfer.Download == "":
		return usagef("%s has a download; give --download FILE", rpc)
	}
	return nil
}

// messageArgument reads the JSON that is the last argument, if there is one, or for "-" standard input.
func messageArgument(ctx context.Context, command *cobra.Command, args []string, t *schema.Message, zeroMissing bool) (message *dynamic.Message, err error) {
	switch {
	case len(args) == 0:
		return traffic.ReadMessage(strings.NewReader("{}"), t, zeroMissing)
	case args[0] != "-":
		return traffic.ReadMessage(strings.NewReader(args[0]), t, zeroMissing)
	}
	// Pipe lets Ctrl-C end the wait for input.
	err = traffic.Pipe(ctx, io.Discard, command.InOrStdin(), func(_ io.Writer, in io.Reader) (err error) {
		message, err = traffic.ReadMessage(in, t, zeroMissing)
		return err
	})
	return message, err
}
