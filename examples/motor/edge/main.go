// Edge is the gateway for a motor controller on a serial port or a socket.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"os"
	"os/signal"
	"syscall"

	"github.com/rules-rho/rules_rho/examples/motor/gateway"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/link/serial"
)

func main() {
	node := flag.String("node", "/dev/ttyACM0@115200", "the controller's `address`: DEVICE@BAUD, tcp://host:port or unix://path")
	listen := flag.String("listen", "127.0.0.1:8080", "the `address` to serve HTTP on")
	flag.Parse()
	if err := run(*node, *listen); err != nil {
		log.Fatal(err)
	}
}

func run(node, listen string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	conn, err := serial.Dial(ctx, node, link.Options{Redial: true, OnState: logState, Mux: gateway.Mux()})
	if err != nil {
		return err
	}
	defer conn.Close()
	listener, err := net.Listen("tcp", listen)
	if err != nil {
		return err
	}
	fmt.Printf("Serving http://%s/motor\n", listener.Addr())

	go func() {
		for sample := range gateway.Telemetry(ctx, conn) {
			fmt.Println(gateway.Describe(sample))
		}
	}()
	return gateway.Serve(ctx, listener, conn)
}

func logState(state link.State, cause error) {
	switch state {
	case link.Up:
		log.Print("connected to the controller")
	case link.Down:
		log.Printf("waiting for the controller: %v", cause)
	}
}
