package link

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

// Upload is [Conn.Call] for an rpc that takes up to 4 GiB of data after its
// request. It needs a channel, and fails with [ErrNoChannel] on a plain link.
// It needs no deadline: it ends with [ErrSilent] if the node does not reply
// for 10 s. Transfers on one link take turns, and calls go on beside them.
//
// A failure does not wait for a Read of data that is under way.
func (c *Conn) Upload(ctx context.Context, requestID, responseID uint16, request []byte, data io.Reader) ([]byte, error) {
	pump := func(ctx context.Context, t *channel.Transfer, moved, ended <-chan struct{}) error {
		failed := make(chan error, 1)
		go func() { failed <- c.driver.supply(ctx, t, data, moved, ended) }()
		select {
		case err := <-failed:
			return err
		case <-ended:
		case <-ctx.Done():
		}
		return nil
	}
	return c.transfer(ctx, errand{shape.Upload, requestID, responseID, request, pump})
}

// Download is like [Conn.Upload] for an rpc that gives data before its
// response. What has been written is whole only if there is no error.
func (c *Conn) Download(ctx context.Context, requestID, responseID uint16, request []byte, data io.Writer) ([]byte, error) {
	pump := func(ctx context.Context, t *channel.Transfer, moved, ended <-chan struct{}) error {
		return c.driver.drain(ctx, t, data, moved, ended)
	}
	return c.transfer(ctx, errand{shape.Download, requestID, responseID, request, pump})
}

// transfer gives up on a peer that is silent, as the channel itself does only once it has sent the request.
func (c *Conn) transfer(ctx context.Context, e errand) ([]byte, error) {
	d := &c.driver
	if d.host == nil {
		return nil, fmt.Errorf("a transfer: %w", ErrNoChannel)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		for wait := channel.Silence; wait > 0; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
			}
			d.work(func(now channel.Time) { wait = d.host.HeardAt() + channel.Silence - now })
		}
		cancel(ErrSilent)
	}()
	response, err := c.run(ctx, e)
	if err != nil && errors.Is(context.Cause(ctx), ErrSilent) {
		err = ErrSilent
		if c.Peer().FrameFormat == 0 {
			err = fmt.Errorf("%w; a transfer needs a node with a channel", err)
		}
	}
	return response, err
}

// findChannel learns the peer's format from a call that no handler can decode.
// A plain link refuses it, and a channel's node announces itself.
func (c *Conn) findChannel(ctx context.Context, s *session, requestID uint16) error {
	const patience = 250 * time.Millisecond
	for c.Peer().FrameFormat != 1 {
		attempt, cancel := context.WithTimeout(ctx, patience)
		_, err := c.callPlain(attempt, s, errand{msgID: requestID, responseID: FailureID})
		cancel()
		if errors.Is(err, errToChannel) || s.ctx.Err() != nil {
			return errToChannel
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return fmt.Errorf("a transfer: %w", ErrNoChannel)
}

// nextMove reports false once the transfer is over.
func nextMove(ctx context.Context, moved, ended <-chan struct{}) bool {
	select {
	case <-moved:
		return true
	case <-ended:
	case <-ctx.Done():
	}
	return false
}

// supply reads nothing until the node has agreed to the upload, so that one which is refused, or rerouted, leaves data as it was.
func (d *driver) supply(ctx context.Context, t *channel.Transfer, data io.Reader, moved, ended <-chan struct{}) error {
	chunk := make([]byte, channel.TransferBuffer/2)
	for nextMove(ctx, moved, ended) {
		var room bool
		d.work(func(channel.Time) { room = len(t.Buffered()) <= len(chunk) })
		for room && ctx.Err() == nil {
			n, err := data.Read(chunk)
			if err != nil && err != io.EOF { // A wrapped EOF is no clean end.
				return fmt.Errorf("reading the upload: %w", err)
			}
			var fits bool
			d.work(func(channel.Time) { fits, room = t.Supply(chunk[:n], err != nil), len(t.Buffered()) <= len(chunk) })
			if !fits {
				return fmt.Errorf("the upload is longer than 4 GiB: %w", ErrTooLarge)
			}
			if err != nil {
				return nil
			}
		}
	}
	return nil
}

func (d *driver) drain(ctx context.Context, t *channel.Transfer, data io.Writer, moved, ended <-chan struct{}) error {
	for nextMove(ctx, moved, ended) {
		var chunk []byte
		d.work(func(channel.Time) { chunk = t.Buffered() })
		if len(chunk) == 0 {
			continue
		}
		if _, err := data.Write(chunk); err != nil {
			return fmt.Errorf("writing the download: %w", err)
		}
		d.work(func(channel.Time) { t.Consume(len(chunk)) })
	}
	return nil
}
