package simulation

import (
	"bytes"
	"errors"
	"slices"
	"time"

	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

// An edge drives a host as rho/link does, but on the world's clock.
type edge struct {
	world *world
	out   *line
	// onFrame is told each good frame, after the host.
	onFrame func(f link.Frame, seq uint8, arrival channel.Arrival)

	// host is nil while the program is down.
	host    *channel.Host
	partial []byte
	// errands has those that have not ended, oldest first.
	errands []*errand
	// images has the build that each firmware announced.
	images map[*channel.Firmware]uint32
	alarm  alarm
}

// An errand is a call or a transfer of the edge's program.
type errand struct {
	requestID, responseID uint16
	// request returns the payload for the given image.
	request  func(image uint32) []byte
	transfer func() *channel.Transfer
	done     func(answer channel.Frame, err error)

	call      *channel.Call
	began     time.Duration
	wentPlain bool
}

var (
	errGaveUp   = errors.New("the caller gave up")
	errHostDied = errors.New("the host died")
)

func (e *edge) start(fixedFormat bool) {
	e.host, e.partial = channel.NewHost(e.world.Uint32(), fixedFormat), nil
	e.images = map[*channel.Firmware]uint32{}
	e.host.NewStream(e.world.now)
	e.wake()
}

func (e *edge) die() {
	e.host = nil
	for len(e.errands) > 0 {
		e.end(e.errands[0], channel.Frame{}, errHostDied)
	}
}

func (e *edge) wake() { e.alarm.set(e.world.now) }

func (e *edge) begin(r *errand) {
	r.began = e.world.now
	e.errands = append(e.errands, r)
	e.wake()
}

func (e *edge) end(r *errand, answer channel.Frame, err error) {
	e.errands = slices.DeleteFunc(e.errands, func(other *errand) bool { return other == r })
	r.done(answer, err)
}

func (e *edge) giveUp(r *errand) {
	if !slices.Contains(e.errands, r) {
		return
	}
	if r.call != nil {
		e.host.Abandon(e.world.now, r.call)
	}
	e.host.GaveUp(e.world.now, r.began)
	e.end(r, channel.Frame{}, errGaveUp)
	e.wake()
}

func (e *edge) receive(received []byte) {
	if e.host == nil {
		return
	}
	for {
		piece, rest, whole := bytes.Cut(received, []byte{0})
		e.partial, received = append(e.partial, piece...), rest
		if !whole {
			break
		}
		if frame, seq, err := link.Unframe2(nil, e.partial); err == nil {
			arrival := e.host.Receive(e.world.now, channel.Frame(frame), seq)
			if node, firmware := e.host.Node(); firmware != nil {
				e.images[firmware] = uint32(node.Build[0] - '0')
			}
			e.onFrame(frame, seq, arrival)
		}
		e.partial = e.partial[:0]
	}
	e.wake()
}

// route sends an errand in format 1, which a channel's node cannot use, or gives it to a host that is ready.
func (e *edge) route(r *errand) {
	switch state := e.host.State(); {
	case state == channel.Ready:
		_, firmware := e.host.Node()
		r.call = &channel.Call{MsgID: r.requestID, ResponseID: r.responseID, Payload: r.request(e.images[firmware]), For: firmware}
		if r.transfer != nil {
			r.call.Transfer = r.transfer()
		}
		r.call.Done = func(answer channel.Frame, err error) {
			if r.call = nil; errors.Is(err, channel.ErrReroute) {
				e.wake()
				return
			}
			e.end(r, answer, err)
		}
		e.host.Submit(e.world.now, r.call)
	case state != channel.Greeting && !r.wentPlain:
		r.wentPlain = true
		frame, _ := link.AppendFrame(nil, link.Frame{MsgID: r.requestID, TxID: 1, Payload: r.request(0)})
		e.out.send(frame)
	}
}

func (e *edge) run() {
	if e.host == nil {
		return
	}
	for _, r := range e.errands {
		if r.call == nil {
			e.route(r)
		}
	}
	for {
		out, wake, ok := e.host.Next(e.world.now)
		if !ok {
			if wake != channel.Never {
				e.alarm.set(wake)
			}
			return
		}
		frame, _ := link.AppendFrame2(nil, link.Frame(out.Frame), out.Seq)
		e.out.send(frame)
	}
}
