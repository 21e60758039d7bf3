package channel

import (
	"hash/crc32"
	"time"
)

const (
	announceEvery     = time.Second
	betweenComplaints = 100 * time.Millisecond
)

// A Node is the end that is greeted, as a Go program plays it.
type Node struct {
	end
	self        Announcement
	describe    func() []byte
	description []byte

	announceAt, complainAt, lastComplaint Time
	published                             bool
	// describeFrom and describeFrames are what is left of the last DESCRIBE.
	describeFrom, describeFrames int
	serving                      *NodeTransfer
}

// NewNode returns a node that asks describe for its description at each greeting.
func NewNode(build string, describe func() []byte) *Node {
	n := &Node{describe: describe, self: Announcement{Slots: maxSlots, MaxPayload: maxPayload, Queue: 0xFFFF, Piece: largestPiece, Build: build}}
	n.role, n.yielded = fromNode, map[*Request]bool{}
	n.peer = Announcement{Slots: maxSlots, MaxPayload: maxPayload, Queue: 0xFFFF}
	return n
}

// NewStream implements [End]. It is the node's boot.
func (n *Node) NewStream(now Time) {
	n.newStream()
	n.published, n.complainAt, n.lastComplaint = false, Never, now-betweenComplaints
	n.takeNumber(0)
}

func (n *Node) takeNumber(number uint32) {
	n.forget()
	n.description = n.describe()
	n.self.Number, n.self.DescriptionSize, n.self.DescriptionCheck = number, uint32(len(n.description)), crc32.ChecksumIEEE(n.description)
	n.announceAt, n.describeFrames, n.serving = 0, 0, nil
}

// ReceivePlain implements [End].
func (n *Node) ReceivePlain(now Time, _ Frame) bool {
	n.ReceiveNoise(now)
	return false
}

// ReceiveNoise implements [End].
func (n *Node) ReceiveNoise(Time) { n.complainAt = n.lastComplaint + betweenComplaints }

// Receive implements [End].
func (n *Node) Receive(now Time, f Frame, seq uint8) Arrival {
	if n.isEcho(f, seq) {
		return Arrival{Kind: Echo}
	}
	missed, greeted := n.missedBefore(seq), n.self.Number != 0
	in := &fields{rest: f.Payload}
	var kind byte
	if f.MsgID == OwnID {
		kind = in.u8()
	}
	if kind != kindHello {
		n.stats.Lost += missed
	}
	switch {
	case kind == kindHello:
		if number, _ := in.u32(), in.u8(); !in.short {
			if greeted {
				n.stats.Restarts++
			}
			n.takeNumber(number)
		}
	case kind == kindConfirm:
		n.announceAt = 0
	case !greeted:
		isEvent := f.MsgID != OwnID && f.TxID == 0
		if f.MsgID != FailureID && !n.isResponse(f.MsgID) && (!isEvent || !n.published) {
			n.ReceiveNoise(now)
		}
		return Arrival{Kind: Unmatched}
	case f.MsgID == OwnID:
		n.receiveOwn(now, kind, f.TxID, in)
	case f.TxID == 0:
		return Arrival{Kind: Event}
	default:
		return n.receiveCallOrAnswer(now, f)
	}
	return Arrival{}
}

func (n *Node) receiveOwn(now Time, kind byte, txID uint16, in *fields) {
	switch kind {
	case kindDescribe:
		if offset, frames := in.u32(), in.u8(); !in.short && offset < n.self.DescriptionSize {
			n.describeFrom, n.describeFrames = int(offset), max(int(frames), 1)
		}
	case kindWorking:
		n.receiveWorking(now, txID, in)
	case kindPiece, kindPull, kindEnd, kindCancel:
		switch r := n.inSlot(txID); {
		case r == nil:
		case kind == kindCancel && r.answer == nil && r.transfer == nil:
			n.failRequest(r, CodeState)
		case r.answer != nil || r.transfer == nil || r.transfer.state != underWay:
			r.replyAt = now
		default:
			if code := r.transfer.receive(now, kind, in); code != 0 {
				n.failRequest(r, code)
			}
		}
	}
}

func (n *Node) failRequest(r *Request, code int32) {
	n.Answer(r, FailureID, Failure(code, nil))
	r.forget()
}

// BeginTransfer makes a new request a transfer, and ends any other. Moved is
// called when the transfer may have changed, and may not call the End.
func (n *Node) BeginTransfer(now Time, r *Request, isDownload bool, moved func()) *NodeTransfer {
	if old := n.serving; old != nil && old.isUnderWay() {
		n.failRequest(old.request, CodeState)
	}
	n.serving = &NodeTransfer{request: r, isDownload: isDownload, moved: moved, heardAt: now}
	r.transfer, r.replyAt = n.serving, now
	return n.serving
}

// Next implements [End].
func (n *Node) Next(now Time) (Outgoing, Time, bool) {
	clock := &clock{now, Never}
	if f, call, ok := n.next(clock); ok {
		return n.send(f, call), now, true
	}
	return Outgoing{}, clock.wake, false
}

func (n *Node) next(clock *clock) (Frame, *Call, bool) {
	if n.outOfStep() {
		n.takeNumber(0)
	}
	if complaining := clock.due(n.complainAt); complaining || clock.due(n.announceAt) {
		if complaining {
			n.complainAt, n.lastComplaint = Never, clock.now
		}
		if n.announceAt = Never; n.self.Number == 0 {
			n.announceAt = clock.now + announceEvery
		}
		return n.self.frame(), nil, true
	}
	if n.self.Number == 0 {
		f, event, ok := n.nextEvent()
		n.published = n.published || ok
		return f, event, ok
	}
	if t := n.serving; t != nil && t.isUnderWay() {
		if len(t.replies) > 0 {
			f := t.replies[0]
			t.replies = t.replies[1:]
			return f, nil, true
		}
		if clock.due(t.heardAt + Silence) {
			n.failRequest(t.request, CodeTimeout)
		}
	}
	if f, ok := n.nextReply(clock, n.role); ok {
		return f, nil, true
	}
	if f, call, ok := n.nextRepeat(clock); ok {
		return f, call, true
	}
	if rest := n.description[min(n.describeFrom, len(n.description)):]; n.describeFrames > 0 && len(rest) > 0 {
		f := begin(kindDescription).u32(uint32(n.describeFrom)).data(rest[:min(len(rest), descriptionPiece)]).frame(0)
		n.describeFrom += descriptionPiece
		n.describeFrames--
		return f, nil, true
	}
	return n.nextWork(clock)
}
