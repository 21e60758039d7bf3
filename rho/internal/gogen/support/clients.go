//go:build ignore

package support

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// LinkCaller makes calls over a link. A *Conn of the package
// github.com/rules-rho/rules_rho/rho/link is one.
type LinkCaller interface {
	Call(ctx context.Context, requestID, responseID uint16, request []byte) ([]byte, error)
}

// rhoLinkTimeout ends a call whose context has no deadline, as a link may lose a frame and say nothing.
const rhoLinkTimeout = 5 * time.Second

func rhoOverLink(link LinkCaller) rhoTransport {
	return func(ctx context.Context, rpc rhoRPC, request []byte) ([]byte, error) {
		if _, has := ctx.Deadline(); !has {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, rhoLinkTimeout)
			defer cancel()
		}
		response, err := link.Call(ctx, rpc.requestID, rpc.responseID, request)
		if err == nil {
			return response, nil
		}
		if failure := rpc.newFailure(); failure != nil && rhoReadFailure(err, failure) {
			return nil, fmt.Errorf("%w: %w", failure, err)
		}
		return nil, fmt.Errorf("%s: %w", rpc.name, err)
	}
}

// rhoReadFailure reports whether a link's error holds the rpc's. A node sends that with
// every failure of its handler, so a blank one from a busy node says nothing.
func rhoReadFailure(err error, failure rhoFailure) bool {
	var failed interface{ FailureDetail() []byte }
	if !errors.As(err, &failed) {
		return false
	}
	if blank, _ := failure.MarshalBinary(); rhoStatus(err) == http.StatusServiceUnavailable && bytes.Equal(failed.FailureDetail(), blank) {
		return false
	}
	return failure.UnmarshalBinary(failed.FailureDetail()) == nil
}

// rhoOverHTTP sends wire bytes, which keep what JSON cannot: NaN payloads, and text that is not UTF-8.
func rhoOverHTTP(client *http.Client, baseURL string) rhoTransport {
	if client == nil {
		client = http.DefaultClient
	}
	return func(ctx context.Context, rpc rhoRPC, request []byte) ([]byte, error) {
		post, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(baseURL, "/")+"/"+rpc.name, bytes.NewReader(request))
		if err != nil {
			return nil, err
		}
		post.Header.Set("Content-Type", rhoWireType)
		answer, err := client.Do(post)
		if err != nil {
			return nil, rhoStatusError{http.StatusBadGateway, err}
		}
		defer answer.Body.Close()
		body, err := io.ReadAll(io.LimitReader(answer.Body, rpc.bodyLimit))
		switch {
		case err != nil:
			return nil, rhoStatusError{http.StatusBadGateway, fmt.Errorf("%s: %w", rpc.name, err)}
		case answer.StatusCode != http.StatusOK:
			return nil, rhoStatusError{answer.StatusCode, rhoRefusal(rpc, answer.StatusCode, body)}
		}
		return body, nil
	}
}

func rhoRefusal(rpc rhoRPC, status int, body []byte) error {
	var refusal rhoErrorBody
	if json.Unmarshal(body, &refusal) != nil || refusal.Error == "" {
		refusal.Error = http.StatusText(status)
	}
	if failure := rpc.newFailure(); failure != nil && failure.UnmarshalJSON(refusal.Detail) == nil {
		return failure
	}
	return fmt.Errorf("%s: HTTP %d: %q", rpc.name, status, refusal.Error)
}
