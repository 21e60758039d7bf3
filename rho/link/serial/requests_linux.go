//go:build !ppc && !ppc64 && !ppc64le

package serial

import "golang.org/x/sys/unix"

// These requests carry any baud rate, as a number.
const getSettings, setSettings = unix.TCGETS2, unix.TCSETS2
