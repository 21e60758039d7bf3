package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/tool/traffic"
)

// linkFlags is the port's flags, with --frame-format and --adapt.
type linkFlags struct {
	port   *portFlags
	format string
	adapt  bool
}

var frameFormats = map[string]int{"auto": 0, "1": 1, "2": 2}

func frameFormatFlag(command *cobra.Command, format *string) {
	choiceFlag(command, command.Flags(), format, "frame-format", "speak only a plain link (1) or a channel (2)", "auto", "1", "2")
}

func newLinkFlags(command *cobra.Command) *linkFlags {
	f := &linkFlags{port: newPortFlags(command)}
	frameFormatFlag(command, &f.format)
	command.Flags().BoolVar(&f.adapt, "adapt", false, "translate between --schema and a channel's node whose layouts differ")
	return f
}

func (f *linkFlags) peer(address string, source *schemaFlag) (traffic.Peer, error) {
	peer, err := f.port.peer(address)
	peer.FrameFormat, peer.Adapt = frameFormats[f.format], f.adapt
	switch {
	case err != nil:
	case f.adapt && len(source.wanted) == 0:
		err = usagef("--adapt goes with --schema; without one, the node's own layouts are used")
	case f.adapt && peer.FrameFormat == 1:
		err = usagef("--adapt needs a channel, which --frame-format 1 rules out")
	case peer.FrameFormat == 1 && len(source.wanted) == 0:
		err = usagef("--frame-format 1 needs --schema, as only a channel's node can describe itself")
	}
	return peer, err
}

// timeoutFlag adds --timeout, and returns what reads it.
func timeoutFlag(command *cobra.Command, usage string) func() (time.Duration, error) {
	timeout := command.Flags().Duration("timeout", 5*time.Second, usage)
	return func() (time.Duration, error) {
		if *timeout <= 0 {
			return 0, usagef("--timeout must be above zero")
		}
		return *timeout, nil
	}
}
