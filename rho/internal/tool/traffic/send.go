package traffic

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// A Send publishes one message.
type Send struct {
	Peer Peer
	// Schema is nil if the node is to give it.
	Schema *schema.Schema
	// Message makes the message, and gives its id. With a Schema, that is before the link is opened.
	Message func(*schema.Schema) (*dynamic.Message, uint16, error)
	// Timeout bounds each step: the opening, the greeting and the writing.
	Timeout time.Duration
	// Warn is told if the node seems to have no use for the message.
	Warn func(string)
}

// Run returns once the message is on the line. Nothing says whether it arrives.
func (s Send) Run(ctx context.Context) (err error) {
	var message *dynamic.Message
	var id uint16
	if s.Schema != nil {
		if message, id, err = s.Message(s.Schema); err != nil {
			return err
		}
	}
	conn, known, err := s.Peer.Connect(ctx, s.Schema, link.Options{}, s.Timeout)
	if err != nil {
		return err
	}
	defer conn.Close()
	if s.Schema == nil {
		message, id, err = s.Message(known)
	} else if conn.Peer().FrameFormat == 2 && id == message.Type().ID {
		err = s.warnIfUnknown(ctx, conn, message.Type())
	}
	if err != nil {
		return err
	}
	switch err := s.publish(ctx, conn, message, id); {
	case errors.Is(err, link.ErrLayout):
		return s.Peer.explainLayout(err)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%s: it could not be sent within the timeout of %v", message.Type(), s.Timeout)
	case err != nil:
		return fmt.Errorf("%s: %w", message.Type(), err)
	}
	return conn.Close()
}

func (s Send) publish(ctx context.Context, conn *link.Conn, message *dynamic.Message, id uint16) error {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	if id == message.Type().ID {
		return dynamic.Publish(ctx, conn, message)
	}
	payload, err := message.MarshalBinary()
	if err != nil {
		return err
	}
	return conn.Send(ctx, id, payload)
}

func (s Send) warnIfUnknown(ctx context.Context, conn *link.Conn, t *schema.Message) error {
	description, err := s.Peer.describe(ctx, conn, s.Timeout)
	if err != nil || !description.HasLayouts() {
		return err
	}
	verdicts, err := description.Compare(s.Schema, s.Peer.Adapt)
	if slices.ContainsFunc(verdicts, func(v dynamic.Verdict) bool { return v.Name == t.FullName() && v.Status == dynamic.OnlyInProgram }) {
		s.Warn(fmt.Sprintf("the node does not describe %s, and may ignore it", t))
	}
	return err
}
