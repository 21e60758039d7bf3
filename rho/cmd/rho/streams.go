package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/tool/traffic"
)

// interruptible returns a context that Ctrl-C ends. A second one ends the process at once.
func interruptible(command *cobra.Command) context.Context {
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx
}

// endPromptly is interruptible for a command that Ctrl-C must end even while nothing reads its output.
func endPromptly(command *cobra.Command) context.Context {
	ctx := interruptible(command)
	command.SetOut(traffic.Abandonable(ctx, command.OutOrStdout()))
	command.SetErr(traffic.Abandonable(ctx, command.ErrOrStderr()))
	// This is for what no writer covers, such as opening a FIFO, or printing the last error.
	context.AfterFunc(ctx, func() { time.AfterFunc(5*time.Second, func() { os.Exit(exitInterrupted) }) })
	return ctx
}

// stream runs work whose output may have no end, so that a reader who has had enough is no fault.
func stream(command *cobra.Command, work func(context.Context) error) error {
	signal.Ignore(syscall.SIGPIPE)
	return ignore(syscall.EPIPE, work(endPromptly(command)))
}

func ignore(harmless, err error) error {
	if errors.Is(err, harmless) {
		return nil
	}
	return err
}

type converter func(out io.Writer, in io.Reader) error

// filter streams the file that args names, or else standard input, to standard output.
func filter(command *cobra.Command, args []string, convert converter) error {
	in := command.InOrStdin()
	if len(args) == 1 && args[0] != "-" {
		file, err := os.Open(args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		in = file
	}
	return stream(command, func(ctx context.Context) error { return traffic.Pipe(ctx, command.OutOrStdout(), in, convert) })
}

// writesToTerminal tells the user's terminal from a serial port, as standard error goes there too.
func writesToTerminal() bool {
	out, _ := os.Stdout.Stat()
	diagnostics, _ := os.Stderr.Stat()
	null, _ := os.Stat(os.DevNull)
	return os.SameFile(out, diagnostics) && out.Mode()&os.ModeCharDevice != 0 && !os.SameFile(out, null)
}
