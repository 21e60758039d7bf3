package link_test

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"time"

	"github.com/rules-rho/rules_rho/rho/link"
)

// A simulated node serves one rpc, and nothing serves another.
func Example() {
	nodeEnd, edgeEnd := net.Pipe()

	var mux link.Mux
	mux.Handle(10, 11, func(_ context.Context, request []byte) ([]byte, error) {
		return bytes.ToUpper(request), nil
	})
	link.NewConn(nodeEnd, link.Options{Mux: &mux})

	edge := link.NewConn(edgeEnd, link.Options{})
	defer func() { _ = edge.Close() }()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	response, err := edge.Call(ctx, 10, 11, []byte("hello"))
	fmt.Println(string(response), err)
	_, err = edge.Call(ctx, 20, 21, nil)
	fmt.Println(err)
	// Output:
	// HELLO <nil>
	// the call failed with NOT_FOUND
}
