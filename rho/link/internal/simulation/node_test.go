package simulation

import (
	"time"
)

// A node gives a board its power, its clock and its line.
type node struct {
	world  *world
	boards []*board
	out    *line
	onNote func(note)

	image int
	// buffers is the size of the channel's, in bytes.
	buffers uint32
	powered bool
	// clockAtBoot makes the firmware's clock wrap in some lives.
	clockAtBoot            uint32
	bootedAt, stalledUntil time.Duration
	next                   step
	alarm                  alarm
}

func (n *node) board() *board { return n.boards[n.image] }

func (n *node) boot(image int) {
	w := n.world
	n.image, n.powered, n.bootedAt, n.next = image, true, w.now, step{}
	n.turn(step{reboot: true}, func(note) {})
	n.clockAtBoot = pick(w, 0, w.Uint32(), -w.Uint32N(5000))
	n.alarm.set(w.now)
}

func (n *node) powerOff() {
	n.powered = false
	n.out.cut()
}

// act has the firmware do something as soon as its main loop comes round.
func (n *node) act(change func(*step)) {
	if n.powered {
		change(&n.next)
		n.alarm.set(n.world.now)
	}
}

func (n *node) receive(bytes []byte) {
	n.act(func(s *step) { s.received = append(s.received, bytes...) })
}

// stall keeps the main loop from its work, while bytes go on arriving.
func (n *node) stall(span time.Duration) { n.stalledUntil = n.world.now + span }

func (n *node) turn(s step, onNote func(note)) {
	err := n.board().run(s, onNote)
	n.world.require(err == nil, boardFailed, "%v", err)
}

// run is one round of the main loop. With no send queue, that stands still until its frames have left.
func (n *node) run() {
	w, b := n.world, n.board()
	lineIsFree := n.out.freeAt <= w.now
	if !n.powered {
		return
	}
	if w.now < n.stalledUntil {
		n.alarm.set(n.stalledUntil)
		return
	}
	if !lineIsFree && !b.queues {
		n.alarm.set(n.out.freeAt)
		return
	}
	s := n.next
	n.next = step{}
	elapsed := (w.now - n.bootedAt).Truncate(time.Millisecond)
	s.nowMS, s.lineIsFree = n.clockAtBoot+uint32(elapsed.Milliseconds()), lineIsFree
	n.turn(s, func(said note) {
		switch said.kind {
		case noteFrame:
			n.out.send(said.frame)
		case noteSleep:
			if said.id != forever {
				n.alarm.set(max(n.bootedAt+elapsed+time.Duration(said.id)*time.Millisecond, w.now+50*time.Microsecond))
			}
		case noteBuffers:
			n.buffers = said.id
		default:
			n.onNote(said)
		}
	})
	if b.queues && n.out.freeAt > w.now {
		n.alarm.set(n.out.freeAt)
	}
}
