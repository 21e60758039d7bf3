package channel

import "time"

// workingDelay gives a quick handler the time to answer, which saves a frame.
const workingDelay = 2 * time.Millisecond

// A Request is a call of the peer's.
type Request struct {
	// Firmware is that of the node which called.
	Firmware *Firmware
	// Forgotten, if the driver sets it, is called once no answer can be sent. It may not call the End.
	Forgotten func()

	txID, ticket uint16
	// hushed holds WORKING back, and askedAt is when the call or a repeat last came.
	hushed  bool
	askedAt Time
	answer  *Frame
	// replyAt is when to send the answer, or else to say that there is none yet.
	replyAt  Time
	transfer *NodeTransfer
}

type calleeSlot struct {
	count   uint16
	request *Request
}

// A callee runs each call once, and answers its repeats from memory.
type callee struct {
	remembered [maxSlots]calleeSlot
	// yielded is nil on a host. On a node it has the calls that lost their slots unanswered.
	yielded    map[*Request]bool
	late       []Frame
	lastTicket uint16
}

func (c *callee) receiveRequest(now Time, f Frame) Arrival {
	index, count := splitTxID(f.TxID)
	slot := &c.remembered[index]
	switch ahead := (count - slot.count) & countMask; {
	case count == 0 || ahead > countMask/2:
		return Arrival{Kind: Unmatched}
	case ahead == 0:
		slot.request.replyAt, slot.request.askedAt = now, now
		return Arrival{}
	}
	if old := slot.request; old != nil && old.answer == nil {
		if c.yielded != nil && old.transfer == nil && !old.hushed {
			c.yielded[old] = true
		} else {
			old.forget()
		}
	}
	slot.count, slot.request = count, &Request{txID: f.TxID, replyAt: now + workingDelay, askedAt: now}
	return Arrival{Kind: NewRequest, Request: slot.request}
}

// inSlot returns the call that has this tx_id and still has its slot, or nil.
func (c *callee) inSlot(txID uint16) *Request {
	index, _ := splitTxID(txID)
	if r := c.remembered[index].request; r != nil && r.txID == txID {
		return r
	}
	return nil
}

func (r *Request) forget() {
	if r.transfer != nil {
		r.transfer.fail()
	}
	if r.Forgotten != nil {
		r.Forgotten()
	}
}

func (c *callee) forgetRequests() {
	for _, slot := range c.remembered {
		if slot.request != nil && slot.request.answer == nil {
			slot.request.forget()
		}
	}
	for r := range c.yielded {
		r.forget()
	}
	clear(c.yielded)
	c.remembered, c.late = [maxSlots]calleeSlot{}, nil
}

func (c *callee) Answer(r *Request, msgID uint16, payload []byte) {
	switch {
	case c.inSlot(r.txID) == r && r.answer == nil:
		r.answer, r.replyAt = &Frame{msgID, r.txID, payload}, 0
	case c.yielded[r]:
		delete(c.yielded, r)
		if len(payload) > maxPayload-lateHeaderSize {
			msgID, payload = FailureID, Failure(CodeNoMem, nil)
		}
		c.late = append(c.late, begin(kindLate).u16(r.ticket).u16(msgID).data(payload).frame(0))
	}
}

func (c *callee) nextReply(clock *clock, role byte) (Frame, bool) {
	if len(c.late) > 0 {
		f := c.late[0]
		c.late = c.late[1:]
		return f, true
	}
	for _, slot := range c.remembered {
		r := slot.request
		if r == nil || !clock.due(r.replyAt) {
			continue
		}
		r.replyAt = Never
		switch {
		case r.answer != nil:
			return *r.answer, true
		case r.hushed:
			continue
		case r.transfer != nil && r.transfer.state == underWay:
			return r.transfer.progress(), true
		case role == fromNode && r.ticket == 0:
			c.lastTicket = c.lastTicket%countMask + 1
			r.ticket = c.lastTicket
		}
		return begin(kindWorking | role).u16(r.ticket).frame(r.txID), true
	}
	return Frame{}, false
}
