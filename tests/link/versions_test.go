package link_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/tests/link/nodev1"
	"github.com/rules-rho/rules_rho/tests/link/nodev2"
)

// A remoteNode is a node behind a Unix socket, which exists only while it is on.
type remoteNode struct {
	t               *testing.T
	program, socket string
	conn            *link.Conn
}

func newRemoteNode(t *testing.T, program, socket string) *remoteNode {
	conn, err := link.Dial(t.Context(), "unix://"+socket, link.Options{Redial: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return &remoteNode{t: t, program: program, socket: socket, conn: conn}
}

func (n *remoteNode) switchOn() {
	listener := listen(n.t, "unix", n.socket)
	defer listener.Close()
	stream, err := listener.Accept()
	if err != nil {
		n.t.Fatal(err)
	}
	defer stream.Close()
	file, err := stream.(*net.UnixConn).File()
	if err != nil {
		n.t.Fatal(err)
	}
	defer file.Close()
	startNode(n.t, n.program, file, file)
	awaitState(n.t, n.conn, link.Up)
}

func TestOneGatewayServesTwoVersions(t *testing.T) {
	programV1, programV2 := buildNode(t, "V1"), buildNode(t, "V2")
	// Relative paths stay within the length limit of a socket's name.
	t.Chdir(t.TempDir())
	old, young := newRemoteNode(t, programV1, "old.sock"), newRemoteNode(t, programV2, "young.sock")
	mux := http.NewServeMux()
	nodev1.RegisterRPCService(mux, "/old", nodev1.NewRPCLinkClient(old.conn))
	nodev2.RegisterRPCService(mux, "/young", nodev2.NewRPCLinkClient(young.conn))
	nodev2.RegisterRPCService(mux, "/mistaken", nodev2.NewRPCLinkClient(old.conn))
	server := httptest.NewServer(mux)
	defer server.Close()

	young.switchOn()
	expect := func(fromOld string) {
		t.Helper()
		expectPost(t, server.URL+"/old/Scale", `{"value": 21}`, nil, fromOld)
		expectPost(t, server.URL+"/young/Scale", `{"value": 4000000000, "factor": 3}`, nil, `200 {"value":12000000000}`)
	}
	for range 2 {
		expect("502 ")
		old.switchOn()
		expect(`200 {"value":42}`)
		expectPost(t, server.URL+"/mistaken/Scale", `{"value": 1, "factor": 3}`, nil, "500 ", "PROTOCOL")
		expectPost(t, server.URL+"/old/Crash", "", nil, "502 ")
	}
}
