package channel

import (
	"container/list"
	"fmt"
	"maps"
	"slices"
)

const (
	// A callee takes a count up to 4,095 ahead of the last that it saw, so a caller starts over well before.
	mostUnanswered = 1024
	// overlong is how much a node takes beyond its buffer.
	overlong = 255
)

// A Call is a call or an event of this end's. The driver sets its public fields.
type Call struct {
	MsgID, ResponseID uint16
	// An event is sent once, and its Done is called only if it cannot be.
	IsEvent bool
	// TakesAny is set if the response's id is not known.
	TakesAny bool
	Payload  []byte
	// For, if set, is the firmware that the payload was checked against.
	For      *Firmware
	Transfer *Transfer
	// Done is called once, with the answer or why there is none. It may not keep the payload, or call the End.
	Done func(answer Frame, err error)
	// Tag is the driver's own.
	Tag any

	queued *list.Element
	txID   uint16
	retry  retry
	// acknowledged is set by any sign that the callee has the call, and working by WORKING.
	acknowledged, working bool
	ticket                uint16
	ended                 bool
}

// TxID returns the tx_id under which the call was sent, or 0.
func (c *Call) TxID() uint16 { return c.txID }

type callSlot struct {
	count uint16
	call  *Call
	// unanswered counts the calls since the callee last showed which count it has.
	unanswered int
	// repeated is the tx_id of the last call that was answered after a repeat, which may be answered again.
	repeated uint16
}

// A caller gives its calls slots, and repeats them.
type caller struct {
	// peer is what the callee takes.
	peer     Announcement
	firmware *Firmware
	// mayYield is set on a host, whose slow calls a node can still answer by their tickets.
	mayYield bool

	slots                    [maxSlots]callSlot
	calls, transfers, events list.List
	// byTxID has each call that awaits an answer, even once it has yielded its slot.
	byTxID   map[uint16]*Call
	byTicket map[uint16]*Call
	// answerSizes has the length of the last answer under each response's id.
	answerSizes map[uint16]int
	transfer    *Transfer
	// repeatNeedsRoom is set if the last search found a repeat that the transfer must make room for.
	repeatNeedsRoom bool

	trip  roundTrip
	stats Stats
}

func (c *caller) queueOf(call *Call) *list.List {
	switch {
	case call.IsEvent:
		return &c.events
	case call.Transfer != nil:
		return &c.transfers
	}
	return &c.calls
}

func (c *caller) Submit(_ Time, call *Call) {
	if c.byTxID == nil {
		c.byTxID, c.byTicket, c.answerSizes = map[uint16]*Call{}, map[uint16]*Call{}, map[uint16]int{}
	}
	if _, known := c.answerSizes[call.ResponseID]; !known {
		c.answerSizes[call.ResponseID] = 0
	}
	call.queued = c.queueOf(call).PushBack(call)
}

func (c *caller) isResponse(msgID uint16) bool {
	_, known := c.answerSizes[msgID]
	return known
}

func (c *caller) Abandon(now Time, call *Call) {
	call.Done = nil
	if call.Transfer != nil && call.txID != 0 && !call.ended {
		c.cancelTransfer(now, call.Transfer)
		return
	}
	c.finish(call, Frame{}, nil)
}

func (c *caller) dequeue(call *Call) {
	if call.queued != nil {
		c.queueOf(call).Remove(call.queued)
		call.queued = nil
	}
}

func (c *caller) finish(call *Call, answer Frame, err error) {
	if call.ended {
		return
	}
	call.ended = true
	c.dequeue(call)
	if slot := c.slotOf(call); slot != nil {
		slot.call = nil
	}
	if c.byTxID[call.txID] == call {
		delete(c.byTxID, call.txID)
	}
	if c.byTicket[call.ticket] == call {
		delete(c.byTicket, call.ticket)
	}
	if c.transfer == call.Transfer {
		c.transfer = nil
	}
	if call.Done != nil {
		call.Done(answer, err)
	}
}

// slotOf returns nil for a call that has no slot yet, or has yielded it.
func (c *caller) slotOf(call *Call) *callSlot {
	index, _ := splitTxID(call.txID)
	if slot := &c.slots[index]; slot.call == call {
		return slot
	}
	return nil
}

// endSent ends each call that the peer may have run, and starts the counts over.
func (c *caller) endSent(err error) {
	for _, calls := range []map[uint16]*Call{c.byTxID, c.byTicket} {
		// In order, so that a simulation can be run again.
		for _, key := range slices.Sorted(maps.Keys(calls)) {
			c.finish(calls[key], Frame{}, err)
		}
	}
	c.slots = [maxSlots]callSlot{}
}

// reroute hands back each call that is still unsent.
func (c *caller) reroute() {
	for _, queue := range []*list.List{&c.calls, &c.transfers, &c.events} {
		for queue.Len() > 0 {
			c.finish(queue.Front().Value.(*Call), Frame{}, ErrReroute)
		}
	}
}

func (c *caller) outOfStep() bool {
	for i := range c.slots {
		if slot := &c.slots[i]; slot.call == nil && slot.unanswered >= mostUnanswered {
			return true
		}
	}
	return false
}

// first returns the oldest call of a queue that can be sent to this peer, and ends those that cannot.
func (c *caller) first(queue *list.List) *Call {
	for queue.Len() > 0 {
		switch call := queue.Front().Value.(*Call); {
		case call.For != nil && call.For != c.firmware:
			c.finish(call, Frame{}, ErrReroute)
		case len(call.Payload) > min(c.peer.MaxPayload+overlong, maxPayload):
			c.finish(call, Frame{}, fmt.Errorf("%d bytes are %w, which is %d", len(call.Payload), ErrTooLarge, c.peer.MaxPayload))
		default:
			return call
		}
	}
	return nil
}

func (call *Call) frame() Frame { return Frame{call.MsgID, call.txID, call.Payload} }

func (c *caller) exchangeSize(call *Call) int {
	return call.frame().lineSize() + LineSize(c.answerSizes[call.ResponseID])
}

// nextRepeat returns a call that is overdue, or the cancellation of one.
func (c *caller) nextRepeat(clock *clock) (Frame, *Call, bool) {
	c.repeatNeedsRoom = false
	for i := range c.slots {
		call := c.slots[i].call
		if call == nil {
			continue
		}
		t := call.Transfer
		if t != nil && clock.due(t.heardAt+Silence) {
			c.finish(call, Frame{}, ErrSilent)
			continue
		}
		if t != nil && t.phase == flowing || c.repeatWaitsForTransfer(clock, call) || !call.retry.again(clock, &c.trip, c.exchangeSize(call)) {
			continue
		}
		if t != nil && t.phase == cancelled {
			return begin(kindCancel).frame(call.txID), nil, true
		}
		if !call.working {
			c.stats.Repeats++
		}
		return call.frame(), call, true
	}
	return Frame{}, nil, false
}

// repeatWaitsForTransfer keeps copies of a call from piling up behind a transfer's steps, at a node that has stalled.
func (c *caller) repeatWaitsForTransfer(clock *clock, call *Call) bool {
	switch {
	case !c.transfer.isInFlight():
		return false
	case c.transfer.mayShareQueueWith(call), !clock.due(call.retry.dueAt(&c.trip, c.exchangeSize(call))):
		return true
	case c.fitsQueue(call.frame().lineSize()):
		return false
	}
	c.repeatNeedsRoom = true
	return true
}

// unacknowledged returns the bytes that may lie in the callee's queue. Only a transfer shows whether a repeat does, so without one that is taken for lost.
func (c *caller) unacknowledged() (bytes int) {
	for i := range c.slots {
		call := c.slots[i].call
		if call != nil && (!call.acknowledged && call.retry.tries == 1 || call.retry.tries > 1 && c.transfer.mayShareQueueWith(call)) {
			bytes += call.frame().lineSize()
		}
	}
	if c.transfer != nil {
		bytes += c.transfer.flightBytes
	}
	return bytes
}

func (c *caller) fitsQueue(bytes int) bool {
	ahead := c.unacknowledged()
	return ahead == 0 || ahead+bytes <= c.peer.Queue
}

// freeSlot returns an empty slot, or else that of a cancelled transfer, or else that of the oldest slow call, or -1.
func (c *caller) freeSlot() int {
	best := -1
	for i := range c.peer.Slots {
		switch call := c.slots[i].call; {
		case call == nil:
			return i
		case call.Transfer != nil && call.Transfer.phase == cancelled:
			best = i
		case call.Transfer != nil || !call.working || !c.mayYield:
		case best < 0 || c.slots[best].call.Transfer == nil && isOlder(call.ticket, c.slots[best].call.ticket):
			best = i
		}
	}
	return best
}

func isOlder(ticket, other uint16) bool { return (other-ticket)&countMask < countMask/2 }

// nextCall sends a call that has waited its turn. It reports whether one is held back for room in the callee's queue.
func (c *caller) nextCall(clock *clock) (sent *Call, heldBack bool) {
	call := c.first(&c.calls)
	if call == nil && c.transfer == nil {
		call = c.first(&c.transfers)
	}
	index := c.freeSlot()
	if call == nil || index < 0 {
		return nil, false
	}
	if !c.fitsQueue(call.frame().lineSize()) {
		return nil, true
	}
	slot := &c.slots[index]
	if old := slot.call; old != nil && old.Transfer != nil {
		c.finish(old, Frame{}, nil)
	}
	c.dequeue(call)
	slot.call, slot.count = call, slot.count%countMask+1
	slot.unanswered++
	call.txID = uint16(index)<<countBits | slot.count
	call.retry = retry{sentAt: clock.now, tries: 1}
	c.byTxID[call.txID] = call
	if call.Transfer != nil {
		c.transfer = call.Transfer
		c.transfer.start(clock.now, call, c.peer)
	}
	return call, false
}

// nextWork returns a new call, a step of the transfer, or an event.
func (c *caller) nextWork(clock *clock) (Frame, *Call, bool) {
	call, heldBack := c.nextCall(clock)
	if call != nil {
		return call.frame(), call, true
	}
	if c.transfer != nil {
		if f, ok := c.transfer.next(clock, &c.trip, c.fitsQueue, heldBack || c.repeatNeedsRoom); ok {
			return f, nil, true
		}
	}
	return c.nextEvent()
}

func (c *caller) nextEvent() (Frame, *Call, bool) {
	event := c.first(&c.events)
	if event == nil {
		return Frame{}, nil, false
	}
	c.dequeue(event)
	event.ended = true
	return event.frame(), event, true
}

// acknowledge notes a sign that the callee has a call.
func (c *caller) acknowledge(now Time, call *Call, replyBytes int) {
	if slot := c.slotOf(call); slot != nil {
		slot.unanswered = 0
	}
	if call.Transfer != nil && call.Transfer.phase != cancelled {
		call.Transfer.heardAt = now
	}
	if call.acknowledged {
		return
	}
	call.acknowledged = true
	// A reply to a repeated call may be to any of its copies, so it measures nothing.
	if call.retry.tries == 1 {
		c.trip.measure(now-call.retry.sentAt, call.frame().lineSize()+replyBytes)
	} else {
		c.trip.backedOff = c.trip.wait(0, 1)
	}
}

func (call *Call) takes(msgID uint16) bool {
	return call != nil && (msgID == call.ResponseID || msgID == FailureID || call.TakesAny && msgID != call.MsgID)
}

func (c *caller) receiveAnswer(now Time, f Frame) bool {
	call := c.byTxID[f.TxID]
	if !call.takes(f.MsgID) {
		return false
	}
	c.acknowledge(now, call, f.lineSize())
	if index, _ := splitTxID(f.TxID); call.retry.tries > 1 {
		c.slots[index].repeated = f.TxID
	}
	if f.MsgID == FailureID {
		c.finish(call, f, nil)
		return true
	}
	c.answerSizes[f.MsgID] = len(f.Payload)
	if t := call.Transfer; t != nil && !t.endWasSent {
		c.finish(call, Frame{}, fmt.Errorf("%w: it answered before the transfer's end", ErrNonsense))
	}
	c.finish(call, f, nil)
	return true
}

func (c *caller) receiveWorking(now Time, txID uint16, in *fields) {
	ticket, call := in.u16(), c.byTxID[txID]
	if in.short || call == nil {
		return
	}
	c.acknowledge(now, call, LineSize(3))
	if call.Transfer != nil {
		call.Transfer.finishing(now)
		return
	}
	if call.working {
		return
	}
	call.working, call.ticket = true, ticket
	if c.mayYield {
		if older := c.byTicket[ticket]; older != nil {
			c.finish(older, Frame{}, ErrTickets)
		}
		c.byTicket[ticket] = call
	}
}

func (c *caller) receiveLate(in *fields) bool {
	call, msgID := c.byTicket[in.u16()], in.u16()
	if in.short || !call.takes(msgID) {
		return false
	}
	c.finish(call, Frame{msgID, call.txID, in.rest}, nil)
	return true
}

// cancelTransfer keeps the call in its slot only to tell the node.
func (c *caller) cancelTransfer(now Time, t *Transfer) {
	if c.transfer == t {
		c.transfer = nil
		t.phase, t.heardAt, t.call.retry = cancelled, now, retry{}
	}
}

// failTransfer ends a transfer from this side.
func (c *caller) failTransfer(now Time, t *Transfer, err error) {
	if done := t.call.Done; done != nil {
		t.call.Done = nil
		done(Frame{}, err)
	}
	c.cancelTransfer(now, t)
}

func (c *caller) receiveTransferReply(now Time, kind byte, txID uint16, in *fields) {
	t := c.transfer
	if t == nil || t.call.txID != txID {
		return
	}
	c.acknowledge(now, t.call, LineSize(len(in.rest)))
	if err := t.receive(now, &c.trip, kind, in); err != nil {
		c.failTransfer(now, t, err)
	}
}
