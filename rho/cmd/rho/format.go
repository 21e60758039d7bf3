package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/format"
	"github.com/rules-rho/rules_rho/rho/internal/tool/output"
)

func (a *app) formatCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "format PATH...",
		Short: "Give schemas the one canonical layout",
		Long: "Format keeps every comment, and ordinary code as it is. It leaves a file that does not parse, or is read-only, alone.\n" +
			"With no flag it prints the result. The path \"-\" is standard input.",
		Example: "  rho protocol format --write schemas",
	}
	takesSchemaPaths(command)
	write := command.Flags().BoolP("write", "w", false, "rewrite the files that differ, and print their paths")
	check := command.Flags().Bool("check", false, "print the paths of the files that differ, and fail if there are any")
	command.MarkFlagsMutuallyExclusive("write", "check")
	command.RunE = a.run(func(command *cobra.Command, paths []string) error {
		if slices.Contains(paths, "-") && (*write || len(paths) > 1) {
			return usagef(`"-" goes with neither --write nor another path`)
		}
		results, mistakes := formatPaths(command, paths)
		var unformatted error
		var unwritten diag.List
		for _, result := range results {
			var err error
			switch {
			case !*write && !*check:
				_, err = command.OutOrStdout().Write(result.Text)
			case !result.Changed:
				continue
			case *write:
				if err := output.Replace(result.Path, result.Text); errors.Is(err, context.Canceled) {
					return err
				} else if err != nil {
					unwritten = append(unwritten, diag.Diagnostic{Message: err.Error()})
					continue
				}
			default:
				unformatted = errors.New(`some files are not formatted; run "rho protocol format --write" on them`)
			}
			if err == nil && (*write || *check) {
				_, err = fmt.Fprintln(command.OutOrStdout(), diag.Printable(result.Path))
			}
			if err != nil {
				return err
			}
		}
		if len(unwritten) > 0 {
			var unparsed diag.List
			errors.As(mistakes, &unparsed)
			return append(unwritten, unparsed...)
		}
		return cmp.Or(mistakes, unformatted)
	})
	return command
}

func formatPaths(command *cobra.Command, paths []string) ([]format.Result, error) {
	if paths[0] != "-" {
		return format.Paths(paths)
	}
	result, err := format.Read("<stdin>", command.InOrStdin())
	if err != nil {
		return nil, err
	}
	return []format.Result{result}, nil
}
