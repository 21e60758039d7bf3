package link

import (
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
	"github.com/rules-rho/rules_rho/rho/link/internal/relay"
	"github.com/rules-rho/rules_rho/rho/link/internal/socket"
)

// Listen listens at unix://path or tcp://host:port. A socket is for its owner
// alone, and takes the place of one that nothing listens on. With no host, TCP is on loopback.
func Listen(ctx context.Context, address string) (net.Listener, error) {
	return socket.Listen(ctx, address)
}

// A Share lets other programs use a [Conn]'s node.
type Share struct {
	conn     *Conn
	listener net.Listener
	stop     context.CancelFunc
	running  sync.WaitGroup
	greeting atomic.Bool
}

// Share lets any number of programs dial an address of [Listen], and use it as
// if each had the node alone. Each gets every event and its own answers, with
// the promises of a channel if the node has one, and sees the others' calls
// without their tx_ids. One that stalls or dies harms no other. Clients are
// disconnected while the link is down.
//
// It lasts until ctx or the link ends, or it is closed.
func (c *Conn) Share(ctx context.Context, address string) (*Share, error) {
	if c.driver.node != nil {
		return nil, errors.New("a link that plays a node cannot be shared")
	}
	listener, err := Listen(ctx, address)
	if err != nil {
		return nil, err
	}
	c.driver.work(func(channel.Time) {
		if c.driver.hub == nil {
			c.driver.hub = relay.New(c.driver.host, &c.calls)
		}
	})
	s := &Share{conn: c, listener: listener}
	ctx, s.stop = context.WithCancel(ctx)
	s.spawn(func() {
		select {
		case <-ctx.Done():
		case <-c.ctx.Done():
		}
		_ = listener.Close()
	})
	s.spawn(func() { s.accept(ctx) })
	return s, nil
}

// Address returns where clients dial, with the port if that was 0.
func (s *Share) Address() string {
	return s.listener.Addr().Network() + "://" + s.listener.Addr().String()
}

// Close disconnects the clients, ends their calls and removes the socket. The link goes on.
func (s *Share) Close() {
	s.stop()
	s.running.Wait()
}

func (s *Share) spawn(f func()) {
	s.running.Add(1)
	go func() {
		defer s.running.Done()
		f()
	}()
}

func (s *Share) accept(ctx context.Context) {
	for {
		stream, err := s.listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			// The process may be out of descriptors until a client leaves.
			time.Sleep(minBackoff)
		default:
			s.spawn(func() { s.serve(ctx, stream) })
		}
	}
}
