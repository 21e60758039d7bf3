package main

import (
	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/evolve/compat"
)

func (a *app) breakingCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "breaking --against OLD PATH...",
		Short: "Fail on a change that boards in the field would misread",
		Long: "Breaking compares a schema with its earlier self: a descriptor from \"describe --json\", or schema files.\n" +
			"New messages, rpcs, enum values and flags pass, as do extensions at the end, fields or arms in reserved bytes,\n" +
			"and a new version beside the old. With --adapt, so does all that a channel's host can translate.",
		Example: "  rho protocol breaking --against baseline.json schemas\n" +
			"  rho protocol breaking --adapt --against firmware-1.0.json --against firmware-1.1.json schemas",
	}
	takesSchemaPaths(command)
	folders := searchPathFlag(command)
	options := compat.Options{Warn: a.printDiagnostics}
	against := command.Flags().StringArray("against", nil, "an `OLD` descriptor, .rho file or folder; it may repeat")
	command.Flags().BoolVar(&options.WireOnly, "wire-only", false, "let a change that keeps the bytes and their meaning pass, such as a rename")
	command.Flags().BoolVar(&options.Adapt, "adapt", false, "let a change pass that a host can translate for a node of each OLD")
	cobra.CheckErr(command.MarkFlagRequired("against"))
	command.RunE = a.run(func(_ *cobra.Command, paths []string) error {
		baselines, err := compat.ReadOld(folders.loader(), *against, options.Adapt)
		if err != nil {
			return err
		}
		s, err := a.load(folders, paths)
		if err != nil {
			return err
		}
		for _, old := range baselines {
			a.printDiagnostics(old.Unseen(s))
		}
		return compat.CheckAll(baselines, s, options)
	})
	return command
}
