package traffic

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"

	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/link/serial"
)

var hostAndPort = regexp.MustCompile(`^[^/\\]*:[0-9]+$`)

// dial first refuses what is plainly no serial device, which redialling would wait for without end.
func dial(ctx context.Context, address string, options link.Options) (*link.Conn, error) {
	switch info, err := os.Stat(address); {
	case errors.Is(err, fs.ErrNotExist) && hostAndPort.MatchString(address):
		return nil, fmt.Errorf("there is no serial device %s; for a host, write tcp://%[1]s", address)
	case err != nil:
	case info.Mode()&fs.ModeSocket != 0:
		return nil, fmt.Errorf("%s is a socket; write unix://%[1]s", address)
	case info.Mode().IsRegular():
		return nil, fmt.Errorf(`%s is a file, and no serial device; "decode --frame" reads a capture`, address)
	}
	return serial.Dial(ctx, address, options)
}
