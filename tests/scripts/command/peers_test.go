package command_test

import (
	"context"
	"net"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rules-rho/rules_rho/rho/link"
)

// listen serves each connection on loopback, and then hangs up.
func listen(cleanup func(func()), serve func(net.Conn)) (address string, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				serve(conn)
			}()
		}
	}()
	return "tcp://" + listener.Addr().String(), nil
}

func startPeer(ts *testscript.TestScript, serve func(net.Conn)) {
	address, err := listen(ts.Defer, serve)
	ts.Check(err)
	ts.Setenv("PEER", address)
}

// sender starts a peer, at $PEER, that sends a file.
func sender(ts *testscript.TestScript, _ bool, args []string) {
	data := []byte(ts.ReadFile(args[0]))
	startPeer(ts, func(conn net.Conn) { _, _ = conn.Write(data) })
}

// node starts a peer, at $PEER, that serves bench.rho in bytes worked out from it.
func node(ts *testscript.TestScript, _ bool, _ []string) {
	mux := &link.Mux{}
	mux.Handle(1, 2, func(_ context.Context, move []byte) ([]byte, error) {
		if move[1] == 0 {
			return nil, &link.CallError{Code: link.CodeBusy, Detail: []byte{1, 9, 0}}
		}
		return []byte{1, move[1], 1}, nil
	})
	mux.Handle(3, 4, func(context.Context, []byte) ([]byte, error) { return []byte{1, 1}, nil })
	mux.Handle(5, 6, func(ctx context.Context, _ []byte) ([]byte, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	})
	startPeer(ts, func(conn net.Conn) { <-link.NewConn(conn, link.Options{Mux: mux}).Done() })
}
