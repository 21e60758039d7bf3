package channel

import (
	"errors"
	"hash/crc32"
)

// Why a call ends with no answer.
var (
	ErrRestarted = errors.New("the peer restarted")
	// ErrReroute ends a call that was never sent, since the peer is no longer what it was prepared for.
	ErrReroute  = errors.New("the peer changed")
	ErrTooLarge = errors.New("longer than the peer takes")
	ErrSilent   = errors.New("nothing was heard of the transfer for 10 s")
	ErrNonsense = errors.New("the peer broke the channel's protocol")
	ErrTickets  = errors.New("8,191 later calls were slow too, so the node can no longer answer this one")
)

// An End is a [Host] or a [Node].
type End interface {
	// NewStream starts over on a fresh stream.
	NewStream(now Time)
	// Receive takes a good frame of format 2, whose payload it does not keep.
	Receive(now Time, f Frame, seq uint8) Arrival
	// ReceivePlain takes a good frame of format 1, and reports whether a link should act on it.
	ReceivePlain(now Time, f Frame) bool
	// ReceiveNoise takes bytes that are no good frame.
	ReceiveNoise(now Time)
	// Next returns a frame to send. If there is none, it says when to ask again,
	// unless another method is called first.
	Next(now Time) (out Outgoing, wake Time, ok bool)

	// Submit starts a call.
	Submit(now Time, c *Call)
	// Abandon gives a call up. Its Done is not called afterwards.
	Abandon(now Time, c *Call)
	// Answer ends a call of the peer's.
	Answer(r *Request, msgID uint16, payload []byte)
	Stats() Stats
}

// An Arrival says what a frame was.
type Arrival struct {
	Kind ArrivalKind
	// Era is that of an event from a node.
	Era *Era
	// Request is a new call of the peer's, which needs an Answer.
	Request *Request
}

// ArrivalKind is the kind of an [Arrival].
type ArrivalKind int

// The kinds of Arrival.
const (
	Handled   ArrivalKind = iota // nothing is left to do
	Echo                         // a frame that this end sent
	Unmatched                    // an answer or a call that nothing takes
	Event
	NewRequest
)

// Outgoing is a frame to send.
type Outgoing struct {
	Frame
	Seq uint8
	// Call is set if the frame is that call or event.
	Call *Call
}

// IsNewCall reports whether the frame is a call's first try.
func (o Outgoing) IsNewCall() bool { return o.Call != nil && o.TxID != 0 && o.Call.retry.tries == 1 }

// Stats counts over the life of an End.
type Stats struct {
	Lost, Repeats, Restarts uint64
	RoundTrip               Time
}

// end is what both roles share.
type end struct {
	caller
	callee
	// role is the top bit of the kinds that this end sends.
	role    byte
	nextSeq uint8
	// sent has a hash of each of the last frames, by seq.
	sent [64]uint32
	// echoing is set once the line has returned one of our own messages.
	echoing bool
	// heardSeq is valid once heard is set.
	heardSeq uint8
	heard    bool
}

func (e *end) newStream() {
	e.nextSeq, e.sent, e.echoing, e.heard = 0, [64]uint32{}, false, false
	e.trip = roundTrip{}
	e.forget()
	e.reroute()
}

// forget ends all that belongs to a greeting.
func (e *end) forget() {
	e.endSent(ErrRestarted)
	e.forgetRequests()
}

func (e *end) Stats() Stats {
	stats := e.stats
	stats.RoundTrip = e.trip.smooth
	return stats
}

func hash(f Frame) uint32 {
	return crc32.Update(uint32(f.MsgID)<<16|uint32(f.TxID), crc32.IEEETable, f.Payload)
}

func (e *end) send(f Frame, c *Call) Outgoing {
	seq := e.nextSeq
	e.nextSeq = (seq + 1) % 64
	e.sent[seq] = hash(f)
	return Outgoing{f, seq, c}
}

// isEcho needs more than equal bytes of an event, which both ends may publish alike.
func (e *end) isEcho(f Frame, seq uint8) bool {
	if f.MsgID == OwnID && len(f.Payload) > 0 && f.Payload[0]&fromNode == e.role {
		e.echoing = true
		return true
	}
	return (e.echoing || f.TxID != 0) && e.sent[seq] == hash(f)
}

// missedBefore returns how many frames seq shows to be missing.
func (e *end) missedBefore(seq uint8) (missed uint64) {
	if e.heard {
		missed = uint64((seq - e.heardSeq - 1) % 64)
	}
	e.heardSeq, e.heard = seq, true
	return missed
}

// receiveCallOrAnswer takes a frame with a tx_id.
func (e *end) receiveCallOrAnswer(now Time, f Frame) Arrival {
	switch {
	case e.receiveAnswer(now, f):
		return Arrival{}
	case f.MsgID == FailureID, e.isResponse(f.MsgID):
		if index, _ := splitTxID(f.TxID); e.slots[index].repeated == f.TxID {
			return Arrival{}
		}
		return Arrival{Kind: Unmatched}
	}
	return e.receiveRequest(now, f)
}
