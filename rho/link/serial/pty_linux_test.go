package serial

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/rules-rho/rules_rho/rho/link"
)

// A board is the far end of a pseudo-terminal.
type board struct {
	*os.File
	t      *testing.T
	fd     int
	device string
}

func plugIn(t *testing.T) board {
	t.Helper()
	fd := must(unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0))
	far := os.NewFile(uintptr(fd), "ptmx")
	t.Cleanup(func() { _ = far.Close() })
	if err := errors.Join(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0), far.SetDeadline(time.Now().Add(time.Minute))); err != nil {
		t.Fatal(err)
	}
	return board{far, t, fd, fmt.Sprint("/dev/pts/", must(unix.IoctlGetUint32(fd, unix.TIOCGPTN)))}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func (b board) dial(rate string) *link.Conn {
	b.t.Helper()
	conn, err := Dial(b.t.Context(), b.device+rate, link.Options{})
	if err != nil {
		b.t.Fatal(err)
	}
	b.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// open opens the near end as another program would.
func (b board) open() int {
	fd := must(unix.Open(b.device, unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC, 0))
	b.t.Cleanup(func() { _ = unix.Close(fd) })
	return fd
}

func (b board) settings() unix.Termios { return *must(unix.IoctlGetTermios(b.fd, getSettings)) }

// checkEcho makes a call that holds every byte, also those that mean something to a terminal.
func (b board) checkEcho(conn *link.Conn) {
	b.t.Helper()
	request := make([]byte, 256)
	for i := range request {
		request[i] = byte(i)
	}
	go func() {
		if frame, err := link.NewReader(b).Next(); err == nil {
			frame.MsgID++
			_, _ = b.Write(must(link.AppendFrame(nil, frame)))
		}
	}()
	if response, err := conn.Call(patient(b.t), 1, 2, request); err != nil || string(response) != string(request) {
		b.t.Errorf("got %x, %v", response, err)
	}
}

// remainingIDs returns the id of each good frame, until the port is closed and has no more.
func (b board) remainingIDs() (ids []uint16) {
	for frames := link.NewReader(b); ; {
		frame, err := frames.Next()
		switch {
		case err == nil:
			ids = append(ids, frame.MsgID)
		case errors.Is(err, unix.EIO):
			return ids
		case !errors.As(err, new(*link.DropError)):
			b.t.Errorf("the port is still open: %v", err)
			return ids
		}
	}
}

// eventually waits for what nothing announces.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for ctx := patient(t); !holds(); time.Sleep(time.Millisecond) {
		if ctx.Err() != nil {
			t.Fatalf("it never happened that %s", what)
		}
	}
}
