// Console boots the firmware under QEMU, and opens "rho protocol console" on it, with no schema.
// Arguments after its own two go to that command.
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/rules-rho/rules_rho/examples/motor/emulator"
)

func main() {
	if len(os.Args) < 3 {
		fmt.Fprintln(os.Stderr, "usage: console RHO FIRMWARE [FLAG...]; Bazel supplies the command and the image")
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	if err := run(ctx, os.Args[1], os.Args[2], os.Args[3:]); err != nil && ctx.Err() == nil {
		fmt.Fprintln(os.Stderr, "console:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, rho, firmware string, flags []string) error {
	rho, err := filepath.Abs(rho)
	if err != nil {
		return err
	}
	board, err := emulator.Boot(ctx, "microbit", firmware)
	if err != nil {
		return err
	}
	defer board.PowerOff()
	fmt.Fprintln(os.Stderr, "A Cortex-M0 runs the firmware under QEMU. Call SetSpeed, and watch the motor follow.")

	console := exec.CommandContext(ctx, rho, append([]string{"protocol", "console", board.Address}, flags...)...)
	// Paths in flags, and recordings, are then where the user ran Bazel.
	console.Dir = os.Getenv("BUILD_WORKING_DIRECTORY")
	console.Stdout, console.Stderr = os.Stdout, os.Stderr
	console.Cancel = func() error { return console.Process.Signal(syscall.SIGTERM) }
	return console.Run()
}
