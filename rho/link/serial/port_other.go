//go:build !unix

package serial

import (
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"go.bug.st/serial"
)

// A port keeps the contract of [io.Writer] over the driver, whose Write is one
// system call on a handle that Close gives up.
type port struct {
	driver serial.Port
	closed atomic.Bool
}

func (d Dialer) openPort(device string, baudRate int) (*port, error) {
	lines := &serial.ModemOutputBits{DTR: d.DTR != LineOff, RTS: d.RTS != LineOff}
	driver, err := serial.Open(device, &serial.Mode{BaudRate: baudRate, InitialStatusBits: lines})
	if cause := (*serial.PortError)(nil); errors.As(err, &cause) && cause.Code() == serial.PortBusy {
		return nil, fmt.Errorf("%w: %w", ErrInUse, err)
	} else if err != nil {
		return nil, err
	}
	return &port{driver: driver}, nil
}

func (p *port) Read(data []byte) (int, error) {
	n, err := p.driver.Read(data)
	return n, p.explain(err)
}

func (p *port) Write(data []byte) (int, error) {
	written := 0
	for written < len(data) {
		if p.closed.Load() {
			return written, os.ErrClosed
		}
		n, err := p.driver.Write(data[written:])
		if err != nil {
			return written, p.explain(err)
		}
		written += n
	}
	return written, nil
}

// explain takes any failure of an open port for its loss, as each driver has its own code for that.
func (p *port) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case p.closed.Load():
		return os.ErrClosed
	}
	return fmt.Errorf("%w: %w", ErrGone, err)
}

func (p *port) Close() error {
	p.closed.Store(true)
	return p.driver.Close()
}

// CloseDiscardingOutput is how a link closes the port when that may hold an
// abandoned request. The driver cannot drain for a bounded time, so with drain this is Close.
func (p *port) CloseDiscardingOutput(drain bool) error {
	if !p.closed.Swap(true) && !drain {
		// This fails only on a device that has gone, and its output with it.
		_ = p.driver.ResetOutputBuffer()
	}
	return p.driver.Close()
}
