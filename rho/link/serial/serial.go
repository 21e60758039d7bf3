// Package serial dials links over serial ports. It stands apart from package
// link so that a program without one needs no serial driver.
//
// A port serves one program at a time. On Unix it is an [os.File] that Go's
// poller knows, held with flock and TIOCEXCL.
package serial

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/link/internal/socket"
)

// DefaultBaudRate is the rate of an address that gives none.
const DefaultBaudRate = 115200

var (
	// ErrInUse is why a port is refused while something else holds it. Nothing has then been sent or set.
	ErrInUse = errors.New("the port is in use")
	// ErrGone is why a link goes down when its device is unplugged or hangs up.
	ErrGone = errors.New("the device went away")
)

// A Line is the state in which to hold DTR or RTS.
type Line int

// The states of a line.
const (
	LineDefault Line = iota // as opening the port leaves it, which is usually on
	LineOn
	LineOff
)

// A Dialer says how to open a port. The zero value is ready to use.
type Dialer struct {
	// Settle is how long to wait after each opening, for a board that restarts
	// then. The link is up only after it, and what arrives meanwhile is kept.
	// It holds for a socket too, which may lead to a port elsewhere.
	Settle time.Duration
	// DTR and RTS are set as soon as the port is open; Unix raises both for a
	// moment before that. A pseudo-terminal has neither, and ignores them.
	DTR, RTS Line

	_ struct{} // Literals name their fields, so that more can be added.
}

// Dial is [link.Dial] that also takes a serial device with an optional baud
// rate, such as /dev/ttyUSB0@921600 or COM3. The port runs at 8N1, without
// flow control.
func Dial(ctx context.Context, address string, options link.Options) (*link.Conn, error) {
	return Dialer{}.Dial(ctx, address, options)
}

// Dial is the function [Dial] with d's settings. The context must outlast Settle.
func (d Dialer) Dial(ctx context.Context, address string, options link.Options) (*link.Conn, error) {
	open, err := d.Opener(ctx, address)
	if err != nil {
		return nil, err
	}
	return link.Open(ctx, open, options)
}

// Opener checks an address, and returns what Dial gives to [link.Open], for a program that wraps the streams.
func (d Dialer) Opener(ctx context.Context, address string) (link.Opener, error) {
	open, err := d.opener(ctx, address)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (io.ReadWriteCloser, error) {
		stream, err := open(ctx)
		if err != nil || d.Settle <= 0 {
			return stream, err
		}
		select {
		case <-time.After(d.Settle):
			return stream, nil
		case <-ctx.Done():
			_ = stream.Close()
			return nil, fmt.Errorf("waiting %v for %s to settle: %w", d.Settle, address, ctx.Err())
		}
	}, nil
}

func (d Dialer) opener(ctx context.Context, address string) (link.Opener, error) {
	if strings.Contains(address, "://") {
		if d.choosesLines() {
			return nil, fmt.Errorf("%s is no serial device, so it has no DTR or RTS", address)
		}
		return socket.Opener(ctx, address)
	}
	device, baudRate, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	return func(context.Context) (io.ReadWriteCloser, error) {
		opened, err := d.openPort(device, baudRate)
		if err != nil {
			return nil, fmt.Errorf("open %s at %d baud: %w", device, baudRate, err)
		}
		return opened, nil
	}, nil
}

func (d Dialer) choosesLines() bool { return d.DTR != LineDefault || d.RTS != LineDefault }

func parseAddress(address string) (device string, baudRate int, err error) {
	device, baudRate = address, DefaultBaudRate
	if at := strings.LastIndexByte(address, '@'); at >= 0 {
		device = address[:at]
		baudRate, err = strconv.Atoi(address[at+1:])
	}
	if err != nil || baudRate <= 0 || baudRate > math.MaxInt32 || device == "" {
		return "", 0, fmt.Errorf("address %q is none of DEVICE, DEVICE@BAUD, tcp://host:port and unix://path", address)
	}
	return device, baudRate, nil
}
