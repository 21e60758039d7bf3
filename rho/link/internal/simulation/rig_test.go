package simulation

import (
	"math/rand/v2"
	"time"

	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

// A rig is a node and an edge on a line, and the witnesses of what they do.
type rig struct {
	*world
	node           *node
	edge           *edge
	toNode, toEdge *line

	lastID uint32
	// calm is set while every call that begins must succeed.
	calm  bool
	tally tally
	// mayOverrun is set once the host cannot know what lies in the node's queue.
	mayOverrun bool

	calls     callWitness
	asks      askWitness
	pulses    pulseWitness
	transfers transferWitness
}

// A tally shows that a run met the cases that it is for.
type tally struct {
	Calls, Succeeded, Restarted, GivenUp, Late int
	Asks, AsksAnswered                         int
	Pulses, PulsesDiscarded, PulsesBeyondCheck int
	Transfers, Transferred                     int
	NodeRestarts, HostRestarts, Mishaps        int
}

func newRig(seed uint64, boards []*board, baud int, latency time.Duration) *rig {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 0))}
	const bitsInByte = 10
	perByte := bitsInByte * time.Second / time.Duration(baud)
	r := &rig{world: w}
	r.toNode = &line{world: w, perByte: perByte, latency: latency}
	r.toEdge = &line{world: w, perByte: perByte, latency: latency}
	r.node = &node{world: w, boards: boards, out: r.toEdge, onNote: r.onNote}
	r.edge = &edge{world: w, out: r.toNode, onFrame: r.onFrame}
	r.node.alarm, r.edge.alarm = alarm{world: w, ring: r.node.run}, alarm{world: w, ring: r.edge.run}
	r.toNode.deliver, r.toEdge.deliver = r.node.receive, r.edge.receive
	r.calls = callWitness{r, map[uint32]bool{}}
	r.asks = askWitness{r, map[uint32]*ask{}, map[uint32]bool{}}
	r.pulses = pulseWitness{rig: r}
	r.transfers = transferWitness{rig: r, byID: map[uint32]*transfer{}}
	return r
}

// newGoodRig returns a rig whose host has greeted the given image.
func newGoodRig(seed uint64, boards []*board, image, baud int, latency time.Duration) *rig {
	r := newRig(seed, boards, baud, latency)
	r.node.boot(image)
	r.edge.start(true)
	r.require(r.runUntil(time.Minute, func() bool { return r.edge.host.State() == channel.Ready }), hung, "the node was never greeted")
	r.calm = true
	return r
}

func (r *rig) newID() uint32 {
	r.lastID++
	return r.lastID
}

func (r *rig) setWeather(toNode, toEdge weather) { r.toNode.weather, r.toEdge.weather = toNode, toEdge }

func (r *rig) onNote(said note) {
	switch said.kind {
	case noteRan:
		r.calls.ran(said.id, said.a)
	case noteAsked:
		r.asks.made(said.id, int32(said.a))
	case noteAnswered:
		r.asks.ended(said.id, int32(said.a), said.b)
	case noteBegan, noteFinished, noteAborted:
		r.transfers.noted(said)
	case noteOverran:
		r.require(r.mayOverrun, overran, "%d bytes found no room", said.id)
	}
}

func (r *rig) onFrame(f link.Frame, seq uint8, arrival channel.Arrival) {
	const kindLate = 0x85
	switch {
	case arrival.Kind == channel.NewRequest:
		r.asks.serve(arrival.Request, firstField(f.Payload))
	case f.MsgID == channel.OwnID && f.Payload[0] == kindLate:
		r.tally.Late++
	}
	r.pulses.heard(f, seq, arrival)
}

// restartNode boots the given image after a while.
func (r *rig) restartNode(image int, down time.Duration) {
	r.tally.NodeRestarts++
	r.node.powerOff()
	r.asks.nodeDied()
	r.transfers.nodeDied()
	r.after(down, func() { r.node.boot(image) })
}

func (r *rig) restartHost(fixedFormat bool, down time.Duration) {
	r.tally.HostRestarts++
	r.edge.die()
	r.pulses.hostDied()
	// What a program has written, the kernel may still send.
	if r.chance(0.5) {
		r.toNode.cut()
	}
	r.after(down, func() { r.edge.start(fixedFormat) })
}

// drain waits until neither end has anything under way.
func (r *rig) drain() {
	idle := r.runUntil(2*time.Minute, func() bool { return len(r.edge.errands) == 0 && len(r.asks.open) == 0 })
	for _, left := range r.edge.errands {
		r.require(idle, hung, "one that began at %v, with the host in state %d: %+v", left.began, r.edge.host.State(), left.call)
	}
	r.require(idle, hung, "%d of the node's", len(r.asks.open))
	idle = r.runUntil(channel.Silence+time.Second, func() bool { return r.transfers.running == nil })
	r.require(idle, endsDisagree, "the node has not ended one that the host has")
}
