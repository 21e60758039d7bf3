package link

import (
	"bufio"
	"context"
	"errors"
	"net"
	"time"

	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
	"github.com/rules-rho/rules_rho/rho/link/internal/relay"
)

// A guest is one client's stream.
type guest struct {
	*Share
	session *session
	stream  net.Conn
	client  *relay.Client
	wake    chan struct{}
}

// lastWords is how long a client has to read what a node sent before its stream ended.
const lastWords = time.Second

func (s *Share) serve(ctx context.Context, stream net.Conn) {
	defer stream.Close()
	session, err := s.conn.liveSession()
	if err != nil {
		return
	}
	ctx, leave := session.join(ctx)
	defer leave()
	context.AfterFunc(ctx, func() { _ = stream.SetWriteDeadline(time.Now().Add(lastWords)) })

	d, g := &s.conn.driver, &guest{Share: s, session: session, stream: stream, wake: make(chan struct{}, 1)}
	d.work(func(now channel.Time) { g.client = d.hub.Join(now, func() { signal(g.wake) }) })
	defer d.work(g.client.Leave)
	read := make(chan struct{})
	go func() {
		defer close(read)
		defer leave()
		g.read(ctx)
	}()
	// A client that has only stopped reading may have frames left that it sent.
	if g.write(ctx) != nil {
		_ = stream.SetReadDeadline(time.Now().Add(lastWords))
	} else {
		_ = stream.Close()
	}
	<-read
}

func (g *guest) write(ctx context.Context) error {
	d, alarm := &g.conn.driver, time.NewTimer(channel.Never)
	defer alarm.Stop()
	var buffer []byte
	for {
		isLast, sleep := ctx.Err() != nil, channel.Never
		buffer = buffer[:0]
		d.work(func(now channel.Time) { buffer, sleep = g.appendFrames(buffer, now) })
		if len(buffer) > 0 {
			if _, err := g.stream.Write(buffer); err != nil {
				return err
			}
			continue
		}
		if isLast {
			return nil
		}
		alarm.Reset(sleep)
		select {
		case <-ctx.Done():
		case <-g.wake:
		case <-alarm.C:
		}
	}
}

// appendFrames adds about a packet's worth, or else returns how long there will be none.
func (g *guest) appendFrames(buffer []byte, now channel.Time) (frames []byte, sleep time.Duration) {
	const packet = 1024
	for len(buffer) < packet {
		switch out, format, wake := g.client.Next(now); format {
		case 0:
			return buffer, wake - now
		case 1:
			buffer, _ = format1.append(buffer, Frame(out.Frame), 0)
		default:
			buffer, _ = format2.append(buffer, Frame(out.Frame), out.Seq)
		}
	}
	return buffer, 0
}

func (g *guest) read(ctx context.Context) {
	in := bufio.NewReader(g.stream)
	// A web page can post to a port on loopback, with frames in its body.
	if start, _ := in.Peek(len("POST /")); string(start) == "POST /" {
		return
	}
	d, frames := &g.conn.driver, NewReader(in)
	for {
		switch frame, err := frames.Next(); {
		case errors.As(err, new(*DropError)):
			d.work(g.client.ReceiveNoise)
		case err != nil:
			return
		case frames.Format() == 1:
			g.passPlain(ctx, frame)
		default:
			g.pass(ctx, frame, frames.Seq())
		}
	}
}

func (g *guest) passPlain(ctx context.Context, frame Frame) {
	var out channel.Frame
	var goes bool
	d := &g.conn.driver
	d.work(func(now channel.Time) {
		if d.speaksPlain() {
			out, goes = g.client.PassPlain(channel.Frame(frame))
		} else {
			g.client.ReceiveNoise(now)
		}
	})
	if goes {
		// It fails only when the client is about to be disconnected.
		_ = g.session.send(ctx, Frame(out))
	}
}

func (g *guest) pass(ctx context.Context, frame Frame, seq uint8) {
	var isAhead, isUnknown bool
	d := &g.conn.driver
	d.work(func(now channel.Time) {
		g.client.Receive(now, channel.Frame(frame), seq)
		isAhead, isUnknown = g.client.IsAhead(), d.host != nil && d.isPlain() && !d.host.HeardPlain()
	})
	// The client asks for a channel, so the link does.
	if isUnknown && g.greeting.CompareAndSwap(false, true) {
		g.spawn(func() {
			defer g.greeting.Store(false)
			ctx, cancel := context.WithTimeout(ctx, time.Second)
			defer cancel()
			_, _ = g.conn.Greet(ctx)
		})
	}
	for isAhead && ctx.Err() == nil {
		time.Sleep(time.Millisecond)
		d.work(func(channel.Time) { isAhead = g.client.IsAhead() })
	}
}
