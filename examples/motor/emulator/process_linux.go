package emulator

import (
	"os/exec"
	"syscall"
)

// endWithParent leaves no emulator behind even if this process is killed. In a
// group of its own, the emulator also stays quiet on Ctrl-C.
func endWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}
