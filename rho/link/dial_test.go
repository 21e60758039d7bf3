package link_test

import (
	"errors"
	"net"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/rho/link"
)

func listen(t *testing.T, network, address string) net.Listener {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), network, address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func accept(t *testing.T, listener net.Listener) peer {
	t.Helper()
	stream, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = stream.Close() })
	return peer{t, stream, link.NewReader(stream)}
}

func TestDialTCP(t *testing.T) {
	listener := listen(t, "tcp", "127.0.0.1:0")
	conn, err := link.Dial(t.Context(), "tcp://"+listener.Addr().String(), link.Options{})
	if err != nil {
		t.Fatal(err)
	}
	call, node := startCall(t.Context(), conn), accept(t, listener)
	node.write(responseID, node.read().TxID, "right")
	_ = node.Close()
	if got := <-call; got != (result{response: "right"}) {
		t.Errorf("got %v", got)
	}
	<-conn.Done()
}

func TestABadAddressIsNotRedialled(t *testing.T) {
	for _, address := range []string{"", "localhost:1", "tcp://localhost", "tcp://localhost:", "tcp://localhost:70000", "unix://", "udp://localhost:1"} {
		if _, err := link.Dial(t.Context(), address, link.Options{Redial: true}); err == nil || !strings.Contains(err.Error(), "tcp://host:port") {
			t.Errorf("%q: %v", address, err)
		}
	}
}

func TestRedial(t *testing.T) {
	// A relative path stays within the length limit of a socket's name.
	t.Chdir(t.TempDir())
	const address = "unix://node.sock"
	if _, err := link.Dial(t.Context(), address, link.Options{}); err == nil {
		t.Fatal("dialled a missing socket")
	}
	states := make(chan link.State, 8)
	conn, err := link.Dial(t.Context(), address, link.Options{Redial: true, OnState: func(s link.State, _ error) { states <- s }})
	if err != nil {
		t.Fatal(err)
	}
	expect := func(want link.State) {
		t.Helper()
		if got := <-states; got != want || conn.State() != want {
			t.Fatalf("reported %v and is %v, want %v", got, conn.State(), want)
		}
	}
	subscription := conn.Subscribe(5, 1)
	for range 2 {
		expect(link.Down)
		if err := (<-startCall(t.Context(), conn)).err; !errors.Is(err, link.ErrDown) {
			t.Errorf("a call while down: %v", err)
		}
		listener := listen(t, "unix", "node.sock")
		node := accept(t, listener)
		_ = listener.Close()
		expect(link.Up)

		node.write(5, 0, "")
		<-subscription.Frames()
		call := startCall(t.Context(), conn)
		node.read()
		_ = node.Close()
		if err := (<-call).err; !errors.Is(err, link.ErrDown) {
			t.Errorf("a call under way: %v", err)
		}
	}
	expect(link.Down)
	_ = conn.Close()
	expect(link.Closed)
	if sent := conn.Stats().Sent; sent != 2 {
		t.Errorf("sent %d frames for two calls", sent)
	}
}
