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
	"os"
	"slices"
	"strings"
)

// rhoHandler serves one rpc over HTTP.
func rhoHandler[Request, Response any, RequestPointer rhoPointer[Request], ResponsePointer rhoPointer[Response]](
	rpc rhoRPC, handle func(context.Context, Request) (Response, error),
) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request Request
		err := rhoAllow(w, r, rpc, http.MethodPost)
		if err == nil {
			err = rhoReadRequest(w, r, rpc, RequestPointer(&request))
		}
		if err != nil {
			rhoWriteError(w, r, rpc, err)
			return
		}
		response, err := handle(r.Context(), request)
		rhoAnswer(w, r, rpc, rhoIsWire(r.Header), ResponsePointer(&response), err)
	})
}

// rhoAnswer writes what a handler returned.
func rhoAnswer(w http.ResponseWriter, r *http.Request, rpc rhoRPC, asWire bool, response rhoValue, err error) {
	if err != nil {
		rhoWriteError(w, r, rpc, rhoBlame(r, err))
		return
	}
	contentType, marshal := rhoJSONType, response.MarshalJSON
	if asWire {
		contentType, marshal = rhoWireType, response.MarshalBinary
	}
	body, err := marshal()
	if err != nil {
		rhoWriteError(w, r, rpc, err)
		return
	}
	rhoWriteBody(w, http.StatusOK, contentType, body)
}

// rhoBlame puts a handler's error down to a caller that has left. Not every library
// wraps the context's error, so that goes for any with no status of its own.
func rhoBlame(r *http.Request, err error) error {
	if rhoHungUp(r) && (errors.Is(err, context.Canceled) || rhoStatus(err) == http.StatusInternalServerError) {
		return rhoStatusError{rhoStatusHungUp, err}
	}
	return err
}

// rhoStatusHungUp is nginx's status for a caller that left before the answer. It is for logs and middleware.
const rhoStatusHungUp = 499

func rhoHungUp(r *http.Request) bool { return errors.Is(r.Context().Err(), context.Canceled) }

func rhoAllow(w http.ResponseWriter, r *http.Request, rpc rhoRPC, methods ...string) error {
	// A pattern such as "GET /status" names its method, which the mux has checked.
	beforePath, _, _ := strings.Cut(r.Pattern, "/")
	if slices.Contains(methods, r.Method) || strings.ContainsAny(beforePath, " \t") {
		return nil
	}
	w.Header().Set("Allow", strings.Join(methods, ", "))
	return rhoStatusError{http.StatusMethodNotAllowed, fmt.Errorf("%s takes %s", rpc.Name, strings.Join(methods, " or "))}
}

func rhoReadRequest(w http.ResponseWriter, r *http.Request, rpc rhoRPC, request rhoValue) error {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, rpc.BodyLimit))
	if err != nil {
		return rhoBodyError(r, rpc, err)
	}
	return rhoParseRequest(rpc, body, rhoIsWire(r.Header), request)
}

// rhoBodyError gives a status to a failure to read the body.
func rhoBodyError(r *http.Request, rpc rhoRPC, err error) error {
	var tooLarge *http.MaxBytesError
	switch {
	case errors.As(err, &tooLarge):
		return rhoStatusError{http.StatusRequestEntityTooLarge, fmt.Errorf("%s takes a body of at most %d bytes", rpc.Name, tooLarge.Limit)}
	case errors.Is(err, os.ErrDeadlineExceeded):
		return rhoStatusError{http.StatusRequestTimeout, fmt.Errorf("%s: the body did not arrive in time", rpc.Name)}
	case rhoHungUp(r):
		return rhoStatusError{rhoStatusHungUp, err}
	}
	return rhoStatusError{http.StatusBadRequest, err}
}

func rhoParseRequest(rpc rhoRPC, text []byte, isWire bool, request rhoValue) (err error) {
	switch {
	case isWire:
		err = request.UnmarshalBinary(text)
	case len(bytes.TrimSpace(text)) == 0:
		err = request.UnmarshalJSON([]byte("{}"))
	default:
		err = request.UnmarshalJSON(text)
	}
	if err != nil {
		return rhoStatusError{http.StatusBadRequest, err}
	}
	return rpc.checkRanges(request)
}

func rhoWriteError(w http.ResponseWriter, r *http.Request, rpc rhoRPC, err error) {
	status, answer := rhoExplain(r, rpc, err)
	// A string and the JSON that was just written cannot fail to encode.
	body, _ := json.Marshal(answer)
	rhoWriteBody(w, status, rhoJSONType, body)
}

func rhoExplain(r *http.Request, rpc rhoRPC, err error) (status int, answer rhoErrorBody) {
	status, answer.Error = rhoStatus(err), err.Error()
	if failure := rpc.newFailure(); failure != nil && errors.As(err, any(failure)) {
		status = http.StatusUnprocessableEntity
		if answer.Detail, answer.Wire, err = rhoDetail(r, rpc, failure); err != nil {
			status, answer.Error = http.StatusInternalServerError, err.Error()
		}
	}
	return status, answer
}

// rhoDetail returns the fields of an rpc's error, and its bytes if the caller asked for them.
func rhoDetail(r *http.Request, rpc rhoRPC, failure rhoFailure) (fields, wire []byte, err error) {
	if fields, err = failure.MarshalJSON(); err == nil {
		wire, err = failure.MarshalBinary()
	}
	if err != nil || r.Header.Get(rhoWireDetail) != "" {
		return fields, wire, err
	}
	if rpc.ExtendedFailure != nil && rhoIsWire(r.Header) {
		// A client that was generated before there were extensions would refuse their keys.
		whole := rpc.ExtendedFailure
		fields = rhoAppendJSON(&rhoShape{Kind: rhoMessage, Size: whole.Size, Members: whole.Members[:len(whole.Members)-whole.Extensions]}, nil, wire)
	}
	return fields, nil, nil
}

func rhoStatus(err error) int {
	var own interface{ HTTPStatus() int }
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return http.StatusGatewayTimeout
	case errors.As(err, &own) && own.HTTPStatus() >= 400 && own.HTTPStatus() <= 599:
		return own.HTTPStatus()
	case errors.Is(err, errors.ErrUnsupported):
		return http.StatusNotImplemented
	}
	return http.StatusInternalServerError
}

func rhoWriteBody(w http.ResponseWriter, status int, contentType string, body []byte) {
	if contentType == rhoJSONType {
		body = append(body, '\n')
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	// Writing fails only if the caller has gone, so there is nobody to report it to.
	_, _ = w.Write(body)
}

// rhoRoute returns the pattern of an rpc under a prefix such as "", "/motor" or "/motor/".
func rhoRoute(prefix, rpc string) string {
	if prefix != "" && !strings.Contains(prefix, "/") {
		prefix = "/" + prefix
	}
	return strings.TrimSuffix(prefix, "/") + "/" + rpc
}
