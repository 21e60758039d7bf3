package link

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/link/internal/channel"
)

// Generated code cannot import this package, so it spells these types itself.
type (
	layoutKey   = struct{ RhoLayout struct{} }
	layoutValue = struct {
		Layout *string
		Name   string
		ID     uint16
	}
)

// WithLayout returns a context under which a channel compares the message or
// request with that id with the node's. Generated code and package dynamic do
// this themselves.
//
// The layout is the program's description, and name is an rpc's or message's
// full name in it. Verdicts are kept by the layout's address, so pass the same one each time.
func WithLayout(ctx context.Context, layout *string, name string, id uint16) context.Context {
	return context.WithValue(ctx, layoutKey{}, layoutValue{layout, name, id})
}

// layoutOf ignores the layout of another id, as when a wrapper makes a call of its own.
func layoutOf(ctx context.Context, id uint16) layoutValue {
	if layout, _ := ctx.Value(layoutKey{}).(layoutValue); layout.ID == id {
		return layout
	}
	return layoutValue{}
}

var unchecked = &shape.Pairing{}

// pairWithNode compares the context's layout, if it has one, with that of the node which is there now.
func (c *Conn) pairWithNode(ctx context.Context, s *session, id uint16, use shape.Use) (*shape.Pairing, *channel.Firmware, error) {
	layout := layoutOf(ctx, id)
	if layout.Layout == nil || c.driver.host == nil {
		return unchecked, nil, nil
	}
	firmware, err := c.driver.greetedFirmware(ctx, s)
	if err != nil {
		return nil, nil, err
	}
	pairing, err := c.pair(ctx, s, firmware, layout, use)
	return pairing, firmware, c.countLayoutError(err)
}

// greetedFirmware waits for the greeting under way. It fails with ErrReroute if the peer turns out to be a plain link.
func (d *driver) greetedFirmware(ctx context.Context, s *session) (firmware *channel.Firmware, err error) {
	if err := d.until(ctx, s, func() bool {
		if d.host.State() == channel.Ready {
			_, firmware = d.host.Node()
		}
		return firmware != nil || d.isPlain()
	}); err != nil {
		return nil, err
	}
	if firmware == nil {
		return nil, channel.ErrReroute
	}
	return firmware, nil
}

// verdictsOn waits for a firmware's description.
func (d *driver) verdictsOn(ctx context.Context, s *session, firmware *channel.Firmware) (*verdicts, error) {
	d.mu.Lock()
	v, _ := firmware.Verdicts.(*verdicts)
	d.mu.Unlock()
	if v != nil {
		return v, nil
	}
	var failure error
	if err := d.until(ctx, s, func() bool {
		description, whole, err := firmware.Description()
		if whole && firmware.Verdicts == nil {
			firmware.Verdicts = newVerdicts(description)
		}
		v, _ = firmware.Verdicts.(*verdicts)
		failure = err
		return whole || err != nil
	}); err != nil {
		return nil, err
	}
	return v, publicError(failure)
}

func (c *Conn) pair(ctx context.Context, s *session, firmware *channel.Firmware, layout layoutValue, use shape.Use) (*shape.Pairing, error) {
	v, err := c.driver.verdictsOn(ctx, s, firmware)
	if err != nil {
		return nil, err
	}
	return v.pair(layout, use, c.options.Adapt)
}

// mostVerdicts bounds what a program that never reuses a layout can leak.
const mostVerdicts = 1 << 14

// verdicts has what has been worked out about one firmware.
type verdicts struct {
	description []byte
	node        func() (*shape.Schema, error)

	mu       sync.Mutex
	programs map[*string]func() (*shape.Schema, error)
	pairings map[verdictKey]func() (*shape.Pairing, error)
}

type verdictKey struct {
	layout layoutValue
	use    shape.Use
}

func newVerdicts(description []byte) *verdicts {
	return &verdicts{description: description, node: sync.OnceValues(func() (*shape.Schema, error) { return shape.Parse(description) })}
}

// pair works each verdict out once, and outside the lock, so that one large message holds up no other.
func (v *verdicts) pair(layout layoutValue, use shape.Use, adapt bool) (*shape.Pairing, error) {
	v.mu.Lock()
	pairing := v.pairings[verdictKey{layout, use}]
	if pairing == nil {
		pairing = v.add(layout, use, adapt)
	}
	v.mu.Unlock()
	return pairing()
}

func (v *verdicts) add(layout layoutValue, use shape.Use, adapt bool) func() (*shape.Pairing, error) {
	if v.pairings == nil || len(v.pairings) == mostVerdicts {
		v.programs, v.pairings = map[*string]func() (*shape.Schema, error){}, map[verdictKey]func() (*shape.Pairing, error){}
	}
	parseProgram := v.programs[layout.Layout]
	if parseProgram == nil {
		parseProgram = sync.OnceValues(func() (*shape.Schema, error) { return shape.Parse([]byte(*layout.Layout)) })
		v.programs[layout.Layout] = parseProgram
	}
	pairing := sync.OnceValues(func() (*shape.Pairing, error) {
		node, err := v.node()
		if err != nil {
			return nil, fmt.Errorf("%w: %s cannot be compared, as the node's description is bad: %w", ErrLayout, layout.Name, err)
		}
		program, err := parseProgram()
		if err != nil {
			return nil, fmt.Errorf("%w: %s cannot be compared, as the program's description is bad: %w", ErrLayout, layout.Name, err)
		}
		pairing, err := shape.Pair(program, node, layout.Name, use, adapt)
		return pairing, layoutError(err)
	})
	v.pairings[verdictKey{layout, use}] = pairing
	return pairing
}

func layoutError(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrLayout, cause)
}

func convert(converter *shape.Converter, payload []byte) ([]byte, error) {
	converted, err := converter.Convert(nil, payload)
	return converted, layoutError(err)
}

// convertToCopy returns bytes that are never the payload's own. A translation is that copy, and so costs no allocation more.
func convertToCopy(converter *shape.Converter, payload []byte) ([]byte, error) {
	converted, err := convert(converter, payload)
	if converter.Room() == 0 {
		converted = bytes.Clone(converted)
	}
	return converted, err
}

// copyWithRoom returns a copy of a payload with room after it, in which convertBeside needs no allocation.
func copyWithRoom(payload []byte, room int) []byte {
	return append(make([]byte, 0, len(payload)+room), payload...)
}

// convertBeside is convert for a payload whose spare capacity is ours.
func convertBeside(converter *shape.Converter, payload []byte) ([]byte, error) {
	converted, err := converter.Convert(payload[len(payload):], payload)
	return converted, layoutError(err)
}

// countLayoutError returns err, having counted and reported it if it is about a layout.
func (c *Conn) countLayoutError(err error) error {
	if errors.Is(err, ErrLayout) {
		c.counters.layoutErrors.Add(1)
		if c.options.OnLayoutError != nil {
			c.options.OnLayoutError(err)
		}
	}
	return err
}
