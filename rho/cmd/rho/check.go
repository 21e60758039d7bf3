package main

import (
	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/compat"
	"github.com/rules-rho/rules_rho/rho/internal/generate"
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
	f := &generateFlags{goPackage: "protocol"}
	command.Flags().StringArrayVar(&f.cPrefixes, "c-prefix", nil, "put `[NAMESPACE=]PREFIX` before C names; may repeat")
	command.RunE = a.run(func(_ *cobra.Command, paths []string) error {
		options, err := f.options()
		if err != nil {
			return err
		}
		s, err := a.load(folders, paths)
		if err != nil {
			return err
		}
		a.printDiagnostics(compat.Twins(s))
		warnings, err := generate.Review(s, options)
		a.printDiagnostics(warnings)
		return err
	})
	return command
}
