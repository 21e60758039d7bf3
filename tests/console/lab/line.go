//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/rules-rho/rules_rho/rho/link"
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
	frames := bytes.Split(bytes.Clone(data), []byte{0})
	for i := 0; i < len(frames) && l.fate != ""; i++ {
		// The channel's own frames, such as the answer to a probe, come at any time.
		if frame, _, err := link.Unframe2(nil, frames[i]); err != nil || frame.MsgID == 0 {
			continue
		}
		if l.fate == "lose" {
			frames[i] = nil
		} else {
			// The first byte of the id is changed, and never to a zero.
			frames[i][2] = frames[i][2]%200 + 1
		}
		l.fate = ""
	}
	if _, err := l.near.Write(bytes.Join(frames, []byte{0})); err != nil {
		return 0, err
	}
	return len(data), nil
}

func (l *line) Read(data []byte) (int, error) { return l.near.Read(data) }

func (l *line) Close() error { return errors.Join(l.near.Close(), l.far.Close()) }
