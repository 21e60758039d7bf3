//go:build ignore

package support

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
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
		if failure := rpc.newFailure(); failure != nil && rhoReadFailure(err, failure) {
			return nil, fmt.Errorf("%w: %w", failure, err)
		}
		return nil, fmt.Errorf("%s: %w", rpc.name, err)
	}
}

// rhoReadFailure decodes the rpc's error block from a failed call into failure, and reports whether there was one.
// A node sends the block even if its handler did not fill it in, so BUSY with a blank block counts as BUSY alone.
func rhoReadFailure(err error, failure rhoFailure) bool {
	var failed interface{ FailureDetail() []byte }
	if !errors.As(err, &failed) {
		return false
	}
	if blank, _ := failure.MarshalBinary(); rhoStatus(err) == http.StatusServiceUnavailable && bytes.Equal(failed.FailureDetail(), blank) {
		return false
	}
	return failure.UnmarshalBinary(failed.FailureDetail()) == nil
}
