//go:build unix

package serial

import (
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// A terminal is the descriptor of a serial device that we have to ourselves.
type terminal int

// openTerminal changes nothing about a device that something else holds.
func openTerminal(device string) (terminal, error) {
	var fd int
	err := retry(func() (err error) {
		// Without O_NONBLOCK, open would wait for a carrier.
		fd, err = unix.Open(device, unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
		return err
	})
	if err == nil {
		if err = terminal(fd).claim(); err != nil {
			_ = unix.Close(fd)
		}
	}
	if errors.Is(err, unix.EBUSY) || errors.Is(err, unix.EWOULDBLOCK) {
		err = ErrInUse
	}
	return terminal(fd), err
}

// claim takes both locks: flock binds root too, and TIOCEXCL binds programs that never ask.
func (t terminal) claim() error {
	if _, err := t.settings(); err != nil {
		return fmt.Errorf("it is not a serial port: %w", err)
	}
	if err := retry(func() error { return unix.Flock(int(t), unix.LOCK_EX|unix.LOCK_NB) }); err != nil {
		return err
	}
	return t.setExclusive()
}

// close gives both locks up by name. A pseudo-terminal would keep TIOCEXCL, and
// a child between fork and exec the flock. Each fails only on a device that has gone.
func (t terminal) close() error {
	t.clearExclusive()
	_ = unix.Flock(int(t), unix.LOCK_UN)
	return unix.Close(int(t))
}

// configure makes the terminal carry every byte unchanged, at 8N1 and without flow control.
func (t terminal) configure(baudRate int) error {
	settings, err := t.settings()
	if err != nil {
		return err
	}
	settings.Iflag, settings.Oflag, settings.Lflag = 0, 0, 0
	settings.Cflag &^= unix.CSIZE | unix.PARENB | unix.PARODD | unix.CSTOPB | unix.CRTSCTS
	settings.Cflag |= unix.CS8 | unix.CREAD | unix.CLOCAL
	// With VMIN 0, a silent line would read as one that has hung up.
	settings.Cc[unix.VMIN], settings.Cc[unix.VTIME] = 1, 0
	return t.applyAtRate(settings, baudRate)
}

func (t terminal) settings() (settings *unix.Termios, err error) {
	err = retry(func() error {
		settings, err = unix.IoctlGetTermios(int(t), getSettings)
		return err
	})
	return settings, err
}

func (t terminal) apply(settings *unix.Termios) error {
	return retry(func() error { return unix.IoctlSetTermios(int(t), setSettings, settings) })
}

// setLines changes both at once, as a state between the two resets some boards.
func (t terminal) setLines(dtr, rts Line) error {
	err := retry(func() error {
		bits, err := t.number(unix.TIOCMGET)
		if err != nil {
			return err
		}
		return unix.IoctlSetPointerInt(int(t), unix.TIOCMSET, withLines(bits, dtr, rts))
	})
	if err == nil || errors.Is(err, unix.ENOTTY) || errors.Is(err, unix.EINVAL) {
		return nil
	}
	return fmt.Errorf("set DTR and RTS: %w", err)
}

func withLines(bits int, dtr, rts Line) int {
	for bit, line := range map[int]Line{unix.TIOCM_DTR: dtr, unix.TIOCM_RTS: rts} {
		switch line {
		case LineOn:
			bits |= bit
		case LineOff:
			bits &^= bit
		}
	}
	return bits
}

// queuedOutput returns how many bytes wait to be sent. A device that has gone has none.
func (t terminal) queuedOutput() int {
	n, _ := t.number(unix.TIOCOUTQ)
	return n
}

// file returns the terminal under a descriptor of its own.
func (t terminal) file(name string) (*os.File, error) {
	fd, err := unix.FcntlInt(uintptr(t), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), name)
	if err := file.SetDeadline(time.Time{}); err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("the system cannot poll it: %w", err)
	}
	return file, nil
}

// retry repeats a system call that a signal has interrupted.
func retry(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
