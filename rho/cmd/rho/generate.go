package main

import (
	"cmp"
	"fmt"
	"go/token"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/mod/module"

	"github.com/rules-rho/rules_rho/rho/internal/compat"
	"github.com/rules-rho/rules_rho/rho/internal/diag"
	"github.com/rules-rho/rules_rho/rho/internal/generate"
	"github.com/rules-rho/rules_rho/rho/internal/gomod"
	"github.com/rules-rho/rules_rho/rho/internal/naming"
	"github.com/rules-rho/rules_rho/rho/internal/output"
	"github.com/rules-rho/rules_rho/rho/internal/plan"
)

type generateFlags struct {
	target, out                        string
	cPrefixes                          []string
	cLayout                            string
	goPackage, goStrings, importPrefix string
	clean                              bool
}

func (a *app) generateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "generate PATH...",
		Short: "Generate C, Go or Rho from a schema",
		Long: "Generate writes nothing unless all of it succeeds, and never replaces a file that it did not generate.\n" +
			"One namespace goes straight into the output folder; several get a folder each. It prints each file's path,\n" +
			"and warns of generated files that an earlier run left there.",
		Example: "  rho protocol generate --out firmware/protocol telemetry.rho\n" +
			"  rho protocol generate --target go --package telemetry --out telemetry telemetry.rho",
	}
	takesSchemaPaths(command)
	folders := searchPathFlag(command)
	f, flags := &generateFlags{}, command.Flags()
	choiceFlag(command, flags, &f.target, "target", "the language to generate", generate.Targets()...)
	flags.StringVarP(&f.out, "out", "o", "", "write into `DIR` (default build/protocol/<target>)")
	flags.StringArrayVar(&f.cPrefixes, "c-prefix", nil, "put `[NAMESPACE=]PREFIX` before C names; may repeat")
	choiceFlag(command, flags, &f.cLayout, "c-layout", "the layout of C structs", "packed", "aligned")
	flags.StringVar(&f.goPackage, "package", "protocol", "the Go package's `NAME`")
	choiceFlag(command, flags, &f.goStrings, "go-strings", "the Go type of text", "inline", "native")
	flags.StringVar(&f.importPrefix, "import-prefix", "", "the Go import `PATH` of the output folder (default from the enclosing go.mod)")
	flags.BoolVar(&f.clean, "clean", false, "remove the target's generated files that an earlier run left in the output folder")
	command.RunE = a.run(func(command *cobra.Command, paths []string) error {
		f.out = cmp.Or(f.out, filepath.Join("build", "protocol", f.target))
		options, err := f.options()
		if err != nil {
			return err
		}
		s, err := a.load(folders, paths)
		if err != nil {
			return err
		}
		a.printDiagnostics(compat.Twins(s))
		options.Warn = a.printDiagnostics
		files, err := generate.Tree(s, f.target, options)
		if err != nil {
			return err
		}
		if err := writeFiles(command, f.out, files); err != nil {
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

func (f *generateFlags) options() (generate.Options, error) {
	options := generate.Options{
		CPrefixes: map[string]string{}, CAligned: f.cLayout == "aligned",
		GoPackage: f.goPackage, GoNativeStrings: f.goStrings == "native",
		GoImportPrefix: func() (string, error) { return gomod.ImportPath(f.out) },
	}
	if !token.IsIdentifier(f.goPackage) || f.goPackage == "_" {
		return options, usagef("--package %q is not a Go package name; try %q", f.goPackage, naming.GoPackage(f.goPackage))
	}
	if f.importPrefix != "" {
		prefix := strings.TrimSuffix(f.importPrefix, "/")
		if err := module.CheckImportPath(prefix); err != nil {
			return options, usagef("--import-prefix: %w", err)
		}
		options.GoImportPrefix = func() (string, error) { return prefix, nil }
	}
	for _, flag := range f.cPrefixes {
		namespace, prefix, named := strings.Cut(flag, "=")
		if !named {
			namespace, prefix = "", flag
		}
		if !naming.IsIdentifier(prefix + "x") {
			return options, usagef("--c-prefix %q cannot begin a C name", prefix)
		}
		if earlier, repeated := options.CPrefixes[namespace]; repeated && earlier != prefix {
			return options, usagef("--c-prefix gives both %q and %q; write NAMESPACE=PREFIX once for each namespace", earlier, prefix)
		}
		options.CPrefixes[namespace] = prefix
	}
	return options, nil
}
