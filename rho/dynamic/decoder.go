package dynamic

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// The reasons for which a [Decoder] cannot name a frame, besides those of [Message.UnmarshalBinary].
var (
	ErrUnknownID = errors.New("unknown id")
	ErrSealed    = errors.New("sealed")
	ErrLength    = errors.New("wrong length")
	ErrAmbiguous = errors.New("more than one message fits")
)

// A Decoder turns frames into messages. Ids may repeat and outlive a version,
// so it picks by id, then by version byte, then by exact size.
//
// Decode is safe for concurrent use, and Assign is not.
type Decoder struct {
	byID     map[uint16][]*schema.Message
	assigned map[uint16][]*schema.Message
	// readings has a way from a node's layout to each message's, once [Decoder.From] has named the node.
	readings map[*schema.Message]func() (*shape.Pairing, error)
}

// NewDecoder returns a Decoder of every message to which the schema gives an id.
func NewDecoder(s *schema.Schema) *Decoder {
	d := &Decoder{byID: map[uint16][]*schema.Message{}, assigned: map[uint16][]*schema.Message{}}
	for _, namespace := range s.Namespaces {
		for _, t := range namespace.Messages {
			if t.ID != 0 {
				d.byID[t.ID] = append(d.byID[t.ID], t)
			}
		}
	}
	return d
}

// Assign says that a message travels under an id. It wins over any of the
// schema's own that has the same id, version and size.
func (d *Decoder) Assign(id uint16, t *schema.Message) {
	if !slices.Contains(d.byID[id], t) {
		d.byID[id] = append(d.byID[id], t)
	}
	d.assigned[id] = append(d.assigned[id], t)
}

// Decode returns the message that a frame holds, which does not refer to the payload.
// A failed call is no message: give the payload of a frame with [link.FailureID] to [link.ParseFailure].
func (d *Decoder) Decode(frame link.Frame) (*Message, error) {
	if d.readings != nil && len(d.byID[frame.MsgID]) > 0 {
		return d.decodeChecked(frame)
	}
	t, err := d.pick(frame)
	if err != nil {
		return nil, err
	}
	return decode(t, frame.Payload)
}

func (d *Decoder) pick(frame link.Frame) (*schema.Message, error) {
	candidates, payload := d.byID[frame.MsgID], frame.Payload
	switch {
	case len(candidates) == 1:
		return candidates[0], nil
	case len(candidates) == 0 && frame.Sealed():
		return nil, sealed(d.byID[frame.MsgID&^link.SealedFlag])
	case len(candidates) == 0:
		return nil, ErrUnknownID
	case len(payload) == 0:
		return nil, fmt.Errorf("%w: it has 0 bytes", ErrShortInput)
	}
	ofVersion := filter(candidates, func(t *schema.Message) bool { return t.Version() == payload[0] })
	ofSize := filter(ofVersion, func(t *schema.Message) bool { return layout.Of(t).MayEndAt(len(payload)) })
	assigned := filter(ofSize, func(t *schema.Message) bool { return slices.Contains(d.assigned[frame.MsgID], t) })
	for _, left := range [][]*schema.Message{ofVersion, ofSize, assigned} {
		if len(left) == 1 {
			return left[0], nil
		}
	}
	switch {
	case len(ofVersion) == 0:
		return nil, fmt.Errorf("%w: it is %d, and the id belongs to %s", ErrVersion, payload[0], list(candidates))
	case len(ofSize) == 0:
		return nil, fmt.Errorf("%w: it has %d bytes, and the id belongs to %s", ErrLength, len(payload), list(ofVersion))
	}
	return nil, fmt.Errorf("%w: %s", ErrAmbiguous, list(ofSize))
}

// sealed names what the frame may hold, as its id is in the clear.
func sealed(candidates []*schema.Message) error {
	err, separator := ErrSealed, " "
	for _, t := range candidates {
		err, separator = fmt.Errorf("%w%s%s", err, separator, t), " or "
	}
	return err
}

func filter(types []*schema.Message, keep func(*schema.Message) bool) []*schema.Message {
	return slices.DeleteFunc(slices.Clone(types), func(t *schema.Message) bool { return !keep(t) })
}

func list(types []*schema.Message) string {
	var names []string
	for _, t := range types {
		names = append(names, fmt.Sprintf("%s (%d bytes)", t, t.WireSize()))
	}
	return strings.Join(names, " and ")
}
