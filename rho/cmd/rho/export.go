package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/tool/export"
)

func (a *app) exportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "export FILE --to csv|mcap --out PATH",
		Short: "Turn a capture into CSV or MCAP",
		Long: "Export writes a CSV file for each message, with a column for each leaf, or one MCAP file for Foxglove and PlotJuggler.\n" +
			"It needs no --schema, unless none was recorded. It replaces no file, and prints the path of each that it writes.",
		Example: "  rho protocol export run.pcapng --to csv --out run\n  rho protocol export run.pcapng --to mcap --out run.mcap",
	}
	takesCapture(command)
	source, ids := optionalSchemaFlag(command), idFlag(command)
	var format string
	choiceFlag(command, command.Flags(), &format, "to", "the format to write", "csv", "mcap")
	out := command.Flags().StringP("out", "o", "", "write to `PATH`: a folder for csv, and a file for mcap")
	cobra.CheckErr(cmp.Or(command.MarkFlagRequired("to"), command.MarkFlagRequired("out")))
	command.RunE = a.run(func(command *cobra.Command, args []string) error {
		if err := ids.needSchema(source); err != nil {
			return err
		} else if *out == "" {
			return usagef("--out is empty")
		}
		s, err := a.givenSchema(source)
		if err != nil {
			return err
		}
		e := export.Export{Capture: command.InOrStdin(), Tell: teller(command, args[0])}
		if e.Schema, err = ids.captured(s); err != nil {
			return err
		}
		if args[0] != "-" {
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			e.Capture = file
		}
		var paths []string
		if ctx := endPromptly(command); format == "csv" {
			paths, err = e.CSV(ctx, *out)
		} else if err = e.MCAP(ctx, *out); err == nil {
			paths = []string{*out}
		}
		for _, path := range paths {
			_, _ = fmt.Fprintln(command.OutOrStdout(), diag.Printable(path))
		}
		return err
	})
	return command
}
