//go:build ignore

package support

import (
	"context"
	"net/http"
)

// rhoEdgeKey holds the id of a request to the edge, which a plain link refuses. Like rhoLayoutKey, it is the same in every package.
type rhoEdgeKey = struct{ RhoEdge struct{} }

func rhoEdgeOverLink(link LinkCaller) rhoTransport {
	call := rhoOverLink(link)
	return func(ctx context.Context, rpc rhoRPC, request []byte) ([]byte, error) {
		return call(context.WithValue(ctx, rhoEdgeKey{}, rpc.RequestID), rpc, request)
	}
}

func rhoEdgeOverHTTP(client *http.Client, baseURL string) rhoTransport {
	return rhoOverHTTP(client, baseURL)
}
