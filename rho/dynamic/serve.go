package dynamic

import (
	"context"
	"errors"
	"io"

	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// Handle serves an rpc, as a node does, or as the edge does one of an @edge service. A request out of
// range fails with [link.CodeInvalidArg] and never reaches the handler. That fills in a response which
// has its defaults, or returns an error: a [*Failure] or a [*link.CallError] reaches the caller as
// it is, and any other as [link.CodeFail]. It panics if the rpc has a transfer.
func Handle(mux *link.Mux, rpc *schema.RPC, handler func(ctx context.Context, request, response *Message) error) {
	layout, name := servedLayout(rpc, schema.NoTransfer)
	mux.HandleCall(layout, name, rpc.Request.ID, rpc.Response.ID, func(ctx context.Context, payload []byte) ([]byte, error) {
		return answer(rpc, payload, func(request, response *Message) error { return handler(ctx, request, response) })
	})
}

// HandleUpload is [Handle] for an rpc with an upload, on a link that plays a channel's node.
// Reading data gives [io.EOF] only once the whole has passed its check.
func HandleUpload(mux *link.Mux, rpc *schema.RPC, handler func(ctx context.Context, request, response *Message, data io.Reader) error) {
	layout, name := servedLayout(rpc, schema.Upload)
	mux.HandleUpload(layout, name, rpc.Request.ID, rpc.Response.ID, withData(rpc, handler))
}

// HandleDownload is [HandleUpload] for an rpc with a download, which the handler writes to data.
func HandleDownload(mux *link.Mux, rpc *schema.RPC, handler func(ctx context.Context, request, response *Message, data io.Writer) error) {
	layout, name := servedLayout(rpc, schema.Download)
	mux.HandleDownload(layout, name, rpc.Request.ID, rpc.Response.ID, withData(rpc, handler))
}

func withData[D any](rpc *schema.RPC, handler func(context.Context, *Message, *Message, D) error) func(context.Context, []byte, D) ([]byte, error) {
	return func(ctx context.Context, payload []byte, data D) ([]byte, error) {
		return answer(rpc, payload, func(request, response *Message) error { return handler(ctx, request, response, data) })
	}
}

func servedLayout(rpc *schema.RPC, transfer schema.Transfer) (layout *string, name string) {
	if err := checkTransfer(rpc, transfer, [...]string{"Handle", "HandleUpload", "HandleDownload"}); err != nil {
		panic(err)
	}
	return rpcLayout(rpc)
}

func answer(rpc *schema.RPC, payload []byte, handler func(request, response *Message) error) ([]byte, error) {
	request, err := decode(rpc.Request, payload)
	if err != nil {
		return nil, &link.CallError{Code: link.CodeProtocol}
	}
	if request.Validate() != nil {
		return nil, &link.CallError{Code: link.CodeInvalidArg}
	}
	response := NewDefault(rpc.Response)
	err = handler(request, response)
	// A caller would take the bytes of another message for the rpc's error.
	if failure := (*Failure)(nil); errors.As(err, &failure) && failure.Detail != nil && failure.Detail.typ != rpc.Error {
		err = &Failure{Code: failure.Code}
	}
	return response.wire, err
}
