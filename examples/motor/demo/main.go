// Demo boots the firmware under QEMU, starts the gateway on loopback, and
// drives the motor through it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/rules-rho/rules_rho/examples/motor/emulator"
	"github.com/rules-rho/rules_rho/examples/motor/gateway"
	"github.com/rules-rho/rules_rho/examples/motor/motorv1"
	"github.com/rules-rho/rules_rho/rho/link"
)

func main() {
	firmware := flag.String("firmware", "", "the ELF `image` for a Cortex-M0, which Bazel supplies")
	serve := flag.Bool("serve", false, "stay up until Ctrl-C")
	flag.Parse()
	if *firmware == "" || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	if err := run(ctx, *firmware, *serve); err != nil && ctx.Err() == nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, firmware string, serve bool) error {
	board, err := emulator.Boot(ctx, "microbit", firmware)
	if err != nil {
		return err
	}
	defer board.PowerOff()
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", strings.TrimPrefix(board.Address, "tcp://"))
	if err != nil {
		return err
	}
	line := &faultyLine{ReadWriteCloser: socket}
	conn := link.NewConn(line, link.Options{Mux: gateway.Mux()})
	defer conn.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	url := "http://" + listener.Addr().String() + "/motor"
	fmt.Printf("A Cortex-M0 runs the firmware under QEMU, behind %s\n\n", url)

	ctx, stop := context.WithCancel(ctx)
	served := make(chan error)
	go func() { served <- gateway.Serve(ctx, listener, conn) }()
	err = tour(ctx, conn, line, url)
	if err == nil && serve {
		fmt.Printf("\nTry these, and press Ctrl-C when you are done:\n\n  curl -d '{\"rpm\": -500}' %[1]s/SetSpeed\n  curl -N %[1]s/Telemetry\n\n", url)
		err = printChanges(ctx, conn)
	}
	stop()
	return errors.Join(err, <-served)
}

// printChanges stays quiet while the speed holds, so that the curl line stays in view.
func printChanges(ctx context.Context, conn *link.Conn) error {
	var last motorv1.Telemetry
	for sample := range gateway.Telemetry(ctx, conn) {
		if sample.Rpm != last.Rpm {
			fmt.Println(gateway.Describe(sample))
		}
		last = sample
	}
	return conn.Err()
}
