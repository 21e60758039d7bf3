package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/tool/traffic"
)

func (a *app) shareCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "share ADDRESS --listen unix://PATH",
		Short: "Let several programs use one port",
		Long: "Share holds a port until Ctrl-C, and waits for a board that is unplugged. Any number of programs then use the\n" +
			"address that it prints, as if each had the node alone.\n" + addressHelp,
		Example: "  rho protocol share /dev/ttyACM0 --listen unix:///tmp/motor",
		Args:    takes(1, 1, "give one ADDRESS, such as /dev/ttyUSB0@115200 or tcp://host:port"),
	}
	var share traffic.Share
	var format string
	port := newPortFlags(command)
	frameFormatFlag(command, &format)
	command.Flags().StringVar(&share.Listen, "listen", "", "the `ADDRESS` for other programs: unix://PATH, or tcp://:PORT on loopback, or tcp://HOST:PORT")
	command.RunE = a.run(func(command *cobra.Command, args []string) (err error) {
		if share.Listen == "" {
			return usagef("give --listen, such as unix:///tmp/node")
		}
		if share.Peer, err = port.peer(args[0]); err != nil {
			return err
		}
		share.Peer.FrameFormat = frameFormats[format]
		share.Tell = teller(command, args[0])
		return ignore(context.Canceled, stream(command, func(ctx context.Context) error { return share.Run(ctx, command.OutOrStdout()) }))
	})
	return command
}
