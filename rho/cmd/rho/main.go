// Rho compiles .rho schemas to C, Go and Rho, and speaks them at run time.
// Run "rho help" for its commands.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by the linker in a release.
var version string

const (
	exitFault = 1
	exitUsage = 2
	// exitInterrupted is what a shell reports for Ctrl-C. It tells a script that the output is incomplete.
	exitInterrupted = 130
)

// usageError is a mistake in the command line, and not in what it names.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// app holds what every command shares.
type app struct {
	diagnostics string
	// started is set once cobra has accepted the command line.
	started bool
}

func main() {
	a := &app{}
	command, err := a.rootCommand().ExecuteC()
	if err == nil {
		return
	}
	if errors.Is(err, context.Canceled) {
		os.Exit(exitInterrupted)
	}
	if !a.started || errors.As(err, new(usageError)) {
		printUsageError(command, err)
		os.Exit(exitUsage)
	}
	a.printError(err)
	os.Exit(exitFault)
}

func (a *app) rootCommand() *cobra.Command {
	protocol := group("protocol", "Generate, check and speak schemas", "  rho protocol generate --target go --out telemetry telemetry.rho")
	protocol.AddCommand(
		a.generateCommand(),
		a.runtimeCommand(),
		a.checkCommand(),
		a.formatCommand(),
		a.describeCommand(),
		a.breakingCommand(),
		a.encodeCommand(),
		a.decodeCommand(),
		a.monitorCommand(),
		a.consoleCommand(),
		a.callCommand(),
		a.sendCommand(),
		a.probeCommand(),
		a.shareCommand(),
		a.replayCommand(),
		a.exportCommand(),
	)
	root := group("rho", "One schema for what crosses the link between a microcontroller and a Go service", "  rho protocol check schemas")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.Version = releaseVersion()
	root.SetVersionTemplate("rho {{.Version}}\n")
	root.AddCommand(protocol, a.lspCommand(), a.versionCommand())
	choiceFlag(root, root.PersistentFlags(), &a.diagnostics, "diagnostics", "how to print mistakes", "text", "json")
	finishBuiltins(root)
	return root
}

// finishBuiltins gives cobra's own commands an example, and an exit status for wrong usage.
func finishBuiltins(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "help":
			command.Example = "  rho help protocol decode"
			command.Args = func(_ *cobra.Command, args []string) error {
				if _, rest, _ := root.Find(args); len(rest) > 0 {
					return fmt.Errorf("unknown command %q", rest[0])
				}
				return nil
			}
		case "completion":
			command.Example, command.Args, command.RunE = "  source <(rho completion bash)", root.Args, root.RunE
			for _, shell := range command.Commands() {
				shell.Example = fmt.Sprintf("  rho completion %s > rho.%[1]s", shell.Name())
			}
		}
	}
}

// group is a command that only holds others. Left to cobra, a wrong one under it would exit with 0.
func group(name, short, example string) *cobra.Command {
	return &cobra.Command{
		Use: name, Short: short, Example: example,
		Args:                       cobra.ArbitraryArgs,
		SuggestionsMinimumDistance: 2,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				command.SetOut(os.Stderr)
				return errors.Join(command.Help(), errors.New("name a command"))
			}
			for _, parent := range append([]*cobra.Command{command}, command.Commands()...) {
				if similar := parent.SuggestionsFor(args[0]); len(similar) > 0 {
					return fmt.Errorf("unknown command %q; did you mean \"%s %s\"?", args[0], parent.CommandPath(), similar[0])
				}
			}
			return fmt.Errorf("unknown command %q", args[0])
		},
	}
}

// run makes a command's RunE. Any error from here on is a fault in the input, unless it is a usageError.
func (a *app) run(do func(command *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		a.started = true
		return do(command, args)
	}
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version of rho", Example: "  rho version",
		Args: cobra.NoArgs,
		RunE: a.run(func(command *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(command.OutOrStdout(), "rho", releaseVersion())
			return err
		}),
	}
}

func releaseVersion() string {
	module := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		module = info.Main.Version
	}
	return cmp.Or(version, module, "(devel)")
}
