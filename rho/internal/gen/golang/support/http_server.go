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
	"strings"
)

// rhoHandler serves one rpc over HTTP.
func rhoHandler[Request, Response any, RequestPointer rhoPointer[Request], ResponsePointer rhoPointer[Response]](
	rpc rhoRPC, handle func(context.Context, Request) (Response, error),
) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request Request
		if err := rhoReadRequest(w, r, rpc, RequestPointer(&request)); err != nil {
			rhoWriteError(w, r, rpc, err)
			return
		}
		response, err := handle(r.Context(), request)
		if err != nil {
			// Not every library wraps the context's error, so one with no status of its own is also put down to the caller.
			if rhoHungUp(r) && (errors.Is(err, context.Canceled) || rhoStatus(err) == http.StatusInternalServerError) {
				err = rhoStatusError{rhoStatusHungUp, err}
			}
			rhoWriteError(w, r, rpc, err)
			return
		}
		contentType, marshal := rhoJSONType, ResponsePointer(&response).MarshalJSON
		if rhoIsWire(r.Header) {
			contentType, marshal = rhoWireType, ResponsePointer(&response).MarshalBinary
		}
		body, err := marshal()
		if err != nil {
			rhoWriteError(w, r, rpc, err)
			return
		}
		rhoWriteBody(w, http.StatusOK, contentType, body)
	})
}

// rhoStatusHungUp is nginx's status for a caller that left before the answer. It is for logs and middleware.
const rhoStatusHungUp = 499

func rhoHungUp(r *http.Request) bool { return errors.Is(r.Context().Err(), context.Canceled) }

func rhoReadRequest(w http.ResponseWriter, r *http.Request, rpc rhoRPC, request rhoValue) error {
	// A pattern such as "GET /status" names its method, which the mux has checked.
	beforePath, _, _ := strings.Cut(r.Pattern, "/")
	if r.Method != http.MethodPost && !strings.ContainsAny(beforePath, " \t") {
		w.Header().Set("Allow", http.MethodPost)
		return rhoStatusError{http.StatusMethodNotAllowed, fmt.Errorf("%s takes POST", rpc.name)}
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, rpc.bodyLimit))
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return rhoStatusError{http.StatusRequestEntityTooLarge, fmt.Errorf("%s takes a body of at most %d bytes", rpc.name, rpc.bodyLimit)}
	case errors.Is(err, os.ErrDeadlineExceeded):
		return rhoStatusError{http.StatusRequestTimeout, fmt.Errorf("%s: the body did not arrive in time", rpc.name)}
	case err != nil && rhoHungUp(r):
		return rhoStatusError{rhoStatusHungUp, err}
	case err != nil:
	case rhoIsWire(r.Header):
		err = request.UnmarshalBinary(body)
	case len(bytes.TrimSpace(body)) == 0:
		err = request.UnmarshalJSON([]byte("{}"))
	default:
		err = request.UnmarshalJSON(body)
	}
	if err != nil {
		return rhoStatusError{http.StatusBadRequest, err}
	}
	return rpc.checkRanges(request)
}

func rhoWriteError(w http.ResponseWriter, r *http.Request, rpc rhoRPC, err error) {
	status, answer := rhoStatus(err), rhoErrorBody{Error: err.Error()}
	if failure := rpc.newFailure(); failure != nil && errors.As(err, any(failure)) {
		status = http.StatusUnprocessableEntity
		if answer.Detail, answer.Wire, err = rhoDetail(r, rpc, failure); err != nil {
			status, answer.Error = http.StatusInternalServerError, err.Error()
		}
	}
	// A string and the JSON that was just written cannot fail to encode.
	body, _ := json.Marshal(answer)
	rhoWriteBody(w, status, rhoJSONType, body)
}

// rhoDetail returns the fields of an rpc's error, and its bytes if the caller asked for them.
func rhoDetail(r *http.Request, rpc rhoRPC, failure rhoFailure) (fields, wire []byte, err error) {
	if fields, err = failure.MarshalJSON(); err == nil {
		wire, err = failure.MarshalBinary()
	}
	if err != nil || r.Header.Get(rhoWireDetail) != "" {
		return fields, wire, err
	}
	if rpc.extendedFailure != nil && rhoIsWire(r.Header) {
		// A client that was generated before there were extensions would refuse their keys.
		base := *rpc.extendedFailure
		base.members = base.members[:len(base.members)-base.extensions]
		fields = base.appendJSON(nil, wire)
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
