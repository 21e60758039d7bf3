package dynamic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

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
// On a channel it is [link.ErrLayout] if the node lays the rpc out otherwise.
func Call(ctx context.Context, conn *link.Conn, rpc *schema.RPC, request *Message) (*Message, error) {
	return call(rpc, schema.NoTransfer, request, func() ([]byte, error) {
		return conn.Call(withRPC(ctx, rpc), rpc.Request.ID, rpc.Response.ID, request.wire)
	})
}

// Upload is [Call] for an rpc with an upload, which is all of data. Its errors are also those of [link.Conn.Upload].
func Upload(ctx context.Context, conn *link.Conn, rpc *schema.RPC, request *Message, data io.Reader) (*Message, error) {
	return call(rpc, schema.Upload, request, func() ([]byte, error) {
		return conn.Upload(withRPC(ctx, rpc), rpc.Request.ID, rpc.Response.ID, request.wire, data)
	})
}

// Download is [Call] for an rpc with a download. What it has written to data is whole only if there is no error.
func Download(ctx context.Context, conn *link.Conn, rpc *schema.RPC, request *Message, data io.Writer) (*Message, error) {
	return call(rpc, schema.Download, request, func() ([]byte, error) {
		return conn.Download(withRPC(ctx, rpc), rpc.Request.ID, rpc.Response.ID, request.wire, data)
	})
}

// checkTransfer names the function, of a caller's three or a server's, that fits an rpc.
func checkTransfer(rpc *schema.RPC, used schema.Transfer, functions [3]string) error {
	if has := rpc.Transfer(); has != used {
		return fmt.Errorf("%s has %s; use dynamic.%s", rpc, [...]string{"no transfer", "an upload", "a download"}[has], functions[has])
	}
	return nil
}

func call(rpc *schema.RPC, transfer schema.Transfer, request *Message, send func() ([]byte, error)) (*Message, error) {
	if err := checkTransfer(rpc, transfer, [...]string{"Call", "Upload", "Download"}); err != nil {
		return nil, err
	}
	if request == nil || request.typ != rpc.Request {
		return nil, mismatch(rpc.Request, request)
	}
	if err := request.Validate(); err != nil {
		return nil, err
	}
	payload, err := send()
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
