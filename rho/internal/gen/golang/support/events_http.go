//go:build ignore

package support

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"net/http"
	"time"
)

// rhoFirstSample is how long an answer's status waits for a first sample, or for a failure that it could tell.
const rhoFirstSample = 250 * time.Millisecond

// rhoEventHandler runs the source once for each subscriber, so one that stalls holds up only its own.
func rhoEventHandler[Sample any, Pointer rhoAppender[Sample]](topic rhoRPC, source func(context.Context) iter.Seq2[Sample, error]) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		err := rhoAllow(w, r, topic, http.MethodGet)
		if err == nil && !rhoCanFlush(w) {
			err = fmt.Errorf("%s cannot stream through a %T; give that a method Flush or Unwrap", topic.Name, w)
		}
		if err != nil {
			rhoWriteError(w, r, topic, err)
			return
		}
		out := rhoOpenOutlet(w, r, topic, rhoSSEType, rhoFirstSample)
		defer out.close()
		if r.Method != http.MethodHead {
			ctx := rhoWithMissed(out.ctx, func(samples uint64) {
				// A failure ends ctx.
				_ = out.send(rhoRecordMissed, binary.LittleEndian.AppendUint64(nil, samples))
			})
			err = rhoEncodeEach[Sample, Pointer](source(ctx), out.contentType == rhoSSEType, func(sample []byte, err error) bool {
				if err != nil {
					err = out.send(rhoRecordSkipped, out.explain(err))
				} else {
					err = out.send(rhoRecordData, sample)
				}
				return err == nil && ctx.Err() == nil
			})
		}
		out.end(nil, cmp.Or(err, out.ctx.Err()))
	})
}

func rhoCanFlush(w http.ResponseWriter) bool {
	switch w := w.(type) {
	case http.Flusher, interface{ FlushError() error }:
		return true
	case interface{ Unwrap() http.ResponseWriter }:
		return rhoCanFlush(w.Unwrap())
	}
	return false
}

func rhoFeedOverHTTP(client *http.Client, baseURL string) rhoFeed {
	return func(ctx context.Context, topic rhoRPC, yield func([]byte, error) bool) error {
		get, err := rhoNewRequest(ctx, http.MethodGet, baseURL, topic, nil)
		if err != nil {
			return err
		}
		records, err := rhoAskForRecords(client, topic, get)
		if err != nil {
			return err
		}
		defer records.answer.Body.Close()
		for more := true; more; {
			kind, data, err := records.next()
			switch {
			case ctx.Err() != nil:
				return fmt.Errorf("%s: %w", topic.Name, ctx.Err())
			case err != nil || kind == rhoRecordResponse:
				return err
			case kind == rhoRecordData:
				more = yield(data, nil)
			case kind == rhoRecordSkipped:
				more = yield(nil, records.failure(data))
			case kind == rhoRecordMissed:
				rhoReportMissed(ctx, binary.LittleEndian.Uint64(data))
			}
		}
		return nil
	}
}
