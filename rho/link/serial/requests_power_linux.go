//go:build ppc || ppc64 || ppc64le

package serial

import "golang.org/x/sys/unix"

// On POWER the plain requests carry any baud rate, and there are no others.
const getSettings, setSettings = unix.TCGETS, unix.TCSETS
