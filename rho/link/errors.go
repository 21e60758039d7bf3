package link

import (
	"encoding/binary"
	"fmt"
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
	payload := binary.LittleEndian.AppendUint32([]byte{failureVersion}, uint32(e.Code))
	return Frame{MsgID: FailureID, TxID: txID, Payload: append(payload, e.Detail...)}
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
