package channel

import (
	"fmt"
	"hash/crc32"
	"slices"
	"time"
)

const (
	// TransferBuffer is how many bytes of a transfer an end holds.
	TransferBuffer = 64 << 10
	// LargestTransfer is the most bytes that one transfer carries.
	LargestTransfer = 1 << 32

	largestPiece  = 1024
	smallestPiece = 16
	// More pieces on the line would only hold up calls, and be sent again after a loss.
	mostInFlight = 8
	// Four pieces cover the round trip of a serial line, and the pulls for them are short.
	fewestPulls  = 4
	roomForCalls = 64
	keepAlive    = time.Second
)

type phase int

const (
	opening   phase = iota // the call is repeated until the node agrees
	flowing                // pieces go
	closing                // the node has it all, and the call is repeated until its answer
	cancelled              // CANCEL is repeated
)

// A step is a PIECE, PULL or END that has had no reply.
type step struct {
	serial uint8
	// round counts how often the transfer had gone back when this was sent.
	round     int
	offset    int64
	size      int
	isEnd     bool
	lineBytes int
	sentAt    Time
}

// A Transfer is the host's side of an upload or a download.
type Transfer struct {
	IsDownload bool
	// Moved is called when Buffered may have changed. It may not call the End.
	Moved func()

	call                     *Call
	phase                    phase
	piece, window, mostSteps int

	// done counts the bytes that the node has taken, or that came from it, and check is their CRC-32.
	done  int64
	check uint32
	// buffer has an upload's bytes from done on, or those of a download that the driver has yet to take.
	buffer []byte
	// whole is set once the last byte is known.
	whole bool

	// offset is that of the next piece, and furthest the most that it has been.
	offset, furthest     int64
	flight               []step
	flightBytes          int
	serial               uint8
	round                int
	held                 bool
	endIsOut, endWasSent bool
	// probes counts those since the last reply, and stalls the holds since a download last moved.
	probes, stalls        int
	heardAt, lastActionAt Time
	// clearedUntil is when the last step that had a reply was sent. Nothing older is in the node's queue.
	clearedUntil Time
}

// Buffered returns the bytes that the transfer holds. They stay valid until Consume.
func (t *Transfer) Buffered() []byte { return t.buffer }

// Consume drops the first n bytes that a download holds.
func (t *Transfer) Consume(n int) { t.buffer = t.buffer[n:] }

// Supply adds to an upload, which should hold little more than [TransferBuffer]. It reports false past [LargestTransfer].
func (t *Transfer) Supply(data []byte, last bool) bool {
	if t.done+int64(len(t.buffer)+len(data)) > LargestTransfer {
		return false
	}
	t.buffer, t.whole = append(t.buffer, data...), last
	return true
}

func pieceLineSize(n int) int { return LineSize(pieceHeaderSize + n) }

func (t *Transfer) start(now Time, call *Call, node Announcement) {
	t.call, t.heardAt = call, now
	t.window = node.Queue - min(roomForCalls, node.Queue/4)
	t.piece, t.mostSteps = min(max(node.Piece, 1), largestPiece), mostInFlight
	if t.IsDownload {
		t.mostSteps = min(max(t.window/pieceLineSize(t.piece), fewestPulls), mostInFlight)
		return
	}
	// With fewer than three in flight, the line would idle for a reply.
	for t.piece > smallestPiece && 3*pieceLineSize(t.piece) > t.window {
		t.piece--
	}
}

// finishing notes WORKING, which follows an END that the node has taken.
func (t *Transfer) finishing(now Time) {
	if t.phase == flowing && t.endWasSent {
		t.phase, t.flight, t.flightBytes = closing, nil, 0
		t.call.working, t.call.retry = true, retry{sentAt: now, tries: 1}
	}
}

func (t *Transfer) isInFlight() bool { return t != nil && len(t.flight) > 0 }

// mayShareQueueWith reports whether a call's last copy may still share the node's queue with steps.
func (t *Transfer) mayShareQueueWith(call *Call) bool {
	return t.isInFlight() && call.retry.tries > 0 && call.retry.sentAt >= t.clearedUntil
}

// next returns a step for which there is room, unless a call waits for that, or else a probe if one is due.
func (t *Transfer) next(clock *clock, trip *roundTrip, fitsQueue func(lineBytes int) bool, callWaits bool) (Frame, bool) {
	if t.phase != flowing {
		return Frame{}, false
	}
	if s, ok := t.nextStep(); ok && !callWaits && t.probes == 0 && len(t.flight) < t.mostSteps &&
		(len(t.flight) == 0 || t.flightBytes+s.lineBytes <= t.window) && fitsQueue(s.lineBytes) {
		if len(t.flight) == 0 {
			t.lastActionAt = clock.now
		}
		return t.send(clock.now, s), true
	}
	wait := keepAlive
	if len(t.flight) == 0 && t.held && !t.IsDownload {
		// The node says when the hold ends, so this only covers a loss.
		wait = max(firstWait, trip.wait(0, 0))
	} else if len(t.flight) > 0 || t.held {
		// Probes pile up at a node that has stalled, and nothing says when a download's hold ends, so their waits double.
		wait = min(trip.wait(pieceLineSize(t.piece), 0)<<min(t.probes+max(t.stalls-1, 0), 8), max(keepAlive, trip.wait(0, 0)))
	}
	if len(t.flight) > 0 && !fitsQueue(t.stepOf(0).lineBytes) {
		// Only a long silence makes a loss likelier than a full queue.
		wait = max(wait, keepAlive)
	}
	if !clock.due(t.lastActionAt + wait) {
		return Frame{}, false
	}
	t.lastActionAt = clock.now
	if len(t.flight) > 0 {
		t.probes++
	}
	return t.send(clock.now, t.stepOf(0)), true
}

func (t *Transfer) stepOf(size int) step {
	if t.IsDownload {
		return step{offset: t.offset, size: size, lineBytes: pieceLineSize(2)}
	}
	return step{offset: t.offset, size: size, lineBytes: pieceLineSize(size)}
}

func (t *Transfer) nextStep() (step, bool) {
	end := step{offset: t.offset, isEnd: true, lineBytes: pieceLineSize(4)}
	if t.held || t.endIsOut {
		return step{}, false
	}
	if t.IsDownload {
		// The node learns of success only once the driver has disposed of every byte.
		if t.whole {
			end.offset = t.done
			return end, len(t.buffer) == 0
		}
		return t.stepOf(t.piece), len(t.buffer)+int(t.offset-t.done) < TransferBuffer
	}
	unsent := len(t.buffer) - int(t.offset-t.done)
	if unsent == 0 {
		return end, t.whole
	}
	return t.stepOf(min(unsent, t.piece)), unsent >= t.piece || t.whole || len(t.flight) == 0
}

func (t *Transfer) send(now Time, s step) Frame {
	t.serial++
	s.serial, s.round, s.sentAt = t.serial, t.round, now
	t.flight, t.flightBytes = append(t.flight, s), t.flightBytes+s.lineBytes
	t.offset += int64(s.size)
	t.furthest = max(t.furthest, t.offset)
	header := func(kind byte) message { return begin(kind).u8(s.serial).u32(uint32(s.offset)) }
	switch {
	case s.isEnd:
		t.endIsOut, t.endWasSent = true, true
		return header(kindEnd).u32(crc32.Update(t.check, crc32.IEEETable, t.buffer)).frame(t.call.txID)
	case t.IsDownload:
		return header(kindPull).u16(uint16(s.size)).frame(t.call.txID)
	}
	return header(kindPiece).data(t.buffer[s.offset-t.done:][:s.size]).frame(t.call.txID)
}

// land takes the step with this serial out of the flight, with all before it.
func (t *Transfer) land(serial uint8) (landed step, ok bool) {
	i := slices.IndexFunc(t.flight, func(s step) bool { return s.serial == serial })
	if i < 0 {
		return step{}, false
	}
	landed, t.clearedUntil = t.flight[i], t.flight[i].sentAt
	for _, s := range t.flight[:i+1] {
		t.flightBytes -= s.lineBytes
	}
	t.flight = slices.Delete(t.flight, 0, i+1)
	return landed, true
}

func (t *Transfer) receive(now Time, trip *roundTrip, kind byte, in *fields) error {
	serial, offset, held := in.u8(), in.u32(), false
	if kind == kindProgress {
		held = in.u8() != 0
	}
	if in.short || t.phase == closing {
		return nil
	}
	t.phase, t.lastActionAt = flowing, now
	s, isReply := t.land(serial)
	if isReply {
		t.probes = 0
		trip.measure(now-s.sentAt, s.lineBytes+pieceLineSize(len(in.rest)))
	}

	var err error
	switch {
	case !t.IsDownload && kind == kindProgress:
		err = t.taken(int64(offset - uint32(t.done)))
	case t.IsDownload && kind != kindProgress && isReply && s.offset == t.done && s.size > 0 && !t.whole:
		err = t.arrived(s, offset, in.rest)
	}
	current := isReply && s.round == t.round
	// Pulls behind one that was held are refused for their offset, which says nothing of the hold.
	if !t.IsDownload || current || !isReply {
		t.held = held
	}
	if t.IsDownload && current && held {
		t.stalls++
	}
	if current && (s.offset+int64(s.size) > t.done || s.isEnd || t.endIsOut && !t.endInFlight()) {
		t.round++
		t.offset, t.endIsOut = t.done, false
	}
	t.offset = max(t.offset, t.done)
	if t.IsDownload && t.whole {
		t.offset = t.done
	}
	return err
}

func (t *Transfer) endInFlight() bool {
	return slices.ContainsFunc(t.flight, func(s step) bool { return s.isEnd })
}

func (t *Transfer) taken(n int64) error {
	if t.done+n > t.furthest {
		return fmt.Errorf("%w: it claims bytes that were never sent", ErrNonsense)
	}
	t.advance(t.buffer[:n])
	t.buffer = t.buffer[n:]
	return nil
}

func (t *Transfer) arrived(pull step, offset uint32, data []byte) error {
	if offset != uint32(pull.offset) || len(data) > pull.size {
		return fmt.Errorf("%w: it sent bytes that were not asked for", ErrNonsense)
	}
	if t.done+int64(len(data)) > LargestTransfer {
		return fmt.Errorf("%w: its download is longer than 4 GiB", ErrNonsense)
	}
	t.buffer, t.whole = append(t.buffer, data...), len(data) < pull.size
	t.stalls = 0
	t.advance(data)
	return nil
}

func (t *Transfer) advance(data []byte) {
	t.done += int64(len(data))
	t.check = crc32.Update(t.check, crc32.IEEETable, data)
	if t.Moved != nil {
		t.Moved()
	}
}
