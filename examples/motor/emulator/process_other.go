//go:build !linux

package emulator

import "os/exec"

// Only Linux can tie a process to its parent. Elsewhere PowerOff has to run.
func endWithParent(*exec.Cmd) {}
