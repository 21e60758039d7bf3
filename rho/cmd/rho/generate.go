package main

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/mod/module"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/startup"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/compat"
	"github.com/rules-rho/rules_rho/rho/internal/gen"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/backend"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/tool/gomod"
	"github.com/rules-rho/rules_rho/rho/internal/tool/output"
	"github.com/rules-rho/rules_rho/rho/schema"
)

type generateFlags struct {
	target, out, importPrefix, depfile string
	clean                              bool
}

func (a *app) generateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "generate PATH...",
		Short: "Generate code, or the interface document, from a schema",
		Long: "Generate writes nothing unless all of it succeeds, and never replaces a file that it did not generate.\n" +
			"One namespace goes straight into the output folder; several get a folder each. It prints each file's path,\n" +
			"and warns of generated files that an earlier run left there.",
		Example: "  rho protocol generate --out firmware/protocol telemetry.rho\n" +
			"  rho protocol generate --target go --package telemetry --out telemetry telemetry.rho",
	}
	takesSchemaPaths(command)
	folders := searchPathFlag(command)
	f, flags := &generateFlags{}, command.Flags()
	choiceFlag(command, flags, &f.target, "target", "the language to generate", gen.Targets()...)
	flags.StringVarP(&f.out, "out", "o", "", "write into `DIR` (default build/protocol/<target>)")
	backEndFlags := newOptionFlags(command, func(backend.Option) bool { return true })
	flags.StringVar(&f.importPrefix, "import-prefix", "", "the Go import `PATH` of the output folder (default from the enclosing go.mod)")
	flags.StringVar(&f.depfile, "depfile", "", "list every schema read in `FILE`, for make or Ninja, and renew the times of unchanged files")
	flags.BoolVar(&f.clean, "clean", false, "remove the target's generated files that an earlier run left in the output folder")
	command.RunE = a.run(func(command *cobra.Command, paths []string) error {
		startup.DelayCollection()
		f.out = cmp.Or(f.out, filepath.Join("build", "protocol", f.target))
		options, err := f.options(backEndFlags)
		if err != nil {
			return err
		}
		s, err := a.load(folders, paths)
		if err != nil {
			return err
		}
		a.printDiagnostics(compat.Twins(s))
		options.Warn = a.printDiagnostics
		files, err := gen.Tree(s, f.target, options)
		if err != nil {
			return err
		}
		if err := f.write(command, s, files); err != nil {
			return err
		}
		if f.clean {
			return a.removeStale(command, f.out, files)
		}
		a.warnOfStale(f.out, files)
		return nil
	})
	return command
}

func (f *generateFlags) write(command *cobra.Command, s *schema.Schema, files []plan.Output) error {
	if f.depfile == "" {
		return writeFiles(command, f.out, files)
	}
	depfile := output.Depfile{Path: f.depfile}
	for _, file := range files {
		depfile.Outputs = append(depfile.Outputs, filepath.Join(f.out, file.Path))
	}
	for _, file := range s.Files {
		depfile.Inputs = append(depfile.Inputs, file.Path)
	}
	return depfile.Around(func() error { return writeFiles(command, f.out, files) })
}

func (a *app) warnOfStale(folder string, written []plan.Output) {
	var warnings diag.List
	for _, path := range output.Stale(folder, written, output.QuickSearch) {
		warnings = append(warnings, diag.Diagnostic{
			Span: diag.WholeFile(path), Warning: true,
			Message: "an earlier run generated this file, and this one did not; remove it with --clean, or give each schema its own --out",
		})
	}
	a.printDiagnostics(warnings)
}

func (a *app) removeStale(command *cobra.Command, folder string, written []plan.Output) error {
	for _, path := range output.Stale(folder, written, math.MaxInt) {
		if err := output.Remove(folder, path); err != nil {
			return err
		}
		if a.diagnostics == "text" {
			command.PrintErrln("removed", diag.Printable(path))
		}
	}
	return nil
}

// writeFiles writes generated files, and prints their paths.
func writeFiles(command *cobra.Command, folder string, files []plan.Output) error {
	paths, err := output.Write(folder, files)
	if err != nil {
		return err
	}
	for _, path := range paths {
		if _, err := fmt.Fprintln(command.OutOrStdout(), diag.Printable(path)); err != nil {
			return err
		}
	}
	return nil
}

func (f *generateFlags) options(backEndFlags optionFlags) (options gen.Options, err error) {
	if options.Flags, err = backEndFlags.parse(); err != nil {
		return options, err
	}
	options.ImportPrefix = func() (string, error) { return gomod.ImportPath(f.out) }
	if f.importPrefix != "" {
		prefix := strings.TrimSuffix(f.importPrefix, "/")
		if err := module.CheckImportPath(prefix); err != nil {
			return options, usagef("--import-prefix: %w", err)
		}
		options.ImportPrefix = func() (string, error) { return prefix, nil }
	}
	return options, nil
}
