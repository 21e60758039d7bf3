package emulate

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
)

// Serve boots the board with its UART at an address, tcp://HOST:PORT or unix://PATH, which it
// prints on a line once it listens. It returns when the firmware exits or ctx ends.
func (b Board) Serve(ctx context.Context, address string, out io.Writer) error {
	cmd, err := b.command(ctx, "-chardev", "socket,id=uart,fd=3,server=on,wait=off,nodelay=on", "-serial", "chardev:uart")
	if err != nil {
		return err
	}
	listener, err := listen(address)
	if err != nil {
		return err
	}
	defer listener.Close()
	// The emulator inherits a socket that already listens, so a client need not wait for it.
	socket, err := listener.(interface{ File() (*os.File, error) }).File()
	if err != nil {
		return err
	}
	defer socket.Close()
	cmd.ExtraFiles = []*os.File{socket}
	if err := cmd.Start(); err != nil {
		return err
	}
	fmt.Fprintf(out, "%s://%s\n", listener.Addr().Network(), listener.Addr())
	if err := cmd.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

func listen(address string) (net.Listener, error) {
	network, place, _ := strings.Cut(address, "://")
	switch {
	case network == "unix" && place != "":
		// `bazel run` starts in the runfiles, and the user means their own folder.
		if !filepath.IsAbs(place) {
			place = filepath.Join(os.Getenv("BUILD_WORKING_DIRECTORY"), place)
		}
		return net.Listen(network, place)
	case network == "tcp":
		host, _, err := net.SplitHostPort(place)
		if err != nil {
			return nil, fmt.Errorf("--uart: %w", err)
		}
		if host != "localhost" && !net.ParseIP(host).IsLoopback() {
			return nil, fmt.Errorf("--uart %q is not on loopback, and a UART has no authentication; write tcp://127.0.0.1:PORT", address)
		}
		return net.Listen(network, place)
	}
	return nil, fmt.Errorf("--uart is %q; write tcp://127.0.0.1:PORT or unix://PATH", address)
}
