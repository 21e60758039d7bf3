package emulate

import (
	"os/exec"
	"syscall"
)

// endWithParent ends the emulator even if this process is killed.
func endWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
}
