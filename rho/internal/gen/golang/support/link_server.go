//go:build ignore

package support

import (
	"context"
	"errors"
)

// rhoServeCall gives an rpc to a link's mux.
func rhoServeCall[Request, Response any, RequestPointer rhoPointer[Request], ResponsePointer rhoPointer[Response]](
	register func(*string, string, uint16, uint16, func(context.Context, []byte) ([]byte, error)),
	rpc rhoRPC, handle func(context.Context, Request) (Response, error),
) {
	layout := rpc.Layout.(rhoLayout)
	register(layout.Layout, layout.Name, rpc.RequestID, rpc.ResponseID, func(ctx context.Context, wire []byte) ([]byte, error) {
		var request Request
		if err := rhoAdmit(rpc, wire, RequestPointer(&request)); err != nil {
			return nil, err
		}
		response, err := handle(ctx, request)
		return rhoReply(rpc, ResponsePointer(&response), err)
	})
}

// rhoAdmit reads a request, or refuses it with the code that firmware would give.
func rhoAdmit(rpc rhoRPC, wire []byte, request rhoValue) error {
	if err := request.UnmarshalBinary(wire); err != nil {
		return rhoFault{err, rhoCodeProtocol, nil}
	}
	if err := rpc.checkRanges(request); err != nil {
		return rhoFault{err, rhoCodeInvalidArg, nil}
	}
	return nil
}

// rhoReply turns what a handler returned into what a link sends.
func rhoReply(rpc rhoRPC, response rhoValue, err error) ([]byte, error) {
	if err == nil {
		return response.MarshalBinary()
	}
	fault := rhoFault{error: err, code: rhoCodeFail}
	var coded rhoCoded
	switch {
	case errors.As(err, &coded):
		fault.code = coded.FailureCode()
	case errors.Is(err, context.DeadlineExceeded):
		fault.code = rhoCodeTimeout
	case errors.Is(err, errors.ErrUnsupported):
		fault.code = rhoCodeNotSupported
	}
	// Any other detail may be from a call that the handler made, and would be misread as this rpc's error.
	if failure := rpc.newFailure(); failure != nil && errors.As(err, any(failure)) {
		if fault.detail, err = failure.MarshalBinary(); err != nil {
			return nil, err
		}
	}
	return nil, fault
}

// rhoFault is a handler's error, with what the caller learns of it. It does not
// unwrap, or the link could find the failure of another call within it.
type rhoFault struct {
	error
	code   int32
	detail []byte
}

func (f rhoFault) FailureCode() int32 { return f.code }

func (f rhoFault) FailureDetail() []byte { return f.detail }
