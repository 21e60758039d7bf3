package fleet_test

import (
	"context"
	"net"
	"testing"

	"github.com/rules-rho/rules_rho/rho/link"
)

// It is not parallel, as allocations are counted over the whole process.
func TestATranslatedCallAllocatesNoMore(t *testing.T) {
	// Each is `rpc R @id(1) { request { x: T } response { x: T } }`, with T a u8 or a u64.
	layoutOf := func(code string) *string {
		text := "\x01\x1B\x00\x00\x01" + "\x04\x0A\x01\x00\x00\x01\x01x" + code + "\x04\x0A\x02\x00\x00\x01\x01x" + code + "\x06\x01R\x00\x01\x00"
		return &text
	}
	narrow, wide := layoutOf("\x02"), layoutOf("\x0E")
	allocations := func(nodeLayout *string, size int) float64 {
		ours, theirs := net.Pipe()
		mux := &link.Mux{}
		mux.HandleCall(nodeLayout, "R", 1, 2, func(_ context.Context, request []byte) ([]byte, error) { return request[:size:size], nil })
		node, conn := link.NewConn(theirs, link.Options{Mux: mux, Node: &link.NodeOptions{}}), link.NewConn(ours, link.Options{FrameFormat: 2, Adapt: true})
		defer node.Close()
		defer conn.Close()
		ctx, request := link.WithLayout(patiently(t), wide, "R", 1), []byte{1, 7, 0, 0, 0, 0, 0, 0, 0}
		// The least of several leaves out the rounds in which a call was repeated.
		least := 1e9
		for range 20 {
			least = min(least, testing.AllocsPerRun(10, func() {
				if response, err := conn.Call(ctx, 1, 2, request); err != nil || string(response) != string(request) {
					t.Fatalf("got %x, %v", response, err)
				}
			}))
		}
		return least
	}
	if equal, translated := allocations(wide, 9), allocations(narrow, 2); translated > equal {
		t.Errorf("a call allocates %v times, and %v if it is translated", equal, translated)
	}
}
