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
		var failed rhoFailedCall
		if !errors.As(err, &failed) {
			return nil, fmt.Errorf("%s: %w", rpc.name, err)
		}
		// The node's ranges may be narrower than those that the request has passed here.
		outOfRange := rpc.validate != nil && strings.HasSuffix(fmt.Sprint(failed), " INVALID_ARG")
		// A node sends the error block even if no handler filled it in, so with these two codes a blank one does not count.
		failure, blank := rhoReadFailure(rpc, failed.FailureDetail())
		if failure != nil && (!blank || !outOfRange && rhoStatus(err) != http.StatusServiceUnavailable) {
			return nil, fmt.Errorf("%w: %w", failure, err)
		}
		if outOfRange {
			err = rhoStatusError{http.StatusBadRequest, err}
		}
		return nil, fmt.Errorf("%s: %w", rpc.name, err)
	}
}

// rhoFailedCall is a failure that a node reported. Its text ends with the name of its code.
type rhoFailedCall interface{ FailureDetail() []byte }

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
