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
)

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
		if rpc.failure != nil {
			post.Header.Set(rhoWireDetail, "1")
		}
		answer, err := rhoKeepingPOST(*client).Do(post)
		if err != nil {
			return nil, rhoStatusError{http.StatusBadGateway, err}
		}
		defer answer.Body.Close()
		body, err := io.ReadAll(io.LimitReader(answer.Body, rpc.bodyLimit))
		if err == nil && answer.StatusCode >= http.StatusBadRequest {
			return nil, rhoStatusError{answer.StatusCode, rhoRefusal(rpc, answer, body)}
		}
		if err == nil {
			err = rhoWhyNoResponse(rpc, answer, body)
		}
		if err != nil {
			return nil, rhoStatusError{http.StatusBadGateway, fmt.Errorf("%s: %w", rpc.name, err)}
		}
		return body, nil
	}
}

// rhoKeepingPOST returns a client that stops at a redirect which would drop the request's body: 301, 302 or 303.
func rhoKeepingPOST(client http.Client) *http.Client {
	ownPolicy := client.CheckRedirect
	client.CheckRedirect = func(next *http.Request, via []*http.Request) (err error) {
		if ownPolicy != nil {
			err = ownPolicy(next, via)
		} else if len(via) >= 10 {
			err = errors.New("stopped after 10 redirects")
		}
		if err == nil && next.Method != http.MethodPost {
			err = http.ErrUseLastResponse
		}
		return err
	}
	return &client
}

// rhoWhyNoResponse returns nil for a response to the rpc. Anything else below status 400
// is from a proxy, a login page or the wrong server, and must not be decoded.
func rhoWhyNoResponse(rpc rhoRPC, answer *http.Response, body []byte) error {
	status, contentType, encoding := rhoStatusLine(answer), answer.Header.Get("Content-Type"), answer.Header.Get("Content-Encoding")
	if location, err := answer.Location(); err == nil && answer.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s is a redirect to %.200q; give the client the service's final URL", status, location.Redacted())
	}
	switch {
	case contentType != "" && !rhoIsWire(answer.Header):
		return fmt.Errorf("%s has the content type %.80q, not %s; check the URL, and any proxy or login page on the way", status, contentType, rhoWireType)
	case answer.StatusCode != http.StatusOK:
		return fmt.Errorf("%s: %q", status, http.StatusText(answer.StatusCode))
	case encoding != "" && !strings.EqualFold(encoding, "identity"):
		return fmt.Errorf("%s has the content encoding %.80q, which the client did not ask for", status, encoding)
	case contentType == "" && len(body) != rpc.responseSize && (rpc.minResponseSize == 0 || len(body) < rpc.minResponseSize):
		return fmt.Errorf("%s has no content type, and %d bytes where the response has %d", status, len(body), rpc.responseSize)
	}
	return nil
}

// rhoStatusLine gives an answer's status, and its source if a redirect led there.
func rhoStatusLine(answer *http.Response) string {
	if request := answer.Request; request != nil && request.Response != nil {
		return fmt.Sprintf("HTTP %d (after a redirect to %.200q)", answer.StatusCode, request.URL.Redacted())
	}
	return fmt.Sprintf("HTTP %d", answer.StatusCode)
}

// rhoRefusal returns the rpc's error block if the body holds it, and otherwise the body's error or the status.
func rhoRefusal(rpc rhoRPC, answer *http.Response, body []byte) error {
	var refusal rhoErrorBody
	isOurs := json.Unmarshal(body, &refusal) == nil && refusal.Error != ""
	if !isOurs {
		refusal.Error = http.StatusText(answer.StatusCode)
	}
	// Other servers have a "detail" too.
	mayBeFailure := isOurs || answer.StatusCode == http.StatusUnprocessableEntity
	if failure := rpc.newFailure(); failure != nil && mayBeFailure {
		if failure.UnmarshalBinary(refusal.Wire) == nil || failure.UnmarshalJSON(refusal.Detail) == nil {
			return failure
		}
	}
	return fmt.Errorf("%s: %s: %q", rpc.name, rhoStatusLine(answer), refusal.Error)
}
