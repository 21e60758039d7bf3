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
			"and a new version beside the old.",
		Example: "  rho protocol breaking --against baseline.json schemas",
	}
	takesSchemaPaths(command)
	folders := searchPathFlag(command)
	options := compat.Options{Warn: a.printDiagnostics}
	against := command.Flags().StringArray("against", nil, "the `OLD` descriptor; or a .rho file or folder, and then it may repeat")
	command.Flags().BoolVar(&options.WireOnly, "wire-only", false, "let a change that keeps the bytes and their meaning pass, such as a rename")
	cobra.CheckErr(command.MarkFlagRequired("against"))
	command.RunE = a.run(func(_ *cobra.Command, paths []string) error {
		old, err := compat.ReadOld(folders.loader(), *against)
		if err != nil {
			return err
		}
		s, err := a.load(folders, paths)
		if err != nil {
			return err
		}
		a.printDiagnostics(old.Unseen(s))
		return compat.Check((*against)[0], old.Descriptor, s, options)
	})
	return command
}
