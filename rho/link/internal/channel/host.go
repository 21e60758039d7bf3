package channel

import "slices"

// A State says how a host's new calls go.
type State int

// The states of a host.
const (
	Plain    State = iota // once, in format 1
	Greeting              // they wait
	Ready                 // in format 2
	Seeking               // as when plain, while the host asks for a channel
)

// greetingBytes is about the length of a HELLO and its reply.
const greetingBytes = 48

// A Host is the end that greets.
type Host struct {
	end
	// fixed is set if the host speaks format 2 alone.
	fixed bool
	state State

	// number is that of the latest HELLO, and greeted is set once the node has taken it.
	number  uint32
	greeted bool
	// hellos has the times of the last few, whose numbers count up to number.
	hellos []Time
	asking retry
	eras   eras

	heardAt Time
	// heardChannel lasts for the host's life, and heardPlain for the stream's.
	heardChannel, heardPlain bool
	sentPlain                [64]uint32
	sentPlainCount           int
	changes                  uint64
}

// NewHost returns a host whose greetings count up from a random number. With fixed, it speaks format 2 alone.
func NewHost(random uint32, fixed bool) *Host {
	h := &Host{number: random, fixed: fixed}
	h.mayYield = true
	return h
}

// State returns how new calls go.
func (h *Host) State() State { return h.state }

// Node returns the last announcement, and the firmware that it stands for.
func (h *Host) Node() (Announcement, *Firmware) { return h.peer, h.firmware }

// HeardPlain reports whether the peer has sent a frame of format 1 on this
// stream. If so, it may have run a call that was sent in that format.
func (h *Host) HeardPlain() bool { return h.heardPlain }

// HeardAt returns when the peer's last good frame came.
func (h *Host) HeardAt() Time { return h.heardAt }

// Changes grows whenever the state, an era or a description may have been settled.
func (h *Host) Changes() uint64 { return h.changes }

func (h *Host) enter(state State) {
	h.state = state
	h.changes++
}

// NewStream implements [End].
func (h *Host) NewStream(Time) {
	h.newStream()
	h.dropNode()
	h.heardPlain = false
	switch {
	case h.fixed:
		h.enter(Greeting)
	case h.heardChannel:
		h.enter(Seeking)
	default:
		h.enter(Plain)
	}
}

func (h *Host) dropNode() {
	h.dropGreeting()
	h.eras.abandon()
	h.firmware.retire()
	h.peer, h.firmware = Announcement{}, nil
}

func (h *Host) dropGreeting() {
	h.forget()
	h.greeted, h.asking, h.hellos = false, retry{}, nil
}

func (h *Host) greet() {
	h.dropGreeting()
	h.enter(Greeting)
}

// Seek has a host that has heard nothing ask for a channel, or with seek unset, stop asking.
func (h *Host) Seek(seek bool) {
	switch {
	case seek && h.state == Plain && !h.heardPlain:
		h.enter(Seeking)
	case !seek && h.state == Seeking && !h.heardChannel:
		h.enter(Plain)
	}
}

// GaveUp notes that a call which began at the given time has ended with no answer.
func (h *Host) GaveUp(now, began Time) {
	if !h.fixed && (h.state == Greeting || h.state == Ready) && h.heardAt <= began && now-began > h.trip.smooth {
		h.enter(Seeking)
	}
}

// SentPlain notes a frame that went in format 1, so that its echo is known.
func (h *Host) SentPlain(f Frame) {
	h.sentPlain[h.sentPlainCount%len(h.sentPlain)] = hash(f)
	h.sentPlainCount++
}

// ReceivePlain implements [End].
func (h *Host) ReceivePlain(now Time, f Frame) bool {
	if h.fixed {
		return false
	}
	if h.state != Plain || !h.heardPlain {
		if slices.Contains(h.sentPlain[:min(h.sentPlainCount, len(h.sentPlain))], hash(f)) {
			return h.state == Plain
		}
		h.dropNode()
		h.reroute()
		h.heardPlain, h.heard = true, false
		h.enter(Plain)
	}
	h.heardAt = now
	return true
}

// ReceiveNoise implements [End]. If it was a frame, the next seq shows that.
func (h *Host) ReceiveNoise(Time) {}

// Receive implements [End].
func (h *Host) Receive(now Time, f Frame, seq uint8) Arrival {
	if h.isEcho(f, seq) {
		return Arrival{Kind: Echo}
	}
	missed := h.missedBefore(seq)
	mayHaveBooted := seq >= 1 && seq <= lastSeqAfterBoot && now-h.heardAt >= bootSilence
	if missed > 0 || mayHaveBooted {
		h.eras.interrupt()
	}
	h.heardAt, h.heardChannel = now, true

	if f.MsgID == OwnID && len(f.Payload) > 0 && f.Payload[0] == kindAnnounce {
		if a, ok := readAnnouncement(&fields{rest: f.Payload[1:]}); ok {
			// A node that has booted counts anew, and so has lost nothing.
			if a.Number != 0 || seq != 0 {
				h.stats.Lost += missed
			}
			h.receiveAnnouncement(now, a, seq)
			return Arrival{}
		}
	}
	h.stats.Lost += missed
	h.heardNode()
	switch {
	case f.MsgID != OwnID && f.TxID == 0:
		return Arrival{Kind: Event, Era: h.eras.ofEvent()}
	case h.state != Ready && f.MsgID != OwnID:
		return Arrival{Kind: Unmatched}
	case h.state != Ready:
		return Arrival{}
	case f.MsgID == OwnID:
		return h.receiveOwn(now, f)
	}
	arrival := h.receiveCallOrAnswer(now, f)
	if arrival.Request != nil {
		arrival.Request.Firmware = h.firmware
	}
	return arrival
}

// heardNode turns to format 2.
func (h *Host) heardNode() {
	switch {
	case h.state == Seeking && h.greeted:
		h.enter(Ready)
	case h.state == Seeking:
		// A HELLO may be on its way, and another would only undo it.
		h.enter(Greeting)
	case h.state == Plain:
		h.greet()
	}
}

func (h *Host) receiveAnnouncement(now Time, a Announcement, seq uint8) {
	newLife := a.Number == 0 || a.Number != h.peer.Number
	// A description that failed is asked for again after a new greeting.
	if !h.firmware.isOf(a) || newLife && h.firmware.err != nil {
		h.firmware.retire()
		h.firmware = newFirmware(a)
	}
	h.eras.announce(a.Number, seq, h.firmware)
	h.peer = a
	h.changes++

	if h.greeted && a.Number != h.number {
		h.stats.Restarts++
		h.greet()
		return
	}
	if age := h.number - a.Number; !h.greeted && a.Number != 0 && int64(age) < int64(len(h.hellos)) {
		h.trip.measure(now-h.hellos[len(h.hellos)-1-int(age)], greetingBytes)
		h.greeted = age == 0
	}
	if h.greeted {
		h.asking = retry{}
		h.enter(Ready)
		return
	}
	h.heardNode()
}

func (h *Host) receiveOwn(now Time, f Frame) Arrival {
	in := &fields{rest: f.Payload}
	switch kind := in.u8(); kind {
	case kindDescription:
		if h.firmware.receiveDescription(now, in) {
			h.changes++
		}
	case kindWorking | fromNode:
		h.receiveWorking(now, f.TxID, in)
	case kindLate:
		if !h.receiveLate(in) {
			return Arrival{Kind: Unmatched}
		}
	case kindProgress, kindPiece | fromNode:
		h.receiveTransferReply(now, kind, f.TxID, in)
	}
	return Arrival{}
}

// Next implements [End].
func (h *Host) Next(now Time) (Outgoing, Time, bool) {
	clock := &clock{now, Never}
	if f, call, ok := h.next(clock); ok {
		return h.send(f, call), now, true
	}
	return Outgoing{}, clock.wake, false
}

func (h *Host) next(clock *clock) (Frame, *Call, bool) {
	if h.state == Plain {
		return Frame{}, nil, false
	}
	if h.greeted && h.outOfStep() {
		h.greet()
	}
	if !h.greeted {
		if !h.asking.again(clock, &h.trip, greetingBytes) {
			return Frame{}, nil, false
		}
		return h.hello(clock.now), nil, true
	}
	if f, ok := h.nextReply(clock, h.role); ok {
		return f, nil, true
	}
	if (h.state == Seeking || len(h.eras.undecided) > 0) && h.asking.again(clock, &h.trip, greetingBytes) {
		return begin(kindConfirm).frame(0), nil, true
	}
	if f, call, ok := h.nextRepeat(clock); ok {
		return f, call, true
	}
	if f, ok := h.firmware.nextDescribe(clock, &h.trip, h.peer.MaxPayload); ok {
		return f, nil, true
	}
	return h.nextWork(clock)
}

// hello takes a new number each time. With the old one, a node that rebooted in between would pass for the same.
func (h *Host) hello(now Time) Frame {
	if h.number++; h.number == 0 {
		h.number, h.hellos = 1, nil
	}
	const remembered = 32
	h.hellos = append(h.hellos[max(len(h.hellos)-remembered+1, 0):], now)
	return begin(kindHello).u32(h.number).u8(revision).frame(0)
}
