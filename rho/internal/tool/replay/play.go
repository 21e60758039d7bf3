package replay

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"net"
	"sync/atomic"
	"time"

	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

const (
	// A life ends once the program has been quiet for a moment, so that it can still fetch the description and have its answers.
	quiet        = 250 * time.Millisecond
	longestAfter = 5 * time.Second
	// callPatience is how long the node repeats a call of its own.
	callPatience = 5 * time.Second
)

// errLeft ends a play whose listener has gone.
var errLeft = errors.New("the program hung up")

// A play is one run through the capture, for one program.
type play struct {
	*Script
	speed  float64
	socket net.Conn
	// began is when the capture's start was played, in nanoseconds after epoch. It moves on by each wait between lives.
	epoch time.Time
	began atomic.Int64
	// answering counts the program's calls that are under way.
	answering atomic.Int32

	life *life
	line *line
	node *link.Conn
	// lastCalls has the node's latest tx_id in each slot, by which a repeat is known.
	lastCalls [8]uint16
}

// Play plays the capture once, at a multiple of its speed, and closes the socket.
func (s *Script) Play(ctx context.Context, socket net.Conn, speed float64) error {
	defer socket.Close()
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	p := &play{Script: s, speed: speed, socket: socket, epoch: time.Now()}
	p.begin(s.lives[0])
	defer func() { _ = p.node.Close() }()
	later, records := s.lives[1:], s.open()
	for number := int64(0); ; number++ {
		r, err := records.Next()
		if errors.Is(err, io.EOF) {
			return p.end(ctx)
		} else if err != nil {
			return err
		}
		if err := p.wait(ctx, p.real(r.Time.Sub(s.start))-p.elapsed()); err != nil {
			return err
		}
		if len(later) > 0 && later[0].first == number {
			if err := p.end(ctx); err != nil {
				return err
			}
			p.begin(later[0])
			later = later[1:]
		}
		if r.From == capture.Node && p.send(ctx, r) != nil {
			return cmp.Or(ctx.Err(), errLeft)
		}
	}
}

// real returns how long a time of the capture takes to play.
func (p *play) real(recorded time.Duration) time.Duration {
	const century = 100 * 365 * 24 * time.Hour
	return time.Duration(min(float64(recorded)/p.speed, float64(century)))
}

func (p *play) elapsed() time.Duration { return time.Since(p.epoch) - time.Duration(p.began.Load()) }

func (p *play) wait(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
	case <-p.node.Done():
	}
	return cmp.Or(ctx.Err(), errLeft)
}

// begin starts the node. To a program that was already there, a channel's has restarted.
func (p *play) begin(l *life) {
	options := link.Options{FrameFormat: l.format, Mux: p.mux(l)}
	if l.format == 2 {
		options.Node = &link.NodeOptions{Build: l.build}
	}
	p.life, p.line, p.lastCalls = l, newLine(p.socket), [8]uint16{}
	p.node = link.NewConn(p.line, options)
}

func (p *play) end(ctx context.Context) error {
	from := time.Now()
	for time.Since(from) < quiet || time.Since(from) < longestAfter && (p.answering.Load() > 0 || p.line.silence() < quiet) {
		if err := p.wait(ctx, quiet/10); err != nil {
			return err
		}
	}
	_ = p.node.Close() // A line's Close does not fail.
	<-p.node.Done()
	p.began.Add(int64(time.Since(from)))
	return nil
}

func (p *play) send(ctx context.Context, r capture.Record) error {
	frame := r.Frame
	switch {
	case r.Kind == capture.Damage:
		_, err := p.line.Write(append(append([]byte{0}, r.Data...), 0))
		return err
	case r.Kind != capture.Frame || frame.MsgID == 0:
	case frame.TxID == 0:
		return p.node.Send(ctx, frame.MsgID, frame.Payload)
	case p.life.isCall(frame):
		if slot := &p.lastCalls[frame.TxID>>13]; *slot != frame.TxID {
			*slot = frame.TxID
			go callEdge(ctx, p.node, p.life.rpcs[frame.MsgID], frame.Payload)
		}
	}
	return nil
}

// callEdge makes one of the node's calls. What comes after it is recorded, so the answer changes nothing.
func callEdge(ctx context.Context, node *link.Conn, rpc *schema.RPC, request []byte) {
	ctx, cancel := context.WithTimeout(ctx, callPatience)
	defer cancel()
	_, _ = node.Call(ctx, rpc.Request.ID, rpc.Response.ID, request)
}

// mux serves each rpc that the capture has an answer to.
func (p *play) mux(l *life) *link.Mux {
	mux := &link.Mux{}
	// A Mux takes a description only with something to serve, and this publishes nothing.
	mux.HandleEvent(&l.description, "", 0, func(context.Context) iter.Seq2[[]byte, error] { return func(func([]byte, error) bool) {} })
	for id, a := range l.answers {
		transfer := a.transfer
		if l.rpcs[id] != nil {
			transfer = l.rpcs[id].Transfer()
		}
		switch transfer {
		case schema.NoTransfer:
			mux.Handle(id, a.responseID, func(ctx context.Context, request []byte) ([]byte, error) {
				return p.answer(ctx, a, request, func(*exchange) error { return nil })
			})
		case schema.Upload:
			mux.HandleUpload(nil, "", id, a.responseID, func(ctx context.Context, request []byte, data io.Reader) ([]byte, error) {
				return p.answer(ctx, a, request, func(*exchange) error {
					_, err := io.Copy(io.Discard, data)
					return err
				})
			})
		case schema.Download:
			mux.HandleDownload(nil, "", id, a.responseID, func(ctx context.Context, request []byte, data io.Writer) ([]byte, error) {
				return p.answer(ctx, a, request, func(e *exchange) error { return p.download(ctx, e, data) })
			})
		}
	}
	return mux
}

// answer takes as long as the node did.
func (p *play) answer(ctx context.Context, a *answers, request []byte, transfer func(*exchange) error) ([]byte, error) {
	p.answering.Add(1)
	defer p.answering.Add(-1)
	e := a.nearest(request, time.Duration(min(float64(p.elapsed())*p.speed, float64(p.Length))))
	due := time.After(p.real(e.took))
	if err := transfer(e); err != nil {
		return nil, err
	}
	select {
	case <-due:
		return e.result()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
