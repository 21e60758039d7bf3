//go:build ignore

package support

import (
	"context"
	"iter"
)

func rhoFeedOverLink(link LinkCaller) rhoFeed {
	return func(ctx context.Context, topic rhoRPC, yield func([]byte, error) bool) (ended error) {
		streamer, ok := link.(interface {
			Stream(ctx context.Context, msgID uint16) iter.Seq2[[]byte, error]
		})
		if !ok {
			return rhoLacks(link, topic, "Stream")
		}
		streamer.Stream(topic.withLayout(ctx), topic.RequestID)(func(wire []byte, err error) bool {
			if err = rhoLinkError(topic, err); err != nil && !rhoIsSkipped(err) {
				ended = err
				return false
			}
			return yield(wire, err)
		})
		return ended
	}
}

// rhoServeEvent gives an event's source to a link's mux.
func rhoServeEvent[Sample any, Pointer rhoAppender[Sample]](
	register func(*string, string, uint16, func(context.Context) iter.Seq2[[]byte, error]),
	topic rhoRPC, source func(context.Context) iter.Seq2[Sample, error],
) {
	layout := topic.Layout.(rhoLayout)
	register(layout.Layout, layout.Name, topic.RequestID, func(ctx context.Context) iter.Seq2[[]byte, error] {
		return func(yield func([]byte, error) bool) {
			if err := rhoEncodeEach[Sample, Pointer](source(ctx), false, yield); err != nil {
				yield(nil, err)
			}
		}
	})
}
