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

// A Call is one call of an rpc.
type Call struct {
	Peer Peer
	// Schema is nil if the node is to give it.
	Schema *schema.Schema
	// Request picks the rpc, and makes its request. With a Schema, that is before the link is opened.
	Request  func(*schema.Schema) (*schema.RPC, *dynamic.Message, error)
	Transfer Transfer
	// Timeout covers the opening and the answer, but not the time to settle. Asking a node for its
	// schema has as long again, and a transfer goes on for as long as the node replies.
	Timeout time.Duration
}

// Run writes the response as a line of JSON.
func (c Call) Run(ctx context.Context, out io.Writer) error {
	s, conn := c.Schema, (*link.Conn)(nil)
	if s == nil {
		var err error
		if conn, s, err = c.Peer.Connect(ctx, nil, link.Options{}, c.Timeout); err != nil {
			return err
		}
		defer conn.Close()
	}
	rpc, request, err := c.Request(s)
	if err != nil {
		return err
	}
	var response *dynamic.Message
	err = c.Transfer.withFile(func(file transferFile) (err error) {
		deadline := time.Now().Add(c.Timeout)
		if conn == nil {
			deadline = deadline.Add(c.Peer.Dialer.Settle)
			if conn, err = c.Peer.dialWithin(ctx, link.Options{}, c.Timeout); err != nil {
				return err
			}
			defer conn.Close()
		}
		if rpc.Transfer() != schema.NoTransfer {
			response, err = c.transfer(ctx, conn, rpc, request, file)
			return err
		}
		ctx, cancel := context.WithDeadline(ctx, deadline)
		defer cancel()
		response, err = dynamic.Call(ctx, conn, rpc, request)
		return c.explain(err, conn, rpc)
	})
	if err != nil {
		return err
	}
	_, err = out.Write(append(appendMessage(nil, response, true), '\n'))
	return err
}

func (c Call) explain(err error, conn *link.Conn, rpc *schema.RPC) error {
	switch stats, peer := conn.Stats(), conn.Peer(); {
	case err == nil:
		return nil
	case errors.Is(err, context.DeadlineExceeded) && 0 < peer.DescriptionFetched && peer.DescriptionFetched < peer.DescriptionSize:
		return fmt.Errorf("%s: only %d of the %d bytes of the node's description came within the timeout of %v; give a longer --timeout",
			rpc, peer.DescriptionFetched, peer.DescriptionSize, c.Timeout)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%s: no answer within the timeout of %v (other frames meanwhile: %d good, %d dropped)%s",
			rpc, c.Timeout, stats.Received, stats.Dropped, c.Peer.silenceHint())
	case errors.Is(err, context.Canceled):
		return fmt.Errorf("%s: interrupted; the node may still carry it out", rpc)
	case errors.Is(err, link.ErrLayout):
		return c.Peer.explainLayout(err)
	}
	return fmt.Errorf("%s: %w", rpc, err)
}

// explainLayout adds the ways out to an error that names its message.
func (p Peer) explainLayout(err error) error {
	if p.Adapt {
		return fmt.Errorf(`%w; "probe --schema S --adapt" says what would make it pass`, err)
	}
	return fmt.Errorf(`%w; try --adapt, or leave out --schema to use the node's own`, err)
}
