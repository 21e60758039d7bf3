package link

import (
	"context"
	"errors"
	"io"

	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

// serve starts to answer a request in format 1, and reports whether the peer will get an answer.
func (s *session) serve(r route, frame Frame) bool {
	if r.use != shape.Serve {
		return s.refuse(frame.TxID, CodeNotSupported)
	}
	if s.serving.Load() >= maxServing {
		return s.refuse(frame.TxID, CodeBusy)
	}
	request := frame.clone()
	s.serving.Add(1)
	go func() {
		answer := r.answer(r.handler(s.ctx, request.Payload, nil))
		answer.TxID = request.TxID
		// The place is free before the peer has the answer, and so before it can call again.
		s.reply(answer, func() { s.serving.Add(-1) })
	}()
	return true
}

// reply fails only when the session has ended, and nobody is left to tell.
func (s *session) reply(frame Frame, taken func()) { _ = s.start(s.ctx, frame, outgoing{taken: taken}) }

// answer returns the frame for a handler's result, with no tx_id.
func (r route) answer(response []byte, err error) Frame {
	answer := Frame{MsgID: r.responseID, Payload: response}
	code := CodeFail
	if err != nil {
		failure := failureOf(err)
		answer, code = failure.frame(0), failure.Code
	}
	if answer.MsgID == 0 || len(answer.Payload) > MaxPayload {
		return (&CallError{Code: code}).frame(0)
	}
	return answer
}

func failureOf(err error) *CallError {
	var failure interface {
		FailureCode() int32
		FailureDetail() []byte
	}
	if errors.As(err, &failure) {
		return &CallError{Code: Code(failure.FailureCode()), Detail: failure.FailureDetail()}
	}
	return &CallError{Code: CodeFail}
}

// serveOnChannel starts to answer a new request. It runs under the driver's lock.
func (c *Conn) serveOnChannel(s *session, now channel.Time, request *channel.Request, frame Frame) {
	d := &c.driver
	r, _ := c.options.Mux.lookup(frame.MsgID)
	refuse := func(code Code) { d.end.Answer(request, FailureID, channel.Failure(int32(code), nil)) }
	switch {
	case r.handler == nil:
		refuse(CodeNotFound)
		return
	case r.use != shape.Serve && d.node == nil:
		refuse(CodeNotSupported)
		return
	case len(frame.Payload) == 0 && d.node == nil:
		// This only asks whether the host serves the rpc.
		refuse(CodeProtocol)
		return
	case s.serving.Load() >= maxServing:
		refuse(CodeBusy)
		return
	}
	ctx, cancel := context.WithCancel(s.ctx)
	request.Forgotten = cancel
	handle := func(payload []byte) ([]byte, error) { return c.handleChecked(ctx, s, r, request.Firmware, payload) }
	if r.use != shape.Serve {
		t := &servedTransfer{ctx: ctx, driver: d, moved: make(chan struct{}, 1)}
		t.end = d.node.BeginTransfer(now, request, r.use == shape.Download, func() { signal(t.moved) })
		handle = func(payload []byte) ([]byte, error) { return t.handle(r, payload) }
	}
	payload := frame.clone().Payload
	s.serving.Add(1)
	go func() {
		defer cancel()
		answer := r.answer(handle(payload)).clone()
		s.serving.Add(-1)
		d.work(func(channel.Time) {
			d.end.Answer(request, answer.MsgID, answer.Payload)
			d.hub.Copy(channel.Frame(answer), nil)
		})
	}()
}

// handleChecked runs a handler for a node's call, between the node's layouts and the program's.
func (c *Conn) handleChecked(ctx context.Context, s *session, r route, caller *channel.Firmware, request []byte) ([]byte, error) {
	if caller == nil || r.layout.Layout == nil {
		return r.handler(ctx, request, nil)
	}
	refuse := func(err error) ([]byte, error) {
		_ = c.countLayoutError(err)
		return nil, &CallError{Code: CodeProtocol}
	}
	pairing, err := c.pair(ctx, s, caller, r.layout, shape.Serve)
	if err != nil {
		return refuse(err)
	}
	if request, err = convert(pairing.Request, request); err != nil {
		return refuse(err)
	}
	response, err := r.handler(ctx, request, nil)
	if err == nil {
		if response, err = convert(pairing.Response, response); err != nil {
			return refuse(err)
		}
		return response, nil
	}
	failure := failureOf(err)
	if len(failure.Detail) > 0 {
		if failure.Detail, err = convert(pairing.Failure, failure.Detail); err != nil {
			return refuse(err)
		}
	}
	return nil, failure
}

var errTransferFailed = errors.New("the transfer was cancelled, cut or damaged")

// A servedTransfer is the data of a transfer, as its handler in a Go node reads or writes it.
type servedTransfer struct {
	ctx    context.Context
	driver *driver
	end    *channel.NodeTransfer
	moved  chan struct{}
}

// handle holds a response back until the host has vouched for every byte.
func (t *servedTransfer) handle(r route, request []byte) ([]byte, error) {
	response, err := r.handler(t.ctx, request, t)
	switch {
	case err != nil:
	case r.use == shape.Upload:
		_, err = io.Copy(io.Discard, t)
	default:
		err = t.until(func() bool {
			t.end.Give(nil, true)
			return t.end.Verified()
		})
	}
	return response, err
}

func (t *servedTransfer) until(done func() bool) error {
	for {
		var isDone, failed bool
		t.driver.work(func(channel.Time) {
			failed = t.end.Failed()
			isDone = !failed && done()
		})
		switch {
		case isDone:
			return nil
		case failed, !nextMove(t.ctx, t.moved, nil):
			return errTransferFailed
		}
	}
}

// Read gives io.EOF only once the whole has passed its check.
func (t *servedTransfer) Read(p []byte) (n int, err error) {
	err = t.until(func() bool {
		n = t.end.Take(p)
		return n > 0 || len(p) == 0 || t.end.Verified()
	})
	if err == nil && n == 0 && len(p) > 0 {
		err = io.EOF
	}
	return n, err
}

func (t *servedTransfer) Write(p []byte) (n int, err error) {
	err = t.until(func() bool {
		n += t.end.Give(p[n:], false)
		return n == len(p)
	})
	return n, err
}

// publishEvents runs each of the Mux's sources for as long as a session lasts.
func (c *Conn) publishEvents(s *session) {
	for started := 0; ; {
		sources, added := c.options.Mux.sourcesFrom(started)
		for _, source := range sources {
			go c.publish(s, source)
		}
		started += len(sources)
		select {
		case <-added:
		case <-s.ctx.Done():
			return
		}
	}
}

func (c *Conn) publish(s *session, source eventSource) {
	ctx := context.WithValue(s.ctx, layoutKey{}, source.layout)
	for payload, err := range source.samples(s.ctx) {
		var skipped interface{ SampleSkipped() bool }
		switch {
		case err == nil:
			// A sample that the node cannot take has been counted and reported, and the next may fit.
			_ = c.Send(ctx, source.layout.ID, payload)
		case !errors.As(err, &skipped) || !skipped.SampleSkipped():
			return
		}
		if ctx.Err() != nil {
			return
		}
	}
}
