package traffic

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/link/serial"
)

// A Peer is the far end of a link, with the way to open that.
type Peer struct {
	Address string
	Dialer  serial.Dialer
	// FrameFormat and Adapt are those of the link's options.
	FrameFormat int
	Adapt       bool
	// Tap, if set, sees both directions of each stream.
	Tap *capture.Tap
}

// Lines has the states of DTR and RTS by their names on the command line.
var Lines = map[string]serial.Line{"default": serial.LineDefault, "on": serial.LineOn, "off": serial.LineOff}

// IsSerial reports whether the address is that of a serial device.
func (p Peer) IsSerial() bool { return !strings.Contains(p.Address, "://") }

// silenceHint names a likely cause of a call that got no answer.
func (p Peer) silenceHint() string {
	switch {
	case p.Dialer.Settle > 0:
		return fmt.Sprintf("; a board that restarts when its port opens may need a longer --settle than %v", p.Dialer.Settle)
	case p.IsSerial():
		return "; if the board restarts when its port opens, try --settle 2s"
	}
	return ""
}

var hostAndPort = regexp.MustCompile(`^[^/\\]*:[0-9]+$`)

// Dial first refuses what is plainly no serial device, which redialling would wait for without end.
func (p Peer) Dial(ctx context.Context, options link.Options) (*link.Conn, error) {
	options.FrameFormat, options.Adapt = p.FrameFormat, p.Adapt
	address := p.Address
	switch info, err := os.Stat(address); {
	case errors.Is(err, fs.ErrNotExist) && hostAndPort.MatchString(address):
		return nil, fmt.Errorf("there is no serial device %s; for a host, write tcp://%[1]s", address)
	case err != nil:
	case info.Mode()&fs.ModeSocket != 0:
		return nil, fmt.Errorf("%s is a socket; write unix://%[1]s", address)
	case info.Mode().IsRegular():
		return nil, fmt.Errorf(`%s is a file, and no serial device; "decode --frame" reads a capture`, address)
	}
	open, err := p.Dialer.Opener(ctx, address)
	if err != nil {
		return nil, err
	}
	if p.Tap != nil {
		open = p.Tap.Opener(open)
	}
	return link.Open(ctx, open, options)
}
