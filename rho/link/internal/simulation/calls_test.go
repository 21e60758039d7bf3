package simulation

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

// The ids in testdata/trial.rho.
const (
	idWork  = 0x1001
	idStore = 0x1003
	idFetch = 0x1005
	idAsk   = 0x1007
	idPulse = 0x1009

	codeFail = -1
)

// message returns the wire bytes of any message of that schema.
func message(fields ...uint32) []byte {
	const version = 1
	return append([]byte{version}, words(fields...)...)
}

func firstField(message []byte) uint32 { return le.Uint32(message[1:]) }

// A callWitness makes the edge's calls, and judges how they end.
type callWitness struct {
	*rig
	hasRun map[uint32]bool
}

type work struct {
	// takes is how long the handler takes, and patience how long the caller waits, or 0 for ever.
	takes, patience time.Duration
	fails           bool
	then            func(err error)
}

func (c *callWitness) ran(id, image uint32) {
	c.require(!c.hasRun[id], ranTwice, "call %d", id)
	c.require(int(image) == c.node.image, wrongFirmware, "call %d was laid out for image %d", id, image)
	c.hasRun[id] = true
}

func (c *callWitness) begin(job work) {
	id, mustSucceed := c.newID(), c.calm
	c.tally.Calls++
	r := &errand{requestID: idWork, responseID: idWork + 1}
	r.request = func(image uint32) []byte {
		return message(id, image, uint32(job.takes.Milliseconds()), bit(job.fails))
	}
	r.done = func(answer channel.Frame, err error) {
		switch {
		case err == nil:
			want := channel.Frame{MsgID: idWork + 1, Payload: message(id)}
			if job.fails {
				want = channel.Frame{MsgID: channel.FailureID, Payload: channel.Failure(codeFail, message(id))}
			}
			c.require(answer.MsgID == want.MsgID && bytes.Equal(answer.Payload, want.Payload) && c.hasRun[id], wrongAnswer, "call %d got %x", id, answer)
			c.tally.Succeeded++
		case errors.Is(err, channel.ErrRestarted):
			c.tally.Restarted++
		case errors.Is(err, errGaveUp):
			c.tally.GivenUp++
		}
		c.require(err == nil || !mustSucceed, failedInCalm, "call %d: %v", id, err)
		if job.then != nil {
			c.after(0, func() { job.then(err) })
		}
	}
	c.edge.begin(r)
	if job.patience > 0 {
		c.after(job.patience, func() { c.edge.giveUp(r) })
	}
}

// An askWitness has the node call the edge, serves those calls, and judges how they end.
type askWitness struct {
	*rig
	open   map[uint32]*ask
	served map[uint32]bool
}

type ask struct {
	mustSucceed bool
	then        func()
}

func (a *askWitness) begin(timeout time.Duration, then func()) {
	if !a.node.powered || a.node.next.ask != 0 {
		a.after(10*time.Millisecond, then)
		return
	}
	id := a.newID()
	a.open[id] = &ask{a.calm, then}
	a.node.act(func(s *step) { s.ask, s.askTimeoutMS = id, uint32(timeout.Milliseconds()) })
}

func (a *askWitness) close(id uint32) {
	a.after(0, a.open[id].then)
	delete(a.open, id)
}

func (a *askWitness) made(id uint32, result int32) {
	a.require(result == 0, failedInCalm, "the node could not make call %d: %d", id, result)
	a.tally.Asks++
}

func (a *askWitness) serve(request *channel.Request, id uint32) {
	a.require(!a.served[id], ranTwice, "the node's call %d", id)
	a.served[id] = true
	host := a.edge.host
	a.after(pick(a.world, 0, 0, a.between(0, 300*time.Millisecond)), func() {
		host.Answer(request, idAsk+1, message(id))
		a.edge.wake()
	})
}

func (a *askWitness) ended(id uint32, code int32, answer uint32) {
	a.require(a.open[id] != nil, ranTwice, "the callback of the node's call %d", id)
	a.require(code != 0 || answer == id && a.served[id], wrongAnswer, "the node's call %d got %d", id, answer)
	a.require(code == 0 || !a.open[id].mustSucceed, failedInCalm, "the node's call %d: %v", id, link.Code(code))
	if code == 0 {
		a.tally.AsksAnswered++
	}
	a.close(id)
}

func (a *askWitness) nodeDied() {
	for _, id := range slices.Sorted(maps.Keys(a.open)) {
		a.close(id)
	}
}
