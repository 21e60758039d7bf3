// Package socket opens the addresses that packages link and serial both take.
package socket

import (
	"context"
	"fmt"
	"io"
	"net"
	"strings"
	"time"
)

const dialTimeout = 10 * time.Second

// Opener checks an address, tcp://host:port or unix://path, and returns what connects to it.
func Opener(ctx context.Context, address string) (func(context.Context) (io.ReadWriteCloser, error), error) {
	network, target, _ := strings.Cut(address, "://")
	valid := network == "unix" && target != ""
	if network == "tcp" {
		_, port, err := net.SplitHostPort(target)
		if err == nil && port != "" {
			_, err = net.DefaultResolver.LookupPort(ctx, network, port)
			valid = err == nil
		}
	}
	if !valid {
		return nil, fmt.Errorf("address %q is neither tcp://host:port nor unix://path", address)
	}
	dialer := net.Dialer{Timeout: dialTimeout}
	return func(ctx context.Context) (io.ReadWriteCloser, error) {
		return dialer.DialContext(ctx, network, target)
	}, nil
}
