package main

import (
	"bufio"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/internal/tool/hextext"
	"github.com/rules-rho/rules_rho/rho/internal/tool/traffic"
	"github.com/rules-rho/rules_rho/rho/schema"
)

type decodeFlags struct {
	message           *string
	ids               *assignedIDs
	hex, framed, json bool
	pcapng            bool
	warnings          diag.List
}

func (a *app) decodeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "decode [--schema S] [FILE]",
		Short: "Turn bytes, or a capture of frames, into text or JSON lines",
		Long: "Decode reads FILE, or standard input. With --frame it shows each frame, or the reason that it cannot, and goes on.\n" +
			"With --message alone it reads such messages end to end. With neither it shows the input as each message that fits.\n" +
			"Frames need no --schema if a channel's node describes itself among them, and FILE.pcapng needs no flag at all.",
		Example: "  rho protocol decode --schema telemetry.v1 --frame --id 513=MotorTelemetry capture.bin\n" +
			"  echo 01 01 b0 04 | rho protocol decode --schema telemetry.v1 --message SetMotorSpeedResponse --hex",
		Args: takes(0, 1, "name one FILE at most; hexadecimal itself goes on standard input"),
	}
	source, flags := optionalSchemaFlag(command), command.Flags()
	f := &decodeFlags{message: source.messageFlag(command), ids: idFlag(command)}
	flags.BoolVar(&f.hex, "hex", false, "read hexadecimal text")
	flags.BoolVar(&f.framed, "frame", false, "read frames")
	flags.BoolVar(&f.json, "json", false, "write JSON lines")
	command.RunE = a.run(func(command *cobra.Command, args []string) error {
		f.pcapng = len(args) == 1 && capture.IsName(args[0])
		f.framed = f.framed || f.pcapng
		if len(*f.ids) > 0 && !f.framed {
			return usagef("--id goes with --frame")
		}
		if len(source.wanted) == 0 && (!f.framed || len(*f.ids) > 0 || *f.message != "") {
			return usagef(`required flag(s) "schema" not set`)
		}
		s, err := a.givenSchema(source)
		if err != nil {
			return err
		}
		decode, err := f.decoder(s, func(news string) { command.PrintErrln(diag.Printable(news)) })
		if err != nil {
			return err
		}
		err = filter(command, args, func(out io.Writer, in io.Reader) error {
			if f.hex {
				return decode(out, hextext.NewReader(in))
			}
			return decodeRaw(out, in, decode)
		})
		a.printDiagnostics(f.warnings)
		return err
	})
	return command
}

func (f *decodeFlags) decoder(s *schema.Schema, tell func(news string)) (_ converter, err error) {
	var message *schema.Message
	if *f.message != "" {
		if message, err = findMessage(s, *f.message); err != nil {
			return nil, err
		}
	}
	switch {
	case f.framed:
		frames, err := f.ids.frames(s, message, f.json)
		if s == nil {
			frames.Follower = &traffic.Follower{Tell: tell, Refuse: func(err error) { tell(err.Error()) }}
		}
		return func(out io.Writer, in io.Reader) error {
			buffered := bufio.NewReader(in)
			if f.pcapng || traffic.IsCapture(buffered) {
				return frames.DecodeCapture(out, buffered, tell)
			}
			return frames.Decode(out, buffered)
		}, err
	case message != nil:
		return func(out io.Writer, in io.Reader) error { return traffic.DecodeMessages(out, in, message, f.json) }, nil
	}
	return func(out io.Writer, in io.Reader) error {
		fits, err := traffic.DecodeAny(out, in, s, f.json)
		if fits > 1 {
			f.warnings = diag.List{{Warning: true, Message: fmt.Sprintf("the input fits %d messages, and is shown as each; choose with --message", fits)}}
		}
		return err
	}, nil
}

// decodeRaw names a forgotten --hex as the likely cause of a fault.
func decodeRaw(out io.Writer, in io.Reader, decode converter) error {
	buffered := bufio.NewReader(in)
	if _, err := buffered.Peek(1); err != nil {
		return ignore(io.EOF, err)
	}
	head, _ := buffered.Peek(buffered.Buffered())
	isHex := hextext.Resembles(head)
	err := decode(out, buffered)
	if err != nil && isHex {
		return fmt.Errorf("%w; the input looks like hexadecimal text, which needs --hex", err)
	}
	return err
}
