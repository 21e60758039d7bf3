package evolution_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/rho/dynamic"
)

// A program reads each input in turn into one message, and returns what it then writes. Without JSON, text is nil.
type program func(message *rs.Type, inputs ...[]byte) (wire, text []byte, err error)

func dynamicProgram(v *version) program {
	return func(message *rs.Type, inputs ...[]byte) (wire, text []byte, err error) {
		t, err := v.loaded.Message(message.FullName())
		if err != nil {
			return nil, nil, err
		}
		m := dynamic.New(t)
		for _, input := range inputs {
			if err := m.UnmarshalBinary(input); err != nil {
				return nil, nil, err
			}
		}
		if wire, err = m.MarshalBinary(); err == nil {
			text, err = m.MarshalJSON()
		}
		return wire, text, err
	}
}

const valuesPerMessage = 4

// exchange sends every message both ways, and returns the first that does not arrive as it should.
func (h *history) exchange(old, current program) error {
	after := h.after.Types(rs.Message)
	for i, was := range h.before.Types(rs.Message) {
		for range valuesPerMessage {
			if err := h.send(was, old, after[i], current); err != nil {
				return fmt.Errorf("from the old %s to the new: %w", was.FullName(), err)
			}
			if err := h.send(after[i], current, was, old); err != nil {
				return fmt.Errorf("from the new %s to the old: %w", was.FullName(), err)
			}
		}
	}
	return nil
}

func (h *history) send(from *rs.Type, writer program, to *rs.Type, reader program) error {
	value := rs.ForJSON(from, rs.NewValue(h.Rand, from))
	want, err := carry(from, to, value)
	if err != nil {
		return err
	}
	// Noise in the writer's own input shows if it fails to clear reserved bytes.
	noisy, _ := rs.EncodeNoisily(h.Rand, from, value)
	sent, _, err := writer(from, noisy)
	if err != nil {
		return fmt.Errorf("writing %x: %w", noisy, err)
	}
	// The reader holds another value first, so that a field left alone shows.
	got, text, err := reader(to, rs.Encode(to, rs.NewValue(h.Rand, to)), sent)
	switch {
	case err != nil:
		return fmt.Errorf("reading %x: %w", sent, err)
	case !bytes.Equal(got, rs.Encode(to, want)):
		return fmt.Errorf("%x was read as %x, want %x", sent, got, rs.Encode(to, want))
	case text != nil && !rs.IsJSONOf(to, want, text):
		return fmt.Errorf("%x was read as %s, want %+v", sent, text, want)
	}
	return nil
}

// carry returns what a reader should make of a writer's value. It goes by which member is which, and never by offsets.
func carry(from, to *rs.Type, v rs.Value) (rs.Value, error) {
	switch {
	case from.Carrier().Kind != to.Carrier().Kind:
		return v, errors.New("it is another kind of value")
	case to.Kind == rs.Message:
		return carryFields(from, to, v)
	case to.Kind == rs.Union:
		return carryArm(from, to, v)
	case to.Kind == rs.Array && len(v.Items) != to.Length, to.Kind == rs.List && len(v.Items) > to.Length, len(v.Text) > to.Length:
		return v, errors.New("it has another length")
	}
	for _, value := range from.Members {
		if i := find(to, value); i >= 0 && to.Members[i].Number != value.Number {
			return v, fmt.Errorf("%s is another number", value.Name)
		}
	}
	carried := rs.Value{Bits: v.Bits, Text: v.Text}
	for _, item := range v.Items {
		item, err := carry(from.Elem, to.Elem, item)
		if err != nil {
			return v, err
		}
		carried.Items = append(carried.Items, item)
	}
	return carried, nil
}

func find(t *rs.Type, m rs.Member) int {
	return slices.IndexFunc(t.Members, func(other rs.Member) bool { return identity(other) == identity(m) })
}

func carryFields(from, to *rs.Type, v rs.Value) (carried rs.Value, err error) {
	for _, field := range to.Members {
		item := field.Fallback()
		if i := find(from, field); i >= 0 {
			item, err = carryMember(from.Members[i], field, v.Items[i])
		} else if !fallsInRange(field) {
			err = errors.New("it is left outside its range")
		}
		if err != nil {
			return v, fmt.Errorf("%s: %w", field.Name, err)
		}
		carried.Items = append(carried.Items, item)
	}
	return carried, nil
}

func carryMember(from, to rs.Member, v rs.Value) (rs.Value, error) {
	if cmp.Or(from.Unit, to.Unit) != cmp.Or(to.Unit, from.Unit) {
		return v, errors.New("it has another unit")
	}
	// A still older program leaves an extension out, and the two must then take it for the same.
	if from.Extension != to.Extension {
		return v, errors.New("only one of them may leave it out")
	} else if to.Extension {
		if fallback, err := carry(from.Type, to.Type, from.Fallback()); err != nil || !bytes.Equal(rs.Encode(to.Type, fallback), rs.Encode(to.Type, to.Fallback())) {
			return v, errors.New("it falls back on another value")
		}
	}
	return carry(from.Type, to.Type, v)
}

func carryArm(from, to *rs.Type, v rs.Value) (rs.Value, error) {
	if v.Bits == 0 {
		return v, nil
	}
	if arm := from.Arm(v.Bits); arm != nil && find(to, *arm) >= 0 {
		known := to.Members[find(to, *arm)]
		item, err := carryMember(*arm, known, v.Items[0])
		return rs.Value{Bits: uint64(known.Number), Items: []rs.Value{item}}, err
	}
	if !to.IsOpen() || to.Arm(v.Bits) != nil || to.Room() != from.Room() {
		return v, fmt.Errorf("the reader cannot keep the arm with the tag %d", v.Bits)
	}
	const tagSize = 4
	return rs.Value{Bits: v.Bits, Unknown: rs.Encode(from, v)[tagSize:]}, nil
}
