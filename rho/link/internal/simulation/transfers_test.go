package simulation

import (
	"bytes"
	"time"

	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

// A transferWitness makes transfers, and compares how each end saw them finish.
type transferWitness struct {
	*rig
	byID map[uint32]*transfer
	// running is the one that the node has begun and not ended.
	running *transfer
}

// A transfer's first fields are those of its request in testdata/trial.rho.
type transfer struct {
	size uint32
	// The node holds the transfer up for pause at each pauseEvery-th piece, and before its answer.
	pauseEvery uint32
	pause      time.Duration
	// failsAt is the offset at which the node's callback fails, if that is not 0.
	failsAt uint32
	// A fickle node gives other bytes when it is asked for them again.
	fickle      bool
	isDownload  bool
	cancelAfter time.Duration
	then        func()

	// moved counts the bytes that the edge's program has given or taken, and wrong those that were not the content.
	id, moved, wrong uint32
	hostEnded        bool
	began, finished  bool
}

// content is the same function as in testdata/board.c. Packing cannot shorten it.
func content(id, offset uint32) byte { return byte((offset*2654435761 + id*40503) >> 13) }

func (w *transferWitness) begin(t *transfer) {
	t.id = w.newID()
	w.byID[t.id] = t
	w.tally.Transfers++
	mustSucceed := w.calm && t.failsAt == 0 && t.cancelAfter == 0 && !t.fickle
	r := &errand{requestID: idStore, responseID: idStore + 1}
	if t.isDownload {
		r.requestID, r.responseID = idFetch, idFetch+1
	}
	r.request = func(uint32) []byte {
		job := message(t.id, t.size, t.pauseEvery, uint32(t.pause.Milliseconds()), t.failsAt, bit(t.fickle))
		return append(message(), job...)
	}
	r.transfer = func() *channel.Transfer {
		flow := &channel.Transfer{IsDownload: t.isDownload}
		flow.Moved = func() { w.after(0, func() { w.move(t, flow) }) }
		return flow
	}
	r.done = func(answer channel.Frame, err error) {
		t.hostEnded = true
		succeeded := err == nil && answer.MsgID != channel.FailureID
		w.require(succeeded || !mustSucceed, failedInCalm, "transfer %d: %x, %v", t.id, answer, err)
		if succeeded {
			w.require(bytes.Equal(answer.Payload, message(t.id)), wrongAnswer, "transfer %d got %x", t.id, answer)
			w.require(t.moved == t.size && t.wrong == 0, wrongBytes, "the host moved %d of %d in transfer %d, %d of them wrong", t.moved, t.size, t.id, t.wrong)
			w.require(t.finished, endsDisagree, "transfer %d succeeded, and the node did not finish it", t.id)
			w.tally.Transferred++
		}
		if t.then != nil {
			w.after(0, t.then)
		}
	}
	w.edge.begin(r)
	if t.cancelAfter > 0 {
		w.after(t.cancelAfter, func() { w.edge.giveUp(r) })
	}
}

// move plays the program's reader or writer.
func (w *transferWitness) move(t *transfer, flow *channel.Transfer) {
	if t.hostEnded {
		return
	}
	defer w.edge.wake()
	if t.isDownload {
		for _, b := range flow.Buffered() {
			t.wrong += bit(b != content(t.id, t.moved))
			t.moved++
		}
		flow.Consume(len(flow.Buffered()))
		return
	}
	for first := t.size == 0; len(flow.Buffered()) < 4096 && (first || t.moved < t.size); first = false {
		chunk := make([]byte, min(1+w.Uint32N(2000), t.size-t.moved))
		for i := range chunk {
			chunk[i] = content(t.id, t.moved)
			t.moved++
		}
		flow.Supply(chunk, t.moved == t.size)
	}
}

func (w *transferWitness) noted(said note) {
	t := w.byID[said.id]
	if said.kind == noteBegan {
		w.require(!t.began, ranTwice, "transfer %d", t.id)
		w.require(w.running == nil, endsDisagree, "transfer %d began before the last had ended", t.id)
		t.began, w.running = true, t
		return
	}
	w.require(w.running == t, ranTwice, "the end of transfer %d", t.id)
	if w.running = nil; said.kind == noteAborted {
		return
	}
	t.finished = true
	w.require(said.a == t.size && said.b == 0, wrongBytes, "the node moved %d of %d in transfer %d, %d of them wrong", said.a, t.size, t.id, said.b)
	// Only the answer can still be lost, which no protocol prevents.
	w.require(t.moved == t.size && t.wrong == 0, endsDisagree, "the node finished transfer %d, which the host had not", t.id)
}

func (w *transferWitness) nodeDied() { w.running = nil }
