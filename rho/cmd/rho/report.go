package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// load loads a schema and prints its warnings.
func (a *app) load(folders *searchPath, paths []string) (*schema.Schema, error) {
	return a.warn(folders.loader().Load(paths...))
}

// warn passes on the result of loading a schema, once it has printed its warnings.
func (a *app) warn(s *schema.Schema, err error) (*schema.Schema, error) {
	if err == nil {
		a.printDiagnostics(s.Warnings)
	}
	return s, err
}

func (a *app) printError(err error) {
	var list diag.List
	if !errors.As(err, &list) {
		list = diag.List{{Message: err.Error()}}
	}
	if list[0].Span.Source == nil && a.diagnostics == "text" {
		fmt.Fprint(os.Stderr, "rho: ")
	}
	a.printDiagnostics(list)
}

func (a *app) printDiagnostics(list diag.List) {
	if a.diagnostics == "json" {
		// There is nowhere left to report a failure of standard error.
		_ = diag.WriteJSON(os.Stderr, list)
		return
	}
	fmt.Fprint(os.Stderr, diag.Render(list, wantsColour(os.Stderr)))
}

func printUsageError(command *cobra.Command, err error) {
	fmt.Fprintf(os.Stderr, "rho: %s\nRun \"%s --help\" for usage.\n", diag.Printable(err.Error()), command.CommandPath())
}

func wantsColour(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0 && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// teller returns what prints news of a file or a peer on standard error.
func teller(command *cobra.Command, name string) func(news string) {
	return func(news string) { command.PrintErrln(diag.Printable(name + ": " + news)) }
}
