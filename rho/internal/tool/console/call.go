package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"time"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/internal/tool/console/catalog"
)

// longestRequest is more JSON than any frame's payload needs.
const longestRequest = 8 << 20

// An attempt is a call that has been checked and logged.
type attempt struct {
	*loggedCall
	ctx     context.Context
	action  *catalog.Action
	request *dynamic.Message
	log     *callLog
}

// call starts anything but an upload, and answers at once. The outcome comes with the state.
func (n *node) call(r *request) (any, error) {
	text, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, longestRequest))
	if err != nil {
		return nil, err
	}
	a, err := n.prepare(r.query.Get("name"), text, false)
	if err != nil {
		return nil, err
	}
	n.start(func() {
		n.run(a, func() (*dynamic.Message, error) {
			if a.action.Kind == "download" {
				return n.fetch(a)
			}
			ctx, cancel := context.WithTimeout(a.ctx, n.options.Timeout)
			defer cancel()
			if a.action.RPC == nil {
				return nil, dynamic.Publish(ctx, n.conn, a.request)
			}
			return dynamic.Call(ctx, n.conn, a.action.RPC, a.request)
		})
	})
	return a.ID, nil
}

// upload streams the request's body to the node, so it answers only at the end.
func (n *node) upload(r *request) (any, error) {
	// A browser takes an answer that comes before the end of its body for a broken connection.
	defer func() { _, _ = io.Copy(io.Discard, r.Body) }()
	a, err := n.prepare(r.query.Get("name"), []byte(r.query.Get("request")), true)
	if err != nil {
		return nil, err
	}
	n.calls.change(func() { a.Size = max(0, r.ContentLength) })
	n.run(a, func() (*dynamic.Message, error) {
		return dynamic.Upload(a.ctx, n.conn, a.action.RPC, a.request, io.TeeReader(r.Body, a))
	})
	return a.ID, nil
}

// Write counts the bytes of a transfer.
func (a attempt) Write(data []byte) (int, error) {
	a.log.change(func() { a.Moved += int64(len(data)) })
	return len(data), nil
}

func (n *node) prepare(name string, text []byte, isUpload bool) (attempt, error) {
	status := n.history.Status(math.MaxInt64)
	action := n.history.Catalog(status.Edition).Action(name)
	switch {
	case action == nil || action.Kind == "edge":
		return attempt{}, fmt.Errorf("the node has no rpc %q", name)
	case isUpload != (action.Kind == "upload"):
		return attempt{}, fmt.Errorf("%s is an rpc of another kind: %s", name, action.Kind)
	}
	request := dynamic.New(action.Sent)
	if err := cmp.Or(request.UnmarshalJSON(text), request.Validate()); err != nil {
		return attempt{}, err
	}
	wire, err := request.MarshalBinary()
	if err != nil {
		return attempt{}, err
	}
	call := &loggedCall{isTransfer: isUpload || action.Kind == "download"}
	call.callStatus = callStatus{T: status.Now, Name: name, Edition: status.Edition, JSON: string(text), Request: wire}
	a := attempt{loggedCall: call, action: action, request: request, log: &n.calls}
	a.ctx, call.cancel = context.WithCancel(n.ctx)
	if err := n.calls.add(call); err != nil {
		call.cancel()
		return attempt{}, err
	}
	return a, nil
}

func (n *node) run(a attempt, send func() (*dynamic.Message, error)) {
	defer a.cancel()
	began := time.Now()
	answer, err := send()
	took, state, problem := time.Since(began), "failed", ""
	var failure *dynamic.Failure
	switch {
	case err == nil:
		state = "done"
	case errors.As(err, &failure):
		answer, problem = failure.Detail, failure.Unwrap().Error()
	case errors.Is(err, context.Canceled):
		problem = "cancelled; the node may have run it"
	case errors.Is(err, context.DeadlineExceeded):
		problem = fmt.Sprintf("no answer within the --timeout of %v; the node may have run it", n.options.Timeout)
	default:
		problem = err.Error()
	}
	var wire []byte
	if answer != nil {
		wire, _ = answer.MarshalBinary()
	}
	n.calls.change(func() { a.State, a.Error, a.Answer, a.Took = state, problem, wire, took.Microseconds() })
}

// fetch keeps a download in a file, so that the browser is offered it only once it has passed its check.
func (n *node) fetch(a attempt) (*dynamic.Message, error) {
	file, err := os.CreateTemp("", "rho-download-")
	if err != nil {
		return nil, err
	}
	response, err := dynamic.Download(a.ctx, n.conn, a.action.RPC, a.request, io.MultiWriter(file, a))
	err = cmp.Or(err, file.Close())
	n.calls.change(func() {
		if a.saved = file.Name(); err != nil || n.calls.closed {
			a.discard()
			a.saved = ""
		}
	})
	return response, err
}

func (n *node) cancel(r *request) (any, error) {
	call, err := n.calls.find(r.integer("call", 0))
	if err == nil {
		call.cancel()
	}
	return nil, err
}

func (n *node) download(r *request) (any, error) {
	call, err := n.calls.find(r.integer("call", 0))
	if err == nil && call.saved == "" {
		err = errors.New("that call has no download")
	}
	return file{path: call.saved, name: call.Name + ".bin"}, err
}
