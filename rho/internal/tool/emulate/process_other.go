//go:build !linux

package emulate

import "os/exec"

// Only Linux can tie a process to its parent.
func endWithParent(*exec.Cmd) {}
