package replay

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"sort"
	"time"

	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

const (
	// mostKept bounds the memory for answers. Past it, the rpc that has most lets every second one go.
	mostKept         = 32 << 20
	exchangeOverhead = 256
	// mostCompared is how far to either side an answer to the same request is sought.
	mostCompared  = 4096
	mostOverheard = 256
)

// The kinds of a channel's own messages that make a call a transfer.
const (
	kindUploadPiece   = 0x06
	kindPull          = 0x07
	kindEnd           = 0x08
	kindDownloadPiece = 0x86
)

// An exchange is a call of the host's and its answer.
type exchange struct {
	request, answer link.Frame
	// at is when the call was made, from the start of the capture, and took how long the answer was in coming.
	at, took time.Duration
	transfer schema.Transfer
	// mark is the place of the call, from which a download's pieces are read again.
	mark capture.Mark
}

func (e *exchange) weight() int {
	return len(e.request.Payload) + len(e.answer.Payload) + exchangeOverhead
}

// answers holds the exchanges of one rpc, in the order in which they ended.
type answers struct {
	responseID uint16
	transfer   schema.Transfer
	exchanges  []*exchange
	// Of those seen, one in each stride is kept.
	seen, stride int
	weight       int
}

func (l *loader) followCalls(r capture.Record, mark capture.Mark) {
	call := l.waiting[r.Frame.TxID]
	switch {
	case r.Kind == capture.Up, l.waitingSize > mostKept:
		l.waiting, l.waitingSize, l.overheard = map[uint16]*exchange{}, 0, nil
	case r.Kind != capture.Frame:
	case r.Frame.TxID == 0:
		if r.From == capture.Node {
			l.overhear(r)
		}
	case r.Frame.MsgID == 0:
		if call != nil && r.From == capture.Host && call.transfer == schema.NoTransfer {
			call.transfer = transferOf(r)
		}
	case r.From == capture.Host:
		// A repeat is the same call.
		isRepeat := call != nil && call.request.MsgID == r.Frame.MsgID && bytes.Equal(call.request.Payload, r.Frame.Payload)
		if !isRepeat && !l.isHostsAnswer(r.Frame) {
			l.waiting[r.Frame.TxID] = &exchange{request: r.Frame, at: r.Time.Sub(l.start), mark: mark}
			l.waitingSize += l.waiting[r.Frame.TxID].weight()
		}
	case call != nil && !l.current().isCall(r.Frame):
		delete(l.waiting, r.Frame.TxID)
		l.waitingSize -= call.weight()
		call.answer, call.took = r.Frame, r.Time.Sub(l.start)-call.at
		l.keep(call)
	}
}

// overhear pairs the calls and answers of a shared port's other programs, which come with no tx_id.
// A response is taken for the oldest call of its rpc, and a failure for the latest call of all.
func (l *loader) overhear(r capture.Record) {
	rpcs, now := l.current().rpcs, r.Time.Sub(l.start)
	if rpcs[r.Frame.MsgID] != nil {
		l.overheard = append(l.overheard[max(0, len(l.overheard)-mostOverheard):], &exchange{request: r.Frame, at: now})
		return
	}
	i := slices.IndexFunc(l.overheard, func(e *exchange) bool {
		return rpcs[e.request.MsgID] != nil && rpcs[e.request.MsgID].Response.ID == r.Frame.MsgID
	})
	if r.Frame.MsgID == link.FailureID {
		i = len(l.overheard) - 1
	}
	if i < 0 {
		return
	}
	call := l.overheard[i]
	l.overheard = slices.Delete(l.overheard, i, i+1)
	// The bytes of another program's download were not seen.
	if rpc := rpcs[call.request.MsgID]; rpc != nil && !rpc.IsEdge() && rpc.Transfer() != schema.Download {
		call.answer, call.took = r.Frame, now-call.at
		l.keep(call)
	}
}

// isHostsAnswer matters because each side of a channel numbers its own calls.
func (l *loader) isHostsAnswer(frame link.Frame) bool {
	return frame.MsgID == link.FailureID || len(l.lives) > 0 && l.current().edgeResponses[frame.MsgID]
}

func transferOf(r capture.Record) schema.Transfer {
	if _, pulls := r.Own(kindPull); pulls {
		return schema.Download
	}
	_, sends := r.Own(kindUploadPiece)
	if _, ends := r.Own(kindEnd); sends || ends {
		return schema.Upload
	}
	return schema.NoTransfer
}

func (l *loader) keep(e *exchange) {
	f := l.current().firmware
	a := f.answers[e.request.MsgID]
	if a == nil {
		a = &answers{stride: 1}
		f.answers[e.request.MsgID], l.all = a, append(l.all, a)
	}
	if e.answer.MsgID != link.FailureID {
		a.responseID = e.answer.MsgID
	}
	if a.transfer == schema.NoTransfer {
		a.transfer = e.transfer
	}
	if a.seen%a.stride == 0 {
		a.exchanges, a.weight = append(a.exchanges, e), a.weight+e.weight()
		// The first of each rpc is always kept, and does not count.
		if a.seen > 0 {
			l.kept += e.weight()
		}
	}
	if a.seen++; l.kept > mostKept {
		l.kept -= slices.MaxFunc(l.all, func(x, y *answers) int { return x.spare() - y.spare() }).thin()
	}
}

func (a *answers) spare() int { return a.weight - a.exchanges[0].weight() }

// thin returns the weight that it has let go.
func (a *answers) thin() (freed int) {
	var kept []*exchange
	for i, e := range a.exchanges {
		if i%2 == 0 {
			kept = append(kept, e)
		} else {
			freed += e.weight()
		}
	}
	a.exchanges, a.stride, a.weight = kept, 2*a.stride, a.weight-freed
	return freed
}

// nearest returns the exchange with the same request that is nearest to a time, or failing that the nearest of any.
func (a *answers) nearest(request []byte, now time.Duration) *exchange {
	middle := sort.Search(len(a.exchanges), func(i int) bool { return a.exchanges[i].at >= now })
	var best *exchange
	bestIsSame := false
	for _, e := range a.exchanges[max(0, middle-mostCompared):min(len(a.exchanges), middle+mostCompared)] {
		isSame := bytes.Equal(e.request.Payload, request)
		if best == nil || isSame && !bestIsSame || isSame == bestIsSame && (e.at-now).Abs() < (best.at-now).Abs() {
			best, bestIsSame = e, isSame
		}
	}
	return best
}

func (e *exchange) result() ([]byte, error) {
	if e.answer.MsgID != link.FailureID {
		return e.answer.Payload, nil
	} else if failure, ok := link.ParseFailure(e.answer.Payload); ok {
		return nil, failure
	}
	return nil, &link.CallError{Code: link.CodeFail}
}

// download writes the pieces that the node sent for a call, each byte once.
func (s *Script) download(ctx context.Context, e *exchange, out io.Writer) error {
	const headerSize = 5
	var given uint32
	for records := capture.Resume(s.file, e.mark); ctx.Err() == nil; {
		r, err := records.Next()
		if errors.Is(err, io.EOF) || err == nil && r.Time.Sub(s.start) > e.at+e.took {
			return nil
		} else if err != nil {
			return err
		}
		piece, _ := r.Own(kindDownloadPiece)
		if len(piece) <= headerSize || r.Frame.TxID != e.request.TxID {
			continue
		}
		// A piece after a lost one comes again, and one that is repeated may be cut otherwise.
		if known := given - binary.LittleEndian.Uint32(piece[1:]); known < uint32(len(piece)-headerSize) {
			n, err := out.Write(piece[headerSize+known:])
			if given += uint32(n); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}
