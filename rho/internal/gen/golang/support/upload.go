//go:build ignore

package support

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const rhoUploadLimit = 1 << 32

// rhoLoan lends the caller's reader to a transport, which reads on a goroutine that can outlast the call.
type rhoLoan struct {
	data io.Reader
	over atomic.Bool
	// turn is full during a read, and guards err.
	turn chan struct{}
	err  error
}

func rhoLend(data io.Reader) *rhoLoan { return &rhoLoan{data: data, turn: make(chan struct{}, 1)} }

func (l *rhoLoan) Read(p []byte) (n int, err error) {
	l.turn <- struct{}{}
	defer func() { <-l.turn }()
	if l.over.Load() {
		return 0, io.ErrClosedPipe
	}
	n, l.err = l.data.Read(p)
	return n, l.err
}

// end returns the reader's last error. The caller may go on to seek, so a read that is under way gets time to finish.
func (l *rhoLoan) end() error {
	l.over.Store(true)
	grace := time.NewTimer(rhoGrace)
	defer grace.Stop()
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
		return l.err
	case <-grace.C:
		return nil
	}
}

func rhoUploadOverLink(link LinkCaller) rhoCarrier[io.Reader] {
	return func(ctx context.Context, rpc rhoRPC, request []byte, data io.Reader) ([]byte, error) {
		uploader, ok := link.(interface {
			Upload(ctx context.Context, requestID, responseID uint16, request []byte, data io.Reader) ([]byte, error)
		})
		if !ok {
			return nil, rhoLacks(link, rpc, "Upload")
		}
		loan := rhoLend(data)
		response, err := uploader.Upload(rpc.withLayout(ctx), rpc.RequestID, rpc.ResponseID, request, loan)
		_ = loan.end()
		return response, rhoLinkError(rpc, err)
	}
}

// rhoUploadOverHTTP reads through a pipe, as net/http would not give up while a read of its own blocks.
func rhoUploadOverHTTP(client *http.Client, baseURL string) rhoCarrier[io.Reader] {
	return func(ctx context.Context, rpc rhoRPC, request []byte, data io.Reader) ([]byte, error) {
		body, pipe := io.Pipe()
		post, err := rhoNewRequest(ctx, http.MethodPost, baseURL, rpc, body)
		if err != nil {
			return nil, err
		}
		post.URL.RawQuery = "wire=" + base64.RawURLEncoding.EncodeToString(request)
		post.Header.Set("Accept", rhoWireType)
		// With its length unknown rather than 0, net/http does not wait to see whether there is a body.
		post.ContentLength = -1

		loan := rhoLend(data)
		go func() {
			_, err := io.Copy(pipe, loan)
			// An error cuts the body short, so the server never takes a part for the whole.
			pipe.CloseWithError(err)
		}()
		defer context.AfterFunc(ctx, func() { pipe.CloseWithError(ctx.Err()) })()
		response, err := rhoExchange(client, rpc, post)
		_ = body.Close()
		if cause := loan.end(); err != nil && cause != nil && !errors.Is(cause, io.EOF) {
			err = fmt.Errorf("%s: reading the upload: %w", rpc.Name, cause)
		}
		return response, err
	}
}

func rhoUploadHandler[Request, Response any, RequestPointer rhoPointer[Request], ResponsePointer rhoPointer[Response]](
	rpc rhoRPC, handle func(context.Context, Request, io.Reader) (Response, error),
) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request Request
		var response Response
		writing, body := rhoLiftWriting(w, r), rhoOpenInlet(w, r, rpc)
		defer writing.close(writing.timeout)
		defer body.close()
		err := rhoReadUploadRequest(w, r, rpc, RequestPointer(&request))
		if err == nil {
			response, err = handle(r.Context(), request, body)
		}
		if err == nil {
			// As on a link, success means that the whole upload arrived.
			_, err = io.Copy(io.Discard, body)
		}
		if ended := body.close(); !errors.Is(ended, io.EOF) {
			// Whatever the handler made of it, a body that was cut is a failure.
			err = cmp.Or(ended, err)
			if r.ProtoMajor == 1 {
				// The server would otherwise wait for more of the body before it answers.
				w.Header().Set("Connection", "close")
			}
		}
		writing.setBusy(true)
		rhoAnswer(w, r, rpc, rhoAccepts(r, rhoWireType), ResponsePointer(&response), err)
	})
}

func rhoReadUploadRequest(w http.ResponseWriter, r *http.Request, rpc rhoRPC, request rhoValue) error {
	if err := rhoAllow(w, r, rpc, http.MethodPost); err != nil {
		return err
	}
	if r.ContentLength > rhoUploadLimit {
		return rhoBodyError(r, rpc, &http.MaxBytesError{Limit: rhoUploadLimit})
	}
	text, isWire, err := rhoReadQuery(r, rpc)
	if err != nil {
		return err
	}
	return rhoParseRequest(rpc, text, isWire, request)
}

// rhoInlet is the body of an upload. A goroutine of the handler's may still be reading it when that returns.
type rhoInlet struct {
	r        *http.Request
	rpc      rhoRPC
	body     io.Reader
	deadline *rhoDeadline

	mu sync.Mutex
	// err is what ended the body, which may be io.EOF.
	err error
}

func rhoOpenInlet(w http.ResponseWriter, r *http.Request, rpc rhoRPC) *rhoInlet {
	deadline := rhoLift(r, http.NewResponseController(w).SetReadDeadline, func(s *http.Server) time.Duration { return s.ReadTimeout })
	in := &rhoInlet{r: r, rpc: rpc, body: http.MaxBytesReader(nil, r.Body, rhoUploadLimit), deadline: deadline}
	if r.Body == http.NoBody {
		in.err = io.EOF
	}
	return in
}

func (in *rhoInlet) Read(p []byte) (n int, err error) {
	if err := in.end(nil); err != nil {
		return 0, err
	}
	if err = in.r.Context().Err(); err == nil {
		in.deadline.setBusy(true)
		n, err = in.body.Read(p)
		in.deadline.setBusy(false)
	}
	switch cause := in.r.Context().Err(); {
	case err == nil || errors.Is(err, io.EOF):
	case errors.Is(cause, context.DeadlineExceeded):
		err = cause
	default:
		// It does not wrap io.ErrUnexpectedEOF, which io.ReadFull also gives for a body that is whole.
		err = rhoBodyError(in.r, in.rpc, rhoHidingEOF(err))
	}
	return n, in.end(err)
}

func rhoHidingEOF(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the upload was cut short")
	}
	return err
}

// end records an error unless there is one already, and returns the first.
func (in *rhoInlet) end(err error) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.err == nil {
		in.err = err
	}
	return in.err
}

// close returns what had ended the body, or nil if there is more of it.
func (in *rhoInlet) close() error {
	ended := in.end(nil)
	_ = in.end(http.ErrBodyReadAfterClose)
	if errors.Is(ended, io.EOF) {
		in.deadline.close(0)
	} else {
		in.deadline.close(rhoGrace)
	}
	return ended
}
