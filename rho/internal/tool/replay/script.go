// Package replay plays the node's side of a capture to whoever connects.
//
// The recorded bytes alone would not serve a program: its calls have other tx_ids, and on a channel it has its own
// greeting. So a link plays the node. It publishes the events at their times, and answers each call from the capture.
package replay

import (
	"errors"
	"io"
	"math"
	"time"

	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/internal/wire/outline"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// A Script is what must be known of a capture before it is played. The events stay in the file.
type Script struct {
	file io.ReaderAt
	// Length is the time from the first record to the last.
	Length time.Duration
	// Cut is set if the capture was cut off.
	Cut   bool
	start time.Time
	lives []*life
}

// A life is the node from one start to the next.
type life struct {
	// first is the number of the record with which it begins.
	first  int64
	format int
	build  string
	*firmware
}

// A firmware is what the lives with one schema share.
type firmware struct {
	description string
	// rpcs is keyed by the id of the request, and is empty with no schema.
	rpcs          map[uint16]*schema.RPC
	edgeResponses map[uint16]bool
	answers       map[uint16]*answers
}

func newFirmware(recorded *capture.Schema) *firmware {
	f := &firmware{description: string(recorded.Description()), rpcs: map[uint16]*schema.RPC{}, answers: map[uint16]*answers{}, edgeResponses: map[uint16]bool{}}
	// Without a schema the frames can still be played.
	if s, err := recorded.Load(); err == nil {
		if f.description == "" {
			f.description = string(outline.DescribeSchema(s, outline.Full))
		}
		for _, namespace := range s.Namespaces {
			for _, rpc := range namespace.RPCs {
				f.rpcs[rpc.Request.ID], f.edgeResponses[rpc.Response.ID] = rpc, rpc.IsEdge()
			}
		}
	}
	return f
}

// isCall reports whether a frame of the node's is a call of its own, and no answer.
func (f *firmware) isCall(frame link.Frame) bool {
	return frame.TxID != 0 && f.rpcs[frame.MsgID] != nil && f.rpcs[frame.MsgID].IsEdge()
}

// Load reads a capture through once.
func Load(file io.ReaderAt) (*Script, error) {
	l := loader{Script: &Script{file: file}, firmwares: map[*capture.Schema]*firmware{}, waiting: map[uint16]*exchange{}}
	records := l.open()
	for number := int64(0); ; number++ {
		r, err := records.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if number == 0 {
			l.start = r.Time
		}
		l.Length = max(l.Length, r.Time.Sub(l.start))
		l.followLives(r, number)
		l.followCalls(l.late.Unwrap(r), records.Mark())
	}
	if l.Cut = records.WasCut(); len(l.lives) == 0 {
		return nil, errors.New("the capture has no frame from a node")
	}
	l.lives[0].first = 0
	return l.Script, nil
}

func (s *Script) open() *capture.Reader {
	return capture.NewReader(io.NewSectionReader(s.file, 0, math.MaxInt64))
}

type loader struct {
	*Script
	firmwares map[*capture.Schema]*firmware
	late      capture.LateAnswers
	// reopened is set from a stream's start until the node's first frame on it.
	reopened bool
	seq      uint8
	// waiting has the host's calls that have had no answer, by tx_id.
	waiting map[uint16]*exchange
	// overheard has those of other programs, oldest first.
	overheard []*exchange
	all       []*answers
	// kept is the weight of all answers, and waitingSize that of the calls.
	kept, waitingSize int
}

func (l *loader) current() *life { return l.lives[len(l.lives)-1] }

func (l *loader) followLives(r capture.Record, number int64) {
	l.reopened = l.reopened || r.Kind == capture.Up
	if r.Kind != capture.Frame || r.From != capture.Node {
		return
	}
	if l.firmwares[r.Schema] == nil {
		l.firmwares[r.Schema] = newFirmware(r.Schema)
	}
	announcement, announces := r.Announcement()
	// A node that nobody greets announces itself each second, so only a count that starts again shows a boot.
	booted := announces && announcement.Number == 0 && r.Seq == 0 && l.seq != lastSeq
	if len(l.lives) == 0 || r.Format != l.current().format || l.firmwares[r.Schema] != l.current().firmware || r.Format == 2 && (booted || l.reopened) {
		l.lives = append(l.lives, &life{first: number, format: r.Format, firmware: l.firmwares[r.Schema]})
	}
	if l.reopened, l.seq = false, r.Seq; announces {
		l.current().build = announcement.Build
	}
}

const lastSeq = 63
