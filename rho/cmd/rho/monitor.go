package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/tool/traffic"
)

const addressHelp = "ADDRESS is a serial device with an optional baud rate (/dev/ttyUSB0@921600, COM3), tcp://host:port or unix://path."

func (a *app) monitorCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "monitor [--schema S] ADDRESS",
		Short: "Watch a live link, decoded",
		Long: "Monitor shows each frame as it arrives, and calls nothing. It ends at Ctrl-C, or when the peer hangs up,\n" +
			"and then counts what was decoded and dropped.\n" + nodeSchemaHelp + addressHelp,
		Example: "  rho protocol monitor --schema telemetry.v1 --id 513=MotorTelemetry --record run.pcapng /dev/ttyUSB0@115200",
		Args:    takes(1, 1, "give one ADDRESS, such as /dev/ttyUSB0@115200 or tcp://host:port"),
	}
	source, ids, flags := optionalSchemaFlag(command), idFlag(command), command.Flags()
	var monitor traffic.Monitor
	links := newLinkFlags(command)
	asJSON := flags.Bool("json", false, "write JSON lines")
	flags.StringVar(&monitor.Record, "record", "", "keep the traffic in a new `FILE`: as FILE.pcapng with times and the schema, or else as raw bytes")
	flags.BoolVar(&monitor.Redial, "redial", false, "wait for a peer that is away, such as a board being replugged")
	command.RunE = a.run(func(command *cobra.Command, args []string) error {
		if err := ids.needSchema(source); err != nil {
			return err
		}
		peer, err := links.peer(args[0], source)
		if err != nil {
			return err
		}
		s, err := a.givenSchema(source)
		if err != nil {
			return err
		}
		if monitor.Frames, err = ids.frames(s, nil, *asJSON); err != nil {
			return err
		}
		if monitor.Schema, err = ids.captured(s); err != nil {
			return err
		}
		monitor.Peer = peer
		monitor.Tell = teller(command, peer.Address)
		// Ctrl-C is the usual way to end.
		return ignore(context.Canceled, stream(command, func(ctx context.Context) error { return monitor.Run(ctx, command.OutOrStdout()) }))
	})
	return command
}
