package main

import (
	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
	"github.com/rules-rho/rules_rho/rho/internal/tool/describe"
)

func (a *app) describeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "describe PATH...",
		Short: "Show each message's offsets, sizes and id",
		Example: "  rho protocol describe telemetry.rho\n" +
			"  rho protocol describe --json schemas > baseline.json",
	}
	takesSchemaPaths(command)
	folders := searchPathFlag(command)
	asJSON := command.Flags().Bool("json", false, "write the descriptor, which \"breaking --against\" reads")
	command.RunE = a.run(func(command *cobra.Command, paths []string) error {
		s, err := a.load(folders, paths)
		if err != nil {
			return err
		}
		if !*asJSON {
			return describe.Write(command.OutOrStdout(), s)
		}
		_, err = command.OutOrStdout().Write(descriptor.Of(s).JSON())
		return err
	})
	return command
}
