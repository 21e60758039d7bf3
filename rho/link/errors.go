package link

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

// A Code says why a call failed. It is a RoboHubError, or any other number
// that a handler chose.
type Code int32

// The values of RoboHubError.
const (
	CodeFail         Code = -1
	CodeInvalidArg   Code = -2
	CodeTimeout      Code = -3
	CodeNoMem        Code = -4
	CodeNotSupported Code = -5
	CodeBusy         Code = -6
	CodeNotFound     Code = -7
	CodeIO           Code = -8
	CodeProtocol     Code = -9
	CodeState        Code = -10
	CodeUnknown      Code = -100
)

var codeNames = map[Code]string{
	CodeFail: "FAIL", CodeInvalidArg: "INVALID_ARG", CodeTimeout: "TIMEOUT", CodeNoMem: "NO_MEM",
	CodeNotSupported: "NOT_SUPPORTED", CodeBusy: "BUSY", CodeNotFound: "NOT_FOUND", CodeIO: "IO",
	CodeProtocol: "PROTOCOL", CodeState: "STATE", CodeUnknown: "UNKNOWN",
}

// String returns a name such as "NOT_FOUND", or one such as "code 3".
func (c Code) String() string {
	if name, ok := codeNames[c]; ok {
		return name
	}
	return fmt.Sprintf("code %d", int32(c))
}

// A CallError is a failed call, as the node reported it.
type CallError struct {
	Code Code
	// Detail is the wire bytes of the rpc's error message, if it sent one.
	Detail []byte
}

func (e *CallError) Error() string { return "the call failed with " + e.Code.String() }

// FailureDetail returns Detail, for generated code, which cannot name this type.
func (e *CallError) FailureDetail() []byte { return e.Detail }

// FailureCode returns Code, likewise.
func (e *CallError) FailureCode() int32 { return int32(e.Code) }

// HTTPStatus returns the status that a gateway answers with.
func (e *CallError) HTTPStatus() int {
	switch e.Code {
	case CodeNotFound:
		return statusNotImplemented
	case CodeBusy:
		return statusServiceUnavailable
	default:
		return statusInternalServerError
	}
}

// Importing net/http for these would add it to every program with a link.
const (
	statusInternalServerError = 500
	statusNotImplemented      = 501
	statusBadGateway          = 502
	statusServiceUnavailable  = 503
	statusGatewayTimeout      = 504
)

const (
	failureVersion    = 1
	failureHeaderSize = 5
)

// ParseFailure decodes the payload of a frame with the id [FailureID], and
// reports whether it is well formed. The detail is part of the payload.
func ParseFailure(payload []byte) (failure *CallError, ok bool) {
	if len(payload) < failureHeaderSize || payload[0] != failureVersion {
		return nil, false
	}
	return &CallError{Code: Code(binary.LittleEndian.Uint32(payload[1:])), Detail: payload[failureHeaderSize:]}, true
}

func (e *CallError) frame(txID uint16) Frame {
	return Frame{MsgID: FailureID, TxID: txID, Payload: channel.Failure(int32(e.Code), e.Detail)}
}

// The errors of a link that cannot carry a frame. Each has the method
// HTTPStatus, which returns 502.
var (
	ErrDown   error = unreachableError("the link is down")
	ErrClosed error = unreachableError("the link is closed")
)

type unreachableError string

func (e unreachableError) Error() string { return string(e) }
func (unreachableError) HTTPStatus() int { return statusBadGateway }

// The errors of a channel. Each has the method HTTPStatus.
var (
	// ErrRestarted ends a call that the peer may have run before it restarted. Its status is 502.
	ErrRestarted error = unreachableError("the peer restarted, and may have run the call")
	// ErrLayout is wrapped by an error that names a message which the node lays out otherwise. Its status is 502.
	ErrLayout error = unreachableError("the node's layout differs")
	// ErrSilent ends a transfer of which nothing is heard. Its status is 504.
	ErrSilent error = &statusError{"the node has not replied for 10 s", statusGatewayTimeout, nil}
	// ErrNoChannel refuses what a plain link cannot do. It matches [errors.ErrUnsupported], and its status is 501.
	ErrNoChannel error = &statusError{"this needs a channel, and the link is a plain one", statusNotImplemented, errors.ErrUnsupported}
)

type statusError struct {
	text   string
	status int
	kind   error
}

func (e *statusError) Error() string   { return e.text }
func (e *statusError) HTTPStatus() int { return e.status }
func (e *statusError) Unwrap() error   { return e.kind }

// publicError turns why the channel's logic ended a call into what a caller can test for.
func publicError(err error) error {
	switch {
	case err == nil, errors.Is(err, channel.ErrReroute):
		return err
	case errors.Is(err, channel.ErrRestarted):
		return ErrRestarted
	case errors.Is(err, channel.ErrSilent):
		return ErrSilent
	case errors.Is(err, channel.ErrTooLarge):
		return &statusError{err.Error(), statusBadGateway, ErrTooLarge}
	}
	return &statusError{err.Error(), statusBadGateway, nil}
}
