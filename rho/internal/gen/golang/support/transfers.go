//go:build ignore

package support

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// rhoCarrier is the transport of an upload, whose Data is an io.Reader, or of a download, whose Data is an io.Writer.
type rhoCarrier[Data any] func(ctx context.Context, rpc rhoRPC, request []byte, data Data) ([]byte, error)

func (carry rhoCarrier[Data]) With(data Data) rhoTransport {
	return func(ctx context.Context, rpc rhoRPC, request []byte) ([]byte, error) {
		return carry(ctx, rpc, request, data)
	}
}

// rhoServeTransfer gives an upload or a download to a link's mux.
func rhoServeTransfer[Request, Response, Data any, RequestPointer rhoPointer[Request], ResponsePointer rhoPointer[Response]](
	register func(*string, string, uint16, uint16, func(context.Context, []byte, Data) ([]byte, error)),
	rpc rhoRPC, handle func(context.Context, Request, Data) (Response, error),
) {
	layout := rpc.Layout.(rhoLayout)
	register(layout.Layout, layout.Name, rpc.RequestID, rpc.ResponseID, func(ctx context.Context, wire []byte, data Data) ([]byte, error) {
		var request Request
		if err := rhoAdmit(rpc, wire, RequestPointer(&request)); err != nil {
			return nil, err
		}
		response, err := handle(ctx, request, data)
		return rhoReply(rpc, ResponsePointer(&response), err)
	})
}

// rhoReadQuery returns the request that is in the query, as JSON or as wire bytes, or else nil.
func rhoReadQuery(r *http.Request, rpc rhoRPC) (text []byte, isWire bool, err error) {
	// URL.Query would drop a parameter that it cannot read, and the request would then be the default one.
	query, err := url.ParseQuery(r.URL.RawQuery)
	switch given := len(query["request"]) + len(query["wire"]); {
	case err != nil || given == 0:
	case given > 1:
		err = fmt.Errorf("it has %d requests; give one, as either request or wire", given)
	case query.Has("wire"):
		isWire = true
		text, err = base64.RawURLEncoding.DecodeString(strings.TrimRight(query.Get("wire"), "="))
	default:
		text = []byte(query.Get("request"))
	}
	if err != nil {
		return nil, false, rhoStatusError{http.StatusBadRequest, fmt.Errorf("%s: the query: %w", rpc.Name, err)}
	}
	return text, isWire, nil
}
