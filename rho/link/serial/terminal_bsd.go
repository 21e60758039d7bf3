//go:build darwin || dragonfly || freebsd || netbsd || openbsd

package serial

import (
	"runtime"
	"slices"

	"golang.org/x/sys/unix"
)

const getSettings, setSettings = unix.TIOCGETA, unix.TIOCSETA

// The settings of macOS take only these rates. Any other needs IOSSIOSPEED, after them.
var appleRates = []int{50, 75, 110, 134, 150, 200, 300, 600, 1200, 1800, 2400, 4800, 9600, 19200, 38400, 57600, 115200, 230400}

const iossiospeed = 0x80045402

func (t terminal) applyAtRate(settings *unix.Termios, baudRate int) error {
	if runtime.GOOS != "darwin" || slices.Contains(appleRates, baudRate) {
		setRate(&settings.Ispeed, &settings.Ospeed, baudRate)
		return t.apply(settings)
	}
	if err := t.applyAtRate(settings, 9600); err != nil {
		return err
	}
	return retry(func() error { return unix.IoctlSetPointerInt(int(t), iossiospeed, baudRate) })
}

// setRate takes the type that each system gives to a rate.
func setRate[T int32 | uint32 | uint64](in, out *T, baudRate int) {
	*in, *out = T(baudRate), T(baudRate)
}

func (t terminal) setExclusive() error { return unix.IoctlSetInt(int(t), unix.TIOCEXCL, 0) }

func (t terminal) clearExclusive() { _ = unix.IoctlSetInt(int(t), unix.TIOCNXCL, 0) }

func (t terminal) discardOutput() {
	const outputQueue = 2 // FWRITE
	_ = retry(func() error { return unix.IoctlSetPointerInt(int(t), unix.TIOCFLUSH, outputQueue) })
}

func (t terminal) number(request uint) (int, error) { return unix.IoctlGetInt(int(t), request) }
