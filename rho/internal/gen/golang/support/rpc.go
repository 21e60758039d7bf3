//go:build ignore

package support

import (
	"context"
	"encoding"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
)

// rhoRPC describes an rpc, or a published message as if it were the request of one.
type rhoRPC struct {
	Name                  string
	RequestID, ResponseID uint16
	ResponseSize          int
	// Layout is an rhoLayout, boxed once rather than for each call.
	Layout any
	// MinResponseSize is 0 unless the response may have extensions.
	MinResponseSize int
	// BodyLimit is far more than any of its messages needs as JSON.
	BodyLimit int64
	// Validate is nil if the request has no ranges.
	Validate func(request rhoValue) error
	// Failure makes the message of its error block, with its defaults. It is nil if there is none.
	Failure func() rhoFailure
	// ExtendedFailure is the shape of that message, if it has extensions.
	ExtendedFailure *rhoShape
}

func (rpc rhoRPC) checkRanges(request rhoValue) error {
	if rpc.Validate != nil {
		if err := rpc.Validate(request); err != nil {
			return rhoStatusError{http.StatusBadRequest, err}
		}
	}
	return nil
}

func (rpc rhoRPC) newFailure() rhoFailure {
	if rpc.Failure == nil {
		return nil
	}
	return rpc.Failure()
}

type rhoValue interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
	json.Marshaler
	json.Unmarshaler
}

type rhoPointer[T any] interface {
	*T
	rhoValue
}

type rhoFailure interface {
	rhoValue
	error
}

// rhoTransport carries the bytes of a request, and returns those of the response.
type rhoTransport func(ctx context.Context, rpc rhoRPC, request []byte) ([]byte, error)

func rhoCall[Response any, ResponsePointer rhoPointer[Response]](
	ctx context.Context, transport rhoTransport, rpc rhoRPC, request rhoValue,
) (response Response, err error) {
	if err := rpc.checkRanges(request); err != nil {
		return response, err
	}
	wire, err := request.MarshalBinary()
	if err == nil {
		wire, err = transport(ctx, rpc, wire)
	}
	if err == nil {
		err = ResponsePointer(&response).UnmarshalBinary(wire)
	}
	return response, err
}

const (
	rhoJSONType = "application/json"
	rhoWireType = "application/octet-stream"
	// rhoWireDetail is the header that asks for an error's bytes. Unlike its JSON, they can be read with an older schema.
	rhoWireDetail = "Rho-Wire-Detail"
)

func rhoIsWire(header http.Header) bool { return rhoIsType(header.Get("Content-Type"), rhoWireType) }

func rhoIsType(withParameters, mediaType string) bool {
	given, _, _ := strings.Cut(withParameters, ";")
	return strings.EqualFold(strings.TrimSpace(given), mediaType)
}

type rhoErrorBody struct {
	Error  string          `json:"error"`
	Detail json.RawMessage `json:"detail,omitempty"`
	Wire   []byte          `json:"wire,omitempty"`
}

// rhoStatusError is an error with the HTTP status that stands for it.
type rhoStatusError struct {
	status int
	error
}

func (e rhoStatusError) HTTPStatus() int { return e.status }

func (e rhoStatusError) Unwrap() error { return e.error }

func (e rhoStatusError) Is(target error) bool {
	return target == context.DeadlineExceeded && e.status == http.StatusGatewayTimeout ||
		target == errors.ErrUnsupported && e.status == http.StatusNotImplemented
}
