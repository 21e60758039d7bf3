// Package emulate runs firmware under QEMU, as a test or with its UART on a socket.
package emulate

import (
	"context"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

// A Board is firmware and what it runs on.
type Board struct {
	ELF, Machine string
	// Emulator takes QEMU's arguments. If it is empty, the ELF file's architecture chooses a QEMU.
	Emulator string
	// Args follow ours, and so override them.
	Args []string
}

// command returns the emulator's command, given the arguments that connect the UART.
func (b Board) command(ctx context.Context, uart ...string) (*exec.Cmd, error) {
	file, err := elf.Open(b.ELF)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	emulator := "qemu-system-arm"
	args := []string{
		"-machine", b.Machine, "-kernel", b.ELF, "-display", "none", "-monitor", "none", "-nic", "none",
		"-semihosting-config", "enable=on,target=native",
	}
	if file.Machine == elf.EM_RISCV {
		emulator = "qemu-system-riscv32"
		if file.Class == elf.ELFCLASS64 {
			emulator = "qemu-system-riscv64"
		}
		// Otherwise OpenSBI takes the firmware's place.
		args = append(args, "-bios", "none")
	}
	if b.Emulator != "" {
		emulator = b.Emulator
	}

	cmd := exec.CommandContext(ctx, emulator, slices.Concat(args, uart, b.Args)...)
	if cmd.Err != nil {
		return nil, fmt.Errorf("install %s, or name another `emulator`: %w", emulator, cmd.Err)
	}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	// Asked to end, QEMU restores the terminal.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 5 * time.Second
	endWithParent(cmd)
	return cmd, nil
}
