//go:build !linux

package socket

import "syscall"

// restrictBeforeBinding can do nothing here, so the umask holds until the file's mode is set.
func restrictBeforeBinding(string, string, syscall.RawConn) error { return nil }
