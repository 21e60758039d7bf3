package traffic

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// Call calls an rpc once, and writes its response as a line of JSON. It checks
// the request before it opens the link, and the timeout covers the opening too,
// but not the time to settle.
func Call(ctx context.Context, out io.Writer, peer Peer, rpc *schema.RPC, requestJSON []byte, zeroMissing bool, timeout time.Duration) error {
	request, err := messageReader(rpc.Request, zeroMissing)(requestJSON)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithDeadline(ctx, time.Now().Add(peer.Dialer.Settle).Add(timeout))
	defer cancel()
	conn, err := peer.Dial(ctx, link.Options{})
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%s: no connection within the timeout of %v", peer.Address, timeout)
	} else if err != nil {
		return err
	}
	defer conn.Close()

	response, err := dynamic.Call(ctx, conn, rpc, request)
	switch stats := conn.Stats(); {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%s: no answer within the timeout of %v (other frames meanwhile: %d good, %d dropped)%s",
			rpc, timeout, stats.Received, stats.Dropped, peer.silenceHint())
	case errors.Is(err, context.Canceled):
		return fmt.Errorf("%s: interrupted; the node may still carry it out", rpc)
	case err != nil:
		return fmt.Errorf("%s: %w", rpc, err)
	}
	_, err = out.Write(append(appendMessage(nil, response, true), '\n'))
	return err
}
