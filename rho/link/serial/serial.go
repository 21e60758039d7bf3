// Package serial dials links over serial ports. It stands apart from package
// link so that a program without one needs no serial driver.
package serial

import (
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync/atomic"

	"go.bug.st/serial"

	"github.com/rules-rho/rules_rho/rho/link"
)

// DefaultBaudRate is the rate of an address that gives none.
const DefaultBaudRate = 115200

// Dial is [link.Dial] that also takes a serial device with an optional baud
// rate, such as /dev/ttyUSB0@921600 or COM3. The port runs at 8N1, without
// flow control.
func Dial(ctx context.Context, address string, options link.Options) (*link.Conn, error) {
	if strings.Contains(address, "://") {
		return link.Dial(ctx, address, options)
	}
	device, baudRate, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	return link.Open(ctx, func(context.Context) (io.ReadWriteCloser, error) {
		opened, err := serial.Open(device, &serial.Mode{BaudRate: baudRate})
		if err != nil {
			return nil, fmt.Errorf("open %s at %d baud: %w", device, baudRate, err)
		}
		return &port{Port: opened}, nil
	}, options)
}

func parseAddress(address string) (device string, baudRate int, err error) {
	device, baudRate = address, DefaultBaudRate
	if at := strings.LastIndexByte(address, '@'); at >= 0 {
		device = address[:at]
		baudRate, err = strconv.Atoi(address[at+1:])
	}
	if err != nil || baudRate <= 0 || device == "" {
		return "", 0, fmt.Errorf("address %q is none of DEVICE, DEVICE@BAUD, tcp://host:port and unix://path", address)
	}
	return device, baudRate, nil
}

// A port keeps the contract of [io.Writer]. The driver's Write is one system
// call, which a signal can cut short, on a descriptor that Close gives up.
type port struct {
	serial.Port
	closed atomic.Bool
}

func (p *port) Write(data []byte) (int, error) {
	written := 0
	for written < len(data) {
		if p.closed.Load() {
			return written, os.ErrClosed
		}
		n, err := p.Port.Write(data[written:])
		if err != nil {
			return written, err
		}
		written += n
	}
	return written, nil
}

func (p *port) Close() error {
	p.closed.Store(true)
	return p.Port.Close()
}
