package main

import (
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/tool/lsp"
)

func (a *app) lspCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor, over the Language Server Protocol",
		Long: "Lsp speaks on standard input and output, and is for an editor to start. It finds includes as the other\n" +
			"commands do, and then as the Bazel rules do.",
		Example: "  rho lsp -I third_party",
		Args:    cobra.NoArgs,
	}
	folders := searchPathFlag(command)
	// Some editors add this flag unasked.
	command.Flags().Bool("stdio", true, "speak on standard input and output, as it always does")
	command.RunE = a.run(func(command *cobra.Command, _ []string) error {
		// Each key makes a model and drops the last, which at the usual setting takes a collection or two.
		if os.Getenv("GOGC") == "" {
			debug.SetGCPercent(300)
		}
		return lsp.Serve(command.InOrStdin(), command.OutOrStdout(), lsp.Options{IncludePath: folders.loader().SearchPath, Version: releaseVersion()})
	})
	return command
}
