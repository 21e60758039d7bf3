package dynamic

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// A Failure is a failed call that carries the message of its rpc's error block.
// It wraps a [*link.CallError], which is what any other failed call is.
type Failure struct {
	// Code is the handler's. A handler that leaves it 0 sends [link.CodeFail].
	Code   link.Code
	Detail *Message
}

func (f *Failure) Error() string {
	if f.Detail == nil {
		return f.Unwrap().Error()
	}
	return fmt.Sprintf("%v: %v", f.Unwrap(), f.Detail)
}

// Unwrap returns the failure as it travels.
func (f *Failure) Unwrap() error {
	failure := &link.CallError{Code: cmp.Or(f.Code, link.CodeFail)}
	if f.Detail != nil {
		failure.Detail = f.Detail.wire
	}
	return failure
}

// Call sends a request and returns its response. The error is a [*Failure], or one
// of [link.Conn.Call], or of [Message.Validate] for a request that is then not sent.
func Call(ctx context.Context, conn *link.Conn, rpc *schema.RPC, request *Message) (*Message, error) {
	if request == nil || request.typ != rpc.Request {
		return nil, mismatch(rpc.Request, request)
	}
	if err := request.Validate(); err != nil {
		return nil, err
	}
	payload, err := conn.Call(ctx, rpc.Request.ID, rpc.Response.ID, request.wire)
	if err == nil {
		return decode(rpc.Response, payload)
	}
	var failure *link.CallError
	if rpc.Error == nil || !errors.As(err, &failure) || len(failure.Detail) == 0 {
		return nil, err
	}
	detail, unreadable := decode(rpc.Error, failure.Detail)
	if unreadable != nil {
		return nil, fmt.Errorf("%w, and its detail does not decode: %w", err, unreadable)
	}
	return nil, &Failure{Code: failure.Code, Detail: detail}
}

// Handle serves an rpc, as a node does. A request out of range fails with [link.CodeInvalidArg]
// and never reaches the handler. That fills in a response which has its defaults,
// or returns an error: a [*Failure] or a [*link.CallError] reaches the caller as
// it is, and any other as [link.CodeFail].
func Handle(mux *link.Mux, rpc *schema.RPC, handler func(ctx context.Context, request, response *Message) error) {
	mux.Handle(rpc.Request.ID, rpc.Response.ID, func(ctx context.Context, payload []byte) ([]byte, error) {
		request, err := decode(rpc.Request, payload)
		if err != nil {
			return nil, &link.CallError{Code: link.CodeProtocol}
		}
		if request.Validate() != nil {
			return nil, &link.CallError{Code: link.CodeInvalidArg}
		}
		response := NewDefault(rpc.Response)
		err = handler(ctx, request, response)
		// A caller would take the bytes of another message for the rpc's error.
		if failure := (*Failure)(nil); errors.As(err, &failure) && failure.Detail != nil && failure.Detail.typ != rpc.Error {
			err = &Failure{Code: failure.Code}
		}
		return response.wire, err
	})
}
