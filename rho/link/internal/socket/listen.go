package socket

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strings"
	"syscall"
)

// Listen takes the addresses of Opener, and tcp://:port for loopback.
func Listen(ctx context.Context, address string) (net.Listener, error) {
	if _, err := Opener(ctx, address); err != nil {
		return nil, err
	}
	network, target, _ := strings.Cut(address, "://")
	if network == "unix" {
		return listenUnix(ctx, target)
	}
	if strings.HasPrefix(target, ":") {
		target = "127.0.0.1" + target
	}
	return new(net.ListenConfig).Listen(ctx, network, target)
}

func listenUnix(ctx context.Context, path string) (net.Listener, error) {
	if strings.HasPrefix(path, "@") {
		return nil, fmt.Errorf("%s is an abstract socket, which any user could reach; write ./%[1]s for a file", path)
	}
	if err := removeIfStale(ctx, path); err != nil {
		return nil, err
	}
	listener, err := (&net.ListenConfig{Control: restrictBeforeBinding}).Listen(ctx, "unix", path)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, ownerOnly); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

const ownerOnly = 0o600

// removeIfStale removes the socket of a program that was killed, and nothing else.
func removeIfStale(ctx context.Context, path string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return nil //nolint:nilerr // listening reports what is wrong with the path
	}
	if info.Mode().Type() != fs.ModeSocket {
		return fmt.Errorf("%s exists, and is not a socket", path)
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", path)
	switch {
	case err == nil:
		return errors.Join(fmt.Errorf("another program listens on %s", path), conn.Close())
	case errors.Is(err, syscall.ECONNREFUSED):
		return os.Remove(path)
	}
	return err
}
