// Demo boots the firmware under QEMU, starts the gateway on loopback, and
// drives the motor through it.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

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
	conn, err := link.Dial(ctx, board.Address, link.Options{})
	if err != nil {
		return err
	}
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
	err = tour(ctx, conn, url)
	if err == nil && serve {
		fmt.Printf("\nTry this, and press Ctrl-C when you are done:\n\n  curl -d '{\"rpm\": -500}' %s/SetSpeed\n\n", url)
		err = printChanges(ctx, conn)
	}
	stop()
	return errors.Join(err, <-served)
}

func tour(ctx context.Context, conn *link.Conn, url string) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()

	samples := 0
	if err := printUntil(ctx, conn, func(motorv1.Telemetry) bool { samples++; return samples == 3 }); err != nil {
		return err
	}
	if err := post(ctx, url+"/SetSpeed", `{"rpm": 9000}`, http.StatusUnprocessableEntity); err != nil {
		return err
	}
	if err := post(ctx, url+"/SetSpeed", `{"rpm": 3000}`, http.StatusOK); err != nil {
		return err
	}
	return printUntil(ctx, conn, func(sample motorv1.Telemetry) bool { return sample.Rpm == 3000 })
}

func printUntil(ctx context.Context, conn *link.Conn, done func(motorv1.Telemetry) bool) error {
	for sample := range gateway.Telemetry(ctx, conn) {
		fmt.Println(gateway.Describe(sample))
		if done(sample) {
			return nil
		}
	}
	return fmt.Errorf("telemetry stopped: %w", errors.Join(conn.Err(), ctx.Err()))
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

func post(ctx context.Context, url, body string, wantStatus int) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	fmt.Printf("\nPOST %s %s\n%s %s\n\n", request.URL.Path, body, response.Status, bytes.TrimSpace(answer))
	if err == nil && response.StatusCode != wantStatus {
		return fmt.Errorf("expected the status %d", wantStatus)
	}
	return err
}
