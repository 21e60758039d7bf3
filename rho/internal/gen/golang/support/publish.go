//go:build ignore

package support

import (
	"context"
)

func rhoPublish(ctx context.Context, link LinkCaller, topic rhoRPC, message rhoValue) error {
	sender, ok := link.(interface {
		Send(ctx context.Context, msgID uint16, payload []byte) error
	})
	if !ok {
		return rhoLacks(link, topic, "Send")
	}
	if err := topic.checkRanges(message); err != nil {
		return err
	}
	wire, err := message.MarshalBinary()
	if err != nil {
		return err
	}
	ctx, cancel := rhoInTime(ctx)
	defer cancel()
	return rhoLinkError(topic, sender.Send(topic.withLayout(ctx), topic.RequestID, wire))
}
