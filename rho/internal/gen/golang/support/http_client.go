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
	return func(ctx context.Context, rpc rhoRPC, request []byte) ([]byte, error) {
		post, err := rhoNewRequest(ctx, http.MethodPost, baseURL, rpc, bytes.NewReader(request))
		if err != nil {
			return nil, err
		}
		return rhoExchange(client, rpc, post)
	}
}

func rhoNewRequest(ctx context.Context, method, baseURL string, rpc rhoRPC, body io.Reader) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(baseURL, "/")+"/"+rpc.Name, body)
	if err != nil {
		return nil, err
	}
	if body != nil {
		request.Header.Set("Content-Type", rhoWireType)
	}
	if rpc.Failure != nil {
		request.Header.Set(rhoWireDetail, "1")
	}
	return request, nil
}

// rhoExchange returns the wire bytes of the response to a request.
func rhoExchange(client *http.Client, rpc rhoRPC, request *http.Request) ([]byte, error) {
	answer, err := rhoAsk(client, rpc, request)
	if err != nil {
		return nil, err
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(io.LimitReader(answer.Body, rpc.BodyLimit))
	if err == nil {
		err = rhoWhyNoResponse(rpc, answer, body)
	}
	if err != nil {
		return nil, rhoBadAnswer(rpc, err)
	}
	return body, nil
}

// rhoAsk returns an answer whose status is below 400, and any other as an error.
func rhoAsk(client *http.Client, rpc rhoRPC, request *http.Request) (*http.Response, error) {
	if client == nil {
		client = http.DefaultClient
	}
	if request.Method == http.MethodPost {
		client = rhoKeepingPOST(*client)
	}
	answer, err := client.Do(request)
	if err != nil {
		return nil, rhoStatusError{http.StatusBadGateway, err}
	}
	if answer.StatusCode < http.StatusBadRequest {
		return answer, nil
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(io.LimitReader(answer.Body, rpc.BodyLimit))
	if err != nil {
		return nil, rhoBadAnswer(rpc, err)
	}
	return nil, rhoRefusal(rpc, answer, body)
}

func rhoBadAnswer(rpc rhoRPC, err error) error {
	return rhoStatusError{http.StatusBadGateway, fmt.Errorf("%s: %w", rpc.Name, err)}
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

// rhoWhyNoResponse returns nil for a response to the rpc.
func rhoWhyNoResponse(rpc rhoRPC, answer *http.Response, body []byte) error {
	err := rhoWhyForeign(answer, rhoWireType)
	fits := len(body) == rpc.ResponseSize || rpc.MinResponseSize != 0 && len(body) >= rpc.MinResponseSize
	if err == nil && !fits && answer.Header.Get("Content-Type") == "" {
		return fmt.Errorf("%s has no content type, and %d bytes where the response has %d", rhoStatusLine(answer), len(body), rpc.ResponseSize)
	}
	return err
}

// rhoWhyForeign returns nil for a 200 of the wanted type, or of none. Anything else below
// status 400 is from a proxy, a login page or the wrong server, and must not be decoded.
func rhoWhyForeign(answer *http.Response, wanted string) error {
	status, contentType, encoding := rhoStatusLine(answer), answer.Header.Get("Content-Type"), answer.Header.Get("Content-Encoding")
	if location, err := answer.Location(); err == nil && answer.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s is a redirect to %.200q; give the client the service's final URL", status, location.Redacted())
	}
	switch {
	case contentType != "" && !rhoIsType(contentType, wanted):
		return fmt.Errorf("%s has the content type %.80q, not %s; check the URL, and any proxy or login page on the way", status, contentType, wanted)
	case answer.StatusCode != http.StatusOK:
		return fmt.Errorf("%s: %q", status, http.StatusText(answer.StatusCode))
	case encoding != "" && !strings.EqualFold(encoding, "identity"):
		return fmt.Errorf("%s has the content encoding %.80q, which the client did not ask for", status, encoding)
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
			return rhoStatusError{answer.StatusCode, failure}
		}
	}
	return rhoStatusError{answer.StatusCode, fmt.Errorf("%s: %s: %q", rpc.Name, rhoStatusLine(answer), refusal.Error)}
}
