package console

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/internal/tool/console/history"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/link/serial"
)

const (
	// A silent peer is greeted for a moment, now and then: it may be a boot loader or a plain link, which has no use for greetings.
	greetingTime, greetingRest = time.Second, 5 * time.Second
	// describingTime bounds one attempt, after which the next goes on where that stopped.
	describingTime = 10 * time.Second
	// Text with no zero after it is shown once it is this old, up to its last so many bytes.
	unfinishedAge, unfinishedSize = 500 * time.Millisecond, 4096
)

// A node is a live link, as a source.
type node struct {
	options  Options
	history  *history.History
	conn     *link.Conn
	recorder recorder
	calls    callLog

	// ctx ends when the node is closed, and work counts the goroutines that it then waits for.
	ctx  context.Context
	end  context.CancelFunc
	work sync.WaitGroup
	// undescribed is signalled by each frame of a channel whose description is not at hand.
	undescribed chan struct{}

	mu    sync.Mutex
	state link.State
	cause error
	heard bool
	// unfinished is what has come since the last zero, from the time unfinishedAt.
	unfinished   []byte
	unfinishedAt time.Time
}

func dial(ctx context.Context, options Options, into *history.History) (*node, error) {
	n := &node{options: options, history: into, undescribed: make(chan struct{}, 1), recorder: recorder{folder: options.RecordDir}}
	peer := options.Peer
	peer.Tap = &capture.Tap{OnRecord: n.take, Schema: options.Schema}
	var err error
	if n.conn, err = peer.Dial(ctx, link.Options{Redial: true, OnState: n.setState, OnBytes: n.hear}); err != nil {
		return nil, err
	}
	n.ctx, n.end = context.WithCancel(context.Background())
	n.start(n.learnSchema)
	n.start(n.releaseWaiting)
	return n, nil
}

func (n *node) start(work func()) {
	n.work.Add(1)
	go func() {
		defer n.work.Done()
		work()
	}()
}

func (n *node) close() {
	n.calls.close()
	n.end()
	_ = n.conn.Close()
	n.work.Wait()
}

func (n *node) take(r capture.Record) {
	n.recorder.write(r)
	_ = n.history.Add(r) // Only a capture's history can fail.
	if r.Kind == capture.Up || r.Format == 2 && r.From == capture.Node && r.Schema.Description() == nil {
		select {
		case n.undescribed <- struct{}{}:
		default:
		}
	}
}

// learnSchema makes the link fetch the description of each firmware. The tap overhears it.
func (n *node) learnSchema() {
	for n.options.Peer.FrameFormat != 1 {
		select {
		case <-n.ctx.Done():
			return
		case <-n.undescribed:
		case <-time.After(greetingRest):
			if n.options.Schema != nil || n.conn.Peer().FrameFormat != 0 {
				continue
			}
		}
		greeting, cancel := context.WithTimeout(n.ctx, greetingTime)
		peer, err := n.conn.Greet(greeting)
		// The tap tells of a new stream just before the link has it.
		for errors.Is(err, link.ErrDown) && sleep(greeting, 10*time.Millisecond) {
			peer, err = n.conn.Greet(greeting)
		}
		if cancel(); peer.FrameFormat == 2 {
			describing, cancel := context.WithTimeout(n.ctx, describingTime)
			_, _ = n.conn.Description(describing)
			cancel()
			sleep(n.ctx, 50*time.Millisecond)
		}
	}
}

func (n *node) releaseWaiting() {
	for sleep(n.ctx, time.Second/4) {
		n.history.Release(time.Now())
	}
}

// sleep reports whether ctx has lasted.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

func (n *node) setState(state link.State, cause error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.state, n.cause, n.unfinished = state, cause, nil
}

func (n *node) hear(data []byte) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if zero := bytes.LastIndexByte(data, 0); zero >= 0 {
		n.unfinished, data = n.unfinished[:0], data[zero+1:]
	}
	if len(n.unfinished) == 0 && len(data) > 0 {
		n.unfinishedAt = time.Now()
	}
	n.heard, n.unfinished = true, append(n.unfinished, data...)
	n.unfinished = n.unfinished[max(0, len(n.unfinished)-unfinishedSize):]
}

func (n *node) status() sourceStatus {
	greeted := n.conn.Peer()
	n.mu.Lock()
	defer n.mu.Unlock()
	peer := n.options.Peer
	status := sourceStatus{Kind: "live", Address: peer.Address, State: "down", Heard: n.heard}
	status.Progress = float64(greeted.DescriptionFetched) / float64(max(1, greeted.DescriptionSize))
	switch {
	case n.state == link.Up:
		status.State = "up"
	case errors.Is(n.cause, io.EOF):
		status.Cause = "the node hung up"
	case n.cause != nil:
		status.Cause = n.cause.Error()
	}
	if time.Since(n.unfinishedAt) > unfinishedAge && history.IsText(n.unfinished) {
		status.Unfinished = bytes.Clone(n.unfinished)
	}
	if at := strings.LastIndexByte(peer.Address, '@'); peer.IsSerial() {
		if status.Baud = serial.DefaultBaudRate; at >= 0 {
			status.Baud, _ = strconv.Atoi(peer.Address[at+1:])
		}
	}
	return status
}
