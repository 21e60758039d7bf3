package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/tool/traffic"
)

func (a *app) encodeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "encode --schema S --message M [FILE]",
		Short:   "Turn JSON lines into bytes",
		Long:    "Encode reads JSON objects from FILE, or standard input, and stops at the first that does not fit the message.",
		Example: `  echo '{"motor_id": 1, "target_rpm": 1200}' | rho protocol encode --schema telemetry.v1 --message SetMotorSpeedRequest --hex`,
		Args:    takes(0, 1, "name one FILE at most; the JSON itself goes on standard input"),
	}
	source, ids, flags := newSchemaFlag(command), idFlag(command), command.Flags()
	var encoding traffic.Encoding
	name := source.messageFlag(command)
	flags.BoolVar(&encoding.Hex, "hex", false, "write a line of hexadecimal for each")
	zeroMissingFlag(command, &encoding.ZeroMissing)
	framed := flags.Bool("frame", false, "put each in a frame")
	var format string
	choiceFlag(command, flags, &format, "frame-format", "the format of the frames: a plain link's (1) or a channel's (2)", "1", "2")
	cobra.CheckErr(command.MarkFlagRequired("message"))
	command.RunE = a.run(func(command *cobra.Command, args []string) error {
		if len(*ids) > 0 && !*framed {
			return usagef("--id goes with --frame")
		}
		if flags.Changed("frame-format") && !*framed {
			return usagef("--frame-format goes with --frame")
		}
		encoding.FrameFormat = frameFormats[format]
		if !encoding.Hex && writesToTerminal() {
			return usagef("raw bytes would garble the terminal; give --hex, or redirect the output")
		}
		s, err := a.warn(source.open())
		if err != nil {
			return err
		}
		message, err := findMessage(s, *name)
		if err != nil {
			return err
		}
		if *framed {
			if encoding.FrameID, err = ids.of(s, message); err != nil {
				return err
			}
		}
		return filter(command, args, func(out io.Writer, in io.Reader) error { return traffic.Encode(out, in, message, encoding) })
	})
	return command
}
