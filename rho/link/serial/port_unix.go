//go:build unix

package serial

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A port is a terminal as a file that Go's poller knows. It has deadlines, and
// Close interrupts its Read and Write.
type port struct {
	file *os.File
	// terminal is a second descriptor. It outlasts the file, so that the output
	// can be discarded and the port released once no Write can follow.
	terminal terminal
	baudRate int
	closed   atomic.Bool
}

func (d Dialer) openPort(device string, baudRate int) (*port, error) {
	t, err := openTerminal(device)
	if err != nil {
		return nil, err
	}
	p := &port{terminal: t, baudRate: baudRate}
	if err = t.configure(baudRate); err == nil && d.choosesLines() {
		err = t.setLines(d.DTR, d.RTS)
	}
	if err == nil {
		p.file, err = t.file(device)
	}
	if err != nil {
		_ = t.close()
		return nil, err
	}
	return p, nil
}

func (p *port) Read(data []byte) (int, error) {
	n, err := p.file.Read(data)
	return n, p.explain(err)
}

func (p *port) Write(data []byte) (int, error) {
	n, err := p.file.Write(data)
	return n, p.explain(err)
}

// With these two, a link can take back a frame that the port has no room for.

func (p *port) SetWriteDeadline(t time.Time) error    { return p.file.SetWriteDeadline(t) }
func (p *port) SyscallConn() (syscall.RawConn, error) { return p.file.SyscallConn() }

// explain names a hang-up, which each system and driver reports in its own way.
func (p *port) explain(err error) error {
	for _, hangUp := range []error{io.EOF, unix.EIO, unix.ENXIO, unix.ENODEV} {
		if errors.Is(err, hangUp) {
			return fmt.Errorf("%s: %w", p.file.Name(), ErrGone)
		}
	}
	return err
}

// Close sends what has been written, but discards it if the line has stalled.
func (p *port) Close() error {
	return p.close(func() {
		if !p.drain() {
			p.terminal.discardOutput()
		}
	})
}

// CloseDiscardingOutput is how a link closes the port when that may hold an abandoned request.
func (p *port) CloseDiscardingOutput(drain bool) error {
	return p.close(func() {
		if drain && p.drain() {
			// A queue that counts as empty may still be handing on its last bytes.
			time.Sleep(50 * time.Millisecond)
		}
		p.terminal.discardOutput()
	})
}

func (p *port) close(finishOutput func()) error {
	if p.closed.Swap(true) {
		return os.ErrClosed
	}
	err := p.file.Close()
	finishOutput()
	return errors.Join(err, p.terminal.close())
}

func (p *port) drain() bool {
	// A USB adapter takes the queue a packet at a time, and a byte is ten bits on the line.
	const packetBits = 512 * 10
	return awaitEmpty(p.terminal.queuedOutput, time.Second+packetBits*time.Second/time.Duration(p.baudRate))
}

// awaitEmpty reports whether a queue empties without ever standing still for
// longer than patience. The kernel's own wait for that has no bound.
func awaitEmpty(queued func() int, patience time.Duration) bool {
	for least, since := queued(), time.Now(); least > 0; {
		time.Sleep(2 * time.Millisecond)
		if now := queued(); now < least {
			least, since = now, time.Now()
		} else if time.Since(since) > patience {
			return false
		}
	}
	return true
}
