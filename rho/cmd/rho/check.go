package main

import (
	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/evolve/compat"
	"github.com/rules-rho/rules_rho/rho/internal/gen"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/backend"
)

func (a *app) checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check PATH...",
		Short: "Report a schema's mistakes, and write nothing",
		Long: "Check reads the given files, the schemas under the given folders, and all that they include.\n" +
			"It also reports names that would clash in any target.",
		Example: "  rho protocol check -I third_party schemas",
	}
	takesSchemaPaths(command)
	folders := searchPathFlag(command)
	backEndFlags := newOptionFlags(command, func(option backend.Option) bool { return option.Renames })
	command.RunE = a.run(func(_ *cobra.Command, paths []string) error {
		flags, err := backEndFlags.parse()
		if err != nil {
			return err
		}
		s, err := a.load(folders, paths)
		if err != nil {
			return err
		}
		a.printDiagnostics(compat.Twins(s))
		warnings, err := gen.Review(s, flags)
		a.printDiagnostics(warnings)
		return err
	})
	return command
}
