//go:build ignore

package support

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"
)

func rhoDownloadOverLink(link LinkCaller) rhoCarrier[io.Writer] {
	return func(ctx context.Context, rpc rhoRPC, request []byte, data io.Writer) ([]byte, error) {
		downloader, ok := link.(interface {
			Download(ctx context.Context, requestID, responseID uint16, request []byte, data io.Writer) ([]byte, error)
		})
		if !ok {
			return nil, rhoLacks(link, rpc, "Download")
		}
		response, err := downloader.Download(rpc.withLayout(ctx), rpc.RequestID, rpc.ResponseID, request, data)
		return response, rhoLinkError(rpc, err)
	}
}

func rhoDownloadOverHTTP(client *http.Client, baseURL string) rhoCarrier[io.Writer] {
	return func(ctx context.Context, rpc rhoRPC, request []byte, data io.Writer) ([]byte, error) {
		post, err := rhoNewRequest(ctx, http.MethodPost, baseURL, rpc, bytes.NewReader(request))
		if err != nil {
			return nil, err
		}
		records, err := rhoAskForRecords(client, rpc, post)
		if err != nil {
			return nil, err
		}
		defer records.answer.Body.Close()
		for {
			switch kind, piece, err := records.next(); {
			case err != nil && ctx.Err() != nil:
				return nil, fmt.Errorf("%s: %w", rpc.Name, ctx.Err())
			case err != nil || kind == rhoRecordResponse:
				return piece, err
			case kind == rhoRecordData:
				n, err := data.Write(piece)
				if err == nil && n < len(piece) {
					err = io.ErrShortWrite
				}
				if err != nil {
					return nil, fmt.Errorf("%s: writing the download: %w", rpc.Name, err)
				}
			}
		}
	}
}

func rhoDownloadHandler[Request, Response any, RequestPointer rhoPointer[Request], ResponsePointer rhoPointer[Response]](
	rpc rhoRPC, handle func(context.Context, Request, io.Writer) (Response, error),
) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request Request
		if err := rhoReadDownloadRequest(w, r, rpc, RequestPointer(&request)); err != nil {
			rhoWriteError(w, r, rpc, err)
			return
		}
		out := rhoOpenOutlet(w, r, rpc, rhoWireType, rhoKeepAlive)
		defer out.close()
		response, err := handle(out.ctx, request, rhoPieces{out})
		var wire []byte
		if err == nil {
			wire, err = ResponsePointer(&response).MarshalBinary()
		}
		if !out.end(wire, err) {
			rhoCutOff(out)
		}
	})
}

func rhoReadDownloadRequest(w http.ResponseWriter, r *http.Request, rpc rhoRPC, request rhoValue) error {
	if err := rhoAllow(w, r, rpc, http.MethodGet, http.MethodPost); err != nil {
		return err
	}
	switch text, isWire, err := rhoReadQuery(r, rpc); {
	case err != nil:
		return err
	case text == nil:
		return rhoReadRequest(w, r, rpc, request)
	case r.ContentLength > 0:
		return rhoStatusError{http.StatusBadRequest, errors.New(rpc.Name + " takes its request in the query or in the body, not in both")}
	default:
		return rhoParseRequest(rpc, text, isWire, request)
	}
}

// rhoPieceSize bounds the buffer of a download, however much its handler writes at once.
const rhoPieceSize = 64 << 10

// rhoPieces is what the handler of a download writes to.
type rhoPieces struct{ out *rhoOutlet }

func (p rhoPieces) Write(data []byte) (n int, err error) {
	for n < len(data) {
		piece := data[n:min(n+rhoPieceSize, len(data))]
		if err = p.out.ctx.Err(); err == nil {
			err = p.out.send(rhoRecordData, piece)
		}
		if err != nil {
			return n, err
		}
		n += len(piece)
	}
	return n, nil
}

// rhoCutOff ends an answer so that no client takes it for whole.
func rhoCutOff(out *rhoOutlet) {
	// This holds even if middleware recovers from the panic.
	out.deadline.close(0)
	_ = out.control.SetWriteDeadline(time.Unix(1, 0))
	if !out.r.ProtoAtLeast(1, 1) {
		// In HTTP/1.0, which proxies still speak, a body ends by closing. Only a reset differs from that.
		if conn, _, err := out.control.Hijack(); err == nil {
			if secure, ok := conn.(interface{ NetConn() net.Conn }); ok {
				conn = secure.NetConn()
			}
			if tcp, ok := conn.(*net.TCPConn); ok {
				_ = tcp.SetLinger(0)
			}
			_ = conn.Close()
		}
	}
	panic(http.ErrAbortHandler)
}
