package socket

import (
	"errors"
	"syscall"
)

// restrictBeforeBinding leaves no moment at which another user could connect: Linux gives the file the socket's mode.
func restrictBeforeBinding(_, _ string, raw syscall.RawConn) (err error) {
	controlErr := raw.Control(func(fd uintptr) { err = syscall.Fchmod(int(fd), ownerOnly) })
	return errors.Join(controlErr, err)
}
