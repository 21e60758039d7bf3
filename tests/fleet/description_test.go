package fleet_test

import (
	"bytes"
	"compress/flate"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/tests/services/labv1"
)

// gigabyte returns a part that unpacks to nearly that, and is within what a node may send.
func gigabyte() string {
	var block bytes.Buffer
	packer, _ := flate.NewWriter(&block, flate.BestCompression)
	_, _ = packer.Write(make([]byte, 1<<20))
	_ = packer.Flush()
	body := strings.Repeat(block.String(), (1<<20-8)/block.Len())
	return string(binary.AppendUvarint([]byte{2}, uint64(len(body)))) + body
}

func TestABadDescriptionStopsWhatIsChecked(t *testing.T) {
	t.Parallel()
	for want, description := range map[string]string{
		"may not unpack to more than 8 MiB": gigabyte(),
		"9 is no kind of record":            "\x01\x04\x00\x00\x01\x09",
		"ends within its part":              "\x01\x7Fshort",
		"the limit is 1048576":              strings.Repeat("\x00", 1<<20+1),
	} {
		ours, theirs := net.Pipe()
		mux, ran := &link.Mux{}, make(chan struct{}, 2)
		mux.HandleCall(&description, "", labv1.StopRequestEventID, labv1.StopResponseEventID, func(context.Context, []byte) ([]byte, error) {
			ran <- struct{}{}
			return []byte{1}, nil
		})
		node, conn := link.NewConn(theirs, link.Options{Mux: mux, Node: &link.NodeOptions{}}), link.NewConn(ours, link.Options{FrameFormat: 2, Adapt: true})
		ctx, motor := patiently(t), labv1.NewMotorLinkClient(conn)

		_, callErr := motor.Stop(ctx, labv1.StopRequest{})
		errs := []error{callErr, labv1.PublishTick(ctx, conn, labv1.Tick{})}
		for _, err := range motor.Telemetry(ctx) {
			errs = append(errs, err)
		}
		for _, err := range errs {
			// One that is too long is never fetched, and is a fault of the protocol.
			if !strings.Contains(fmt.Sprint(err), want) || errors.Is(err, link.ErrLayout) != (len(description) <= 1<<20) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
		// A call that knows no layout still goes.
		if _, err := conn.Call(ctx, labv1.StopRequestEventID, labv1.StopResponseEventID, []byte{1}); err != nil || len(ran) != 1 || len(errs) != 3 {
			t.Errorf("%s: the handler ran %d times, with the errors %v and then %v", want, len(ran), errs, err)
		}
		_ = errors.Join(conn.Close(), node.Close())
	}
}
