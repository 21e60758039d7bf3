package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rules-rho/rules_rho/rho/internal/tool/traffic"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// choice is a flag's value that is one of a few words.
type choice struct {
	value   *string
	allowed []string
}

func (c choice) String() string { return *c.value }

func (c choice) Type() string { return strings.Join(c.allowed, "|") }

func (c choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("choose one of %s", strings.Join(c.allowed, ", "))
	}
	*c.value = value
	return nil
}

// choiceFlag adds a flag whose default is the first of the allowed words.
func choiceFlag(command *cobra.Command, flags *pflag.FlagSet, value *string, name, usage string, allowed ...string) {
	*value = allowed[0]
	flags.Var(choice{value, allowed}, name, usage)
	cobra.CheckErr(command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)))
}

func zeroMissingFlag(command *cobra.Command, value *bool) {
	command.Flags().BoolVar(value, "zero-missing", false, "give a key that is left out its default, or else zero")
}

// searchPath is the folders of -I.
type searchPath []string

func searchPathFlag(command *cobra.Command) *searchPath {
	folders := &searchPath{}
	command.Flags().StringArrayVarP((*[]string)(folders), "include-path", "I", nil, "look for includes in `DIR`, before those of RHOPATH; may repeat")
	cobra.CheckErr(command.MarkFlagDirname("include-path"))
	return folders
}

func (s *searchPath) loader() schema.Loader {
	return schema.Loader{SearchPath: slices.Concat(*s, schema.EnvSearchPath())}
}

// portFlags is --settle, --dtr and --rts.
type portFlags struct {
	settle   time.Duration
	dtr, rts string
}

func newPortFlags(command *cobra.Command) *portFlags {
	f, flags := &portFlags{}, command.Flags()
	flags.DurationVar(&f.settle, "settle", 0, "how long to wait after each opening, for a board that restarts then, as in 2s")
	choiceFlag(command, flags, &f.dtr, "dtr", "the state of a serial port's DTR line", "default", "on", "off")
	choiceFlag(command, flags, &f.rts, "rts", "the state of a serial port's RTS line", "default", "on", "off")
	return f
}

func (f *portFlags) peer(address string) (traffic.Peer, error) {
	peer := traffic.Peer{Address: address}
	peer.Dialer.Settle, peer.Dialer.DTR, peer.Dialer.RTS = f.settle, traffic.Lines[f.dtr], traffic.Lines[f.rts]
	switch {
	case f.settle < 0:
		return peer, usagef("--settle cannot be below zero")
	case !peer.IsSerial() && (f.dtr != "default" || f.rts != "default"):
		return peer, usagef("--dtr and --rts go with a serial device")
	}
	return peer, nil
}

// takes accepts a number of arguments, and otherwise says what is expected.
func takes(least, most int, expected string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return errors.New(expected)
		}
		return nil
	}
}

// takesSchemaPaths makes a command's arguments one or more .rho files or folders.
func takesSchemaPaths(command *cobra.Command) {
	command.Args = takes(1, math.MaxInt, "name at least one .rho file or folder")
	command.ValidArgsFunction = cobra.FixedCompletions([]string{"rho"}, cobra.ShellCompDirectiveFilterFileExt)
}
