//go:build ignore

package support

import (
	"bytes"
	"context"
	"errors"
	"fmt"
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

// A context tells the link which layout its bytes have, so that a wrapper around a LinkCaller
// keeps the check. The types have no names of their own, so that every package can spell them.
type (
	rhoLayoutKey = struct{ RhoLayout struct{} }
	rhoLayout    = struct {
		Layout *string
		Name   string
		ID     uint16
	}
)

func (rpc rhoRPC) withLayout(ctx context.Context) context.Context {
	return context.WithValue(ctx, rhoLayoutKey{}, rpc.Layout)
}

func rhoOverLink(link LinkCaller) rhoTransport {
	return func(ctx context.Context, rpc rhoRPC, request []byte) ([]byte, error) {
		ctx, cancel := rhoInTime(ctx)
		defer cancel()
		response, err := link.Call(rpc.withLayout(ctx), rpc.RequestID, rpc.ResponseID, request)
		return response, rhoLinkError(rpc, err)
	}
}

func rhoInTime(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, has := ctx.Deadline(); has {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, rhoLinkTimeout)
}

// rhoLacks is the error of a link that has only what LinkCaller asks for.
func rhoLacks(link LinkCaller, rpc rhoRPC, method string) error {
	return fmt.Errorf("%s: %w: a %T has no method %s like that of a *link.Conn", rpc.Name, errors.ErrUnsupported, link, method)
}

// rhoLinkError adds the rpc's name to an error of the link, or the rpc's own error if the node sent that.
func rhoLinkError(rpc rhoRPC, err error) error {
	if err == nil {
		return nil
	}
	var failed rhoFailedCall
	if !errors.As(err, &failed) {
		return fmt.Errorf("%s: %w", rpc.Name, err)
	}
	// The node's ranges may be narrower than those that the request has passed here.
	outOfRange := rpc.Validate != nil && rhoIsInvalidArg(failed)
	// A node sends the error block even if no handler filled it in, so with these two codes a blank one does not count.
	failure, blank := rhoReadFailure(rpc, failed.FailureDetail())
	if failure != nil && (!blank || !outOfRange && rhoStatus(err) != http.StatusServiceUnavailable) {
		return fmt.Errorf("%w: %w", failure, err)
	}
	if outOfRange {
		err = rhoStatusError{http.StatusBadRequest, err}
	}
	return fmt.Errorf("%s: %w", rpc.Name, err)
}

// rhoFailedCall is a failure that a node reported.
type rhoFailedCall interface{ FailureDetail() []byte }

// rhoCoded is a failure with a RoboHubError.
type rhoCoded interface{ FailureCode() int32 }

const (
	rhoCodeFail         = -1
	rhoCodeInvalidArg   = -2
	rhoCodeTimeout      = -3
	rhoCodeNotSupported = -5
	rhoCodeProtocol     = -9
)

func rhoIsInvalidArg(failed rhoFailedCall) bool {
	if coded, ok := failed.(rhoCoded); ok {
		return coded.FailureCode() == rhoCodeInvalidArg
	}
	// An older link gives its code only as the end of its text.
	return strings.HasSuffix(fmt.Sprint(failed), " INVALID_ARG")
}

// rhoReadFailure returns the rpc's error block, or nil if detail is not one, and whether it has only its defaults.
func rhoReadFailure(rpc rhoRPC, detail []byte) (failure rhoFailure, blank bool) {
	if failure = rpc.newFailure(); failure == nil {
		return nil, false
	}
	// Defaults, and what has just been read, always fit.
	defaults, _ := failure.MarshalBinary()
	if failure.UnmarshalBinary(detail) != nil {
		return nil, false
	}
	read, _ := failure.MarshalBinary()
	return failure, bytes.Equal(read, defaults)
}
