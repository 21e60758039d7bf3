//go:build ignore

package support

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"
)

const (
	rhoSSEType = "text/event-stream"
	// rhoKeepAlive is well within the minute after which proxies drop a silent connection.
	rhoKeepAlive = 15 * time.Second
)

// rhoOutlet writes an answer that is a stream: records, server-sent events, or the bytes alone.
// It sends the status only with the first of them, so an early failure is an ordinary answer.
type rhoOutlet struct {
	w           http.ResponseWriter
	r           *http.Request
	rpc         rhoRPC
	contentType string
	control     *http.ResponseController
	deadline    *rhoDeadline
	// ctx is for the handler. It also ends when a write fails.
	ctx    context.Context
	cancel context.CancelFunc

	mu      sync.Mutex
	idle    *time.Timer
	started bool
	// err is why nothing more can be written.
	err    error
	buffer []byte
}

// rhoOpenOutlet answers with records if the caller accepts them, and otherwise with the plain type.
// Unless that is the bytes alone, it starts after firstIdle at the latest. Close it before the handler returns.
func rhoOpenOutlet(w http.ResponseWriter, r *http.Request, rpc rhoRPC, plainType string, firstIdle time.Duration) *rhoOutlet {
	o := &rhoOutlet{w: w, r: r, rpc: rpc, contentType: plainType, control: http.NewResponseController(w), deadline: rhoLiftWriting(w, r)}
	o.ctx, o.cancel = context.WithCancel(r.Context())
	if rhoAccepts(r, rhoRecordsType) {
		o.contentType = rhoRecordsType
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.contentType != rhoWireType {
		o.idle = time.AfterFunc(firstIdle, func() {
			o.mu.Lock()
			defer o.mu.Unlock()
			if o.write(rhoRecordIdle, nil) == nil {
				o.idle.Reset(rhoKeepAlive)
			}
		})
	}
	return o
}

func (o *rhoOutlet) send(kind byte, data []byte) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.write(kind, data)
}

// write needs the lock.
func (o *rhoOutlet) write(kind byte, data []byte) error {
	if o.err != nil {
		return o.err
	}
	if !o.started {
		o.started = true
		header := o.w.Header()
		header.Set("Content-Type", o.contentType)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		// nginx would otherwise hold the stream back until its buffer is full.
		header.Set("X-Accel-Buffering", "no")
	}
	o.deadline.setBusy(true)
	defer o.deadline.setBusy(false)
	_, err := o.w.Write(o.frame(kind, data))
	if err == nil {
		err = o.control.Flush()
	}
	// Behind middleware that cannot flush, the bytes leave when its buffer fills.
	if err != nil && !errors.Is(err, http.ErrNotSupported) {
		o.err = rhoStatusError{rhoStatusHungUp, err}
		o.cancel()
	}
	return o.err
}

func (o *rhoOutlet) frame(kind byte, data []byte) []byte {
	b := o.buffer[:0]
	switch {
	case o.contentType == rhoRecordsType:
		b = append(binary.LittleEndian.AppendUint32(append(b, kind), uint32(len(data))), data...)
	case o.contentType == rhoWireType:
		return data
	case kind == rhoRecordData:
		b = append(append(append(b, "data: "...), data...), "\n\n"...)
	case kind == rhoRecordMissed:
		b = fmt.Appendf(b, "event: missed\ndata: %d\n\n", binary.LittleEndian.Uint64(data))
	case kind == rhoRecordSkipped:
		b = fmt.Appendf(b, "event: skipped\ndata: %s\n\n", data)
	case kind == rhoRecordFailure:
		b = fmt.Appendf(b, "event: failure\ndata: %s\n\n", data)
	case kind == rhoRecordIdle:
		b = append(b, ":\n\n"...)
	}
	o.buffer = b
	return b
}

func (o *rhoOutlet) explain(err error) []byte {
	status, body := rhoExplain(o.r, o.rpc, err)
	// A string, a number and the JSON that was just written cannot fail to encode.
	text, _ := json.Marshal(rhoLateFailure{body, status})
	return text
}

// end writes the response, or else the error. It reports false if the bytes alone were under way, which cannot carry an error.
func (o *rhoOutlet) end(response []byte, err error) (told bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	defer func() { o.err = io.ErrClosedPipe }()
	switch {
	case err != nil && !o.started:
		o.deadline.setBusy(true)
		rhoWriteError(o.w, o.r, o.rpc, rhoBlame(o.r, err))
	case o.contentType == rhoWireType:
		return err == nil && o.write(rhoRecordData, nil) == nil
	case err != nil:
		_ = o.write(rhoRecordFailure, o.explain(err))
	default:
		_ = o.write(rhoRecordResponse, response)
	}
	return true
}

func (o *rhoOutlet) close() {
	o.cancel()
	o.mu.Lock()
	defer o.mu.Unlock()
	o.err = io.ErrClosedPipe
	if o.idle != nil {
		o.idle.Stop()
	}
	o.deadline.close(o.deadline.timeout)
}
