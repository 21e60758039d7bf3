package dynamic

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// From returns a Decoder of the frames that one node sends. It fails with [link.ErrLayout] for a message which
// that node lays out otherwise, or with adapt translates it. A message is not checked under an id from [Decoder.Assign].
func (d *Decoder) From(node *Description, adapt bool) *Decoder {
	from := &Decoder{
		byID: map[uint16][]*schema.Message{}, assigned: map[uint16][]*schema.Message{},
		readings: map[*schema.Message]func() (*shape.Pairing, error){},
	}
	programs := map[*schema.Namespace]func() (*shape.Schema, error){}
	for id := range d.byID {
		from.byID[id], from.assigned[id] = slices.Clone(d.byID[id]), slices.Clone(d.assigned[id])
		for _, t := range d.byID[id] {
			namespace := t.File.Namespace
			if programs[namespace] == nil {
				programs[namespace] = sync.OnceValues(func() (*shape.Schema, error) { return shape.Parse([]byte(*layoutOf(t))) })
			}
			from.readings[t] = sync.OnceValues(func() (*shape.Pairing, error) {
				program, err := programs[namespace]()
				if err != nil {
					return nil, err
				}
				return shape.Pair(program, node.layouts, t.FullName(), shape.Stream, adapt)
			})
		}
	}
	return from
}

// decodeChecked asks each message with the frame's id in turn, as the node's sizes need not be the schema's.
func (d *Decoder) decodeChecked(frame link.Frame) (*Message, error) {
	var refusal error
	unchanged := &Decoder{byID: map[uint16][]*schema.Message{}, assigned: d.assigned}
	for _, t := range d.byID[frame.MsgID] {
		payload, err := frame.Payload, error(nil)
		if t.ID == frame.MsgID {
			payload, err = d.convert(t, payload)
		}
		switch {
		case err == shape.ErrOther: //nolint:errorlint // Convert does not wrap it.
		case err != nil:
			refusal = cmp.Or(refusal, fmt.Errorf("%w: %w", link.ErrLayout, err))
		case len(payload) > 0 && len(frame.Payload) > 0 && &payload[0] != &frame.Payload[0]:
			return decode(t, payload)
		default:
			unchanged.byID[frame.MsgID] = append(unchanged.byID[frame.MsgID], t)
		}
	}
	if len(unchanged.byID) == 0 {
		return nil, cmp.Or(refusal, fmt.Errorf("%w: the node has another message with this id", ErrUnknownID))
	}
	message, err := unchanged.Decode(frame)
	if err != nil {
		return nil, cmp.Or(refusal, err)
	}
	return message, nil
}

func (d *Decoder) convert(t *schema.Message, payload []byte) ([]byte, error) {
	reading := d.readings[t]
	if reading == nil {
		return payload, nil
	}
	pairing, err := reading()
	if err != nil {
		return nil, err
	}
	return pairing.Message.Convert(nil, payload)
}
