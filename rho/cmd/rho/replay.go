package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/internal/tool/replay"
	"github.com/rules-rho/rules_rho/rho/link"
)

func (a *app) replayCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "replay FILE --listen ADDRESS",
		Short: "Play the node's side of a capture",
		Long: "Replay stands in for the node that was recorded. Each program that connects gets the events from the start, with their\n" +
			"timing, and for each call the recorded answer. At the capture's end it hangs up. It prints its address, and runs until Ctrl-C.",
		Example: "  rho protocol replay run.pcapng --listen tcp://127.0.0.1:5760 --speed 10",
	}
	takesCapture(command)
	address := command.Flags().String("listen", "", "the `ADDRESS` to listen on: tcp://host:port or unix://path")
	speed := command.Flags().Float64("speed", 1, "play `N` times as fast")
	cobra.CheckErr(command.MarkFlagRequired("listen"))
	command.RunE = a.run(func(command *cobra.Command, args []string) error {
		if *speed <= 0 || math.IsNaN(*speed) || math.IsInf(*speed, 0) {
			return usagef("--speed is a number above 0, such as 0.5 or 10")
		}
		file, err := os.Open(args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		script, err := replay.Load(file)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		ctx, tell := endPromptly(command), teller(command, args[0])
		listener, err := link.Listen(ctx, *address)
		if err != nil {
			return fmt.Errorf("--listen: %w", err)
		}
		if script.Cut {
			tell(capture.CutNews)
		}
		tell(fmt.Sprintf("%v of traffic; waiting for a program to connect", script.Length.Round(time.Millisecond)))
		_, _ = fmt.Fprintf(command.OutOrStdout(), "%s://%s\n", listener.Addr().Network(), listener.Addr())
		// Ctrl-C is the usual way to end.
		return ignore(context.Canceled, script.Serve(ctx, listener, *speed, tell))
	})
	return command
}
