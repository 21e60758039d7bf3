package link

import (
	"context"
	"errors"
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

// An errand is a call, a transfer or an event on its way to the peer, in whichever format that speaks.
type errand struct {
	use               shape.Use
	msgID, responseID uint16
	payload           []byte
	// pump moves a transfer's bytes until the call has ended. It reads and writes the user's streams.
	pump func(ctx context.Context, t *channel.Transfer, moved, ended <-chan struct{}) error
}

// edgeKey holds the id of a request to an @edge service. Generated code spells it too.
type edgeKey = struct{ RhoEdge struct{} }

// errToChannel ends a call in format 1 that may go again in format 2.
var errToChannel = errors.New("the peer has a channel")

// run returns the payload of the errand's response.
func (c *Conn) run(ctx context.Context, e errand) (response []byte, err error) {
	s, err := c.liveSession()
	if err != nil {
		return nil, err
	}
	if e.msgID == 0 || len(e.payload) > MaxPayload {
		_, err := AppendFrame(nil, Frame{MsgID: e.msgID, Payload: e.payload})
		return nil, cannotSend(e.msgID, len(e.payload), err)
	}
	d, began := &c.driver, c.driver.now()
	defer func() {
		if err != nil && ctx.Err() != nil && d.host != nil && e.use != shape.Publish {
			d.work(func(now channel.Time) { d.host.GaveUp(now, began) })
		}
	}()
	for wentPlain := false; ; {
		d.mu.Lock()
		plain, mayHaveRun := d.speaksPlain(), wentPlain && d.host.HeardPlain()
		d.mu.Unlock()
		switch {
		case mayHaveRun:
			return nil, fmt.Errorf("%w: it changed its frame format during the call", ErrRestarted)
		case !plain || wentPlain:
			response, err = c.runOnChannel(ctx, s, e)
		case e.pump != nil:
			err = c.findChannel(ctx, s, e.msgID)
		case ctx.Value(edgeKey{}) == e.msgID:
			err = fmt.Errorf("a call to the edge: %w; to play a channel's node, set Options.Node", ErrNoChannel)
		case e.use == shape.Publish:
			err = s.send(ctx, Frame{MsgID: e.msgID, Payload: e.payload})
		default:
			response, err = c.callPlain(ctx, s, e)
			wentPlain = true
		}
		if !errors.Is(err, errToChannel) && !errors.Is(err, channel.ErrReroute) {
			return response, err
		}
		if err := context.Cause(s.ctx); err != nil {
			return nil, err
		}
	}
}

func cannotSend(msgID uint16, size int, cause error) error {
	return fmt.Errorf("cannot send %d bytes under id %d: %w", size, msgID, cause)
}

// A ticket ties a frame of the channel to the goroutine that waits for it.
type ticket struct {
	ctx    context.Context
	ended  chan struct{}
	answer Frame
	err    error
}

func (c *Conn) runOnChannel(ctx context.Context, s *session, e errand) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	pairing, firmware, err := c.pairWithNode(ctx, s, e.msgID, e.use)
	if err != nil {
		return nil, err
	}
	outward := pairing.Request
	if e.use == shape.Publish {
		outward = pairing.Message
	}
	// The writer may still be reading it when the caller has given up.
	payload, err := convertToCopy(outward, e.payload)
	if err != nil {
		return nil, c.countLayoutError(err)
	}
	call := &channel.Call{MsgID: e.msgID, ResponseID: e.responseID, IsEvent: e.use == shape.Publish, Payload: payload, For: firmware}
	answer, err := c.submit(ctx, s, call, e, max(pairing.Response.Room(), pairing.Failure.Room()))
	if err != nil || e.use == shape.Publish {
		return nil, err
	}
	response, err := outcomeOf(answer)
	if failure := (*CallError)(nil); errors.As(err, &failure) && len(failure.Detail) > 0 {
		if failure.Detail, err = convertBeside(pairing.Failure, failure.Detail); err != nil {
			return nil, fmt.Errorf("%w, and %w", c.countLayoutError(err), failure)
		}
		return nil, failure
	}
	if err != nil {
		return nil, err
	}
	response, err = convertBeside(pairing.Response, response)
	return response, c.countLayoutError(err)
}

// submit hands a call to the channel, and waits for its answer, or for an event to be written. The answer has that much room after it.
func (c *Conn) submit(ctx context.Context, s *session, call *channel.Call, e errand, room int) (Frame, error) {
	d, t := &c.driver, &ticket{ctx: ctx, ended: make(chan struct{})}
	call.Tag = t
	call.Done = func(answer channel.Frame, err error) {
		t.answer, t.err = Frame{MsgID: answer.MsgID, TxID: answer.TxID, Payload: copyWithRoom(answer.Payload, room)}, err
		if err == nil {
			d.hub.Copy(answer, call)
		}
		close(t.ended)
	}
	var moved chan struct{}
	if e.pump != nil {
		moved = make(chan struct{}, 1)
		call.Transfer = &channel.Transfer{IsDownload: e.use == shape.Download, Moved: func() { signal(moved) }}
	}
	d.work(func(now channel.Time) {
		if d.session != s || d.isPlain() {
			call.Done(channel.Frame{}, channel.ErrReroute)
			return
		}
		d.end.Submit(now, call)
	})
	abandon := func() { d.work(func(now channel.Time) { d.end.Abandon(now, call) }) }

	var err error
	if e.pump != nil {
		// The user's stream may hold the pump up, and the node must be told regardless.
		defer context.AfterFunc(ctx, abandon)()
		pumpCtx, stop := s.join(ctx)
		defer stop()
		err = e.pump(pumpCtx, call.Transfer, moved, t.ended)
	}
	if err == nil {
		_, err = await(ctx, s, t.ended)
	}
	if err != nil {
		abandon()
		return Frame{}, err
	}
	if t.err == nil && e.use != shape.Publish {
		s.output.answered(t.answer.TxID)
	}
	if t.err != nil && s.ctx.Err() != nil {
		return Frame{}, context.Cause(s.ctx)
	}
	return t.answer, publicError(t.err)
}

// outcomeOf returns the response or the failure in an answer.
func outcomeOf(answer Frame) ([]byte, error) {
	if answer.MsgID != FailureID {
		return answer.Payload, nil
	}
	if failure, ok := ParseFailure(answer.Payload); ok {
		return nil, failure
	}
	return nil, &CallError{Code: CodeProtocol}
}
