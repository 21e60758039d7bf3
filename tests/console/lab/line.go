//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// A line is the board's end of a pseudo-terminal.
type line struct {
	near *os.File
	// far is held open so that the terminal stays raw, and reading does not fail while the console is away.
	far *os.File

	mu   sync.Mutex
	fate string
}

func openLine(device string) *line {
	fd := must(unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0))
	check(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	path := fmt.Sprint("/dev/pts/", must(unix.IoctlGetUint32(fd, unix.TIOCGPTN)))
	l := &line{near: os.NewFile(uintptr(fd), "ptmx"), far: must(os.OpenFile(path, os.O_RDWR|unix.O_NOCTTY, 0))}
	check(unix.IoctlSetTermios(fd, unix.TCSETS, &unix.Termios{Cflag: unix.CS8 | unix.CREAD | unix.B115200}))
	check(os.Symlink(path, device))
	return l
}

func (l *line) spoilNext(fate string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.fate = fate
}

func (l *line) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	fate := l.fate
	switch l.fate = ""; fate {
	case "lose":
		return len(data), nil
	case "damage":
		// The first byte of the id is changed, and never to a zero.
		data = bytes.Clone(data)
		data[3] = data[3]%200 + 1
	}
	return l.near.Write(data)
}

func (l *line) Read(data []byte) (int, error) { return l.near.Read(data) }

func (l *line) Close() error { return errors.Join(l.near.Close(), l.far.Close()) }
