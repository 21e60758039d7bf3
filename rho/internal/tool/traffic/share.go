package traffic

import (
	"context"
	"fmt"
	"io"

	"github.com/rules-rho/rules_rho/rho/link"
)

// Share holds a link for other programs.
type Share struct {
	Peer   Peer
	Listen string
	// Tell is given what happens to the link.
	Tell func(news string)
}

// Run prints the address that they dial, and returns when ctx ends.
func (s Share) Run(ctx context.Context, out io.Writer) error {
	connected := make(chan struct{}, 1)
	conn, err := s.Peer.Dial(ctx, link.Options{Redial: true, OnState: func(state link.State, cause error) {
		switch state {
		case link.Up:
			s.Tell("connected")
			wake(connected)
		case link.Down:
			s.Tell(cause.Error() + "; trying again")
		}
	}})
	if err != nil {
		return err
	}
	defer conn.Close()
	share, err := conn.Share(ctx, s.Listen)
	if err != nil {
		return err
	}
	defer share.Close()
	if _, err := fmt.Fprintln(out, share.Address()); err != nil {
		return err
	}
	for {
		select {
		case <-connected:
			askForChannel(ctx, conn)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
