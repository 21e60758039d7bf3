package export

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

type kind uint8

const (
	numberKind kind = iota
	textKind
	arrayKind
	listKind
	optionKind
	messageKind
	unionKind
)

// A form is a type as both exports walk it, made from its moves.
type form struct {
	kind kind
	// size is its bytes on the wire.
	size   int
	scalar model.Scalar
	enum   *model.Enum
	// An array, a list or an option has up to length of element, from the offset first.
	element       *form
	length, first int
	// members is the fields of a message, or the arms of a union, which may be open.
	members []member
	open    bool
	// leaves counts its columns, up to just past mostLeaves.
	leaves int
}

type member struct {
	*model.Field
	*form
}

// mostLeaves bounds one message. Only the arms of unions within unions, which share their bytes, can come near it.
const mostLeaves = 1 << 18

// forms makes each type's form once.
type forms map[*layout.Layout]*form

func (made forms) ofMessage(message *model.Message) (*form, error) {
	f := made.of(layout.MoveOf(message))
	if f.leaves > mostLeaves {
		return nil, fmt.Errorf("%s has more than %d leaves, which is too many to export", message, mostLeaves)
	}
	return f, nil
}

func (made forms) of(value layout.Move) *form {
	switch value := value.(type) {
	case layout.Number:
		return &form{kind: numberKind, size: value.Scalar.WireSize(), scalar: value.Scalar, enum: value.Enum, leaves: 1}
	case layout.Text:
		return &form{kind: textKind, size: value.Length, leaves: 1}
	case layout.Call:
		if made[value.Layout] == nil {
			f := &form{kind: messageKind, size: value.Type.WireSize(), leaves: 1}
			made.fill(f, value.Moves)
			made[value.Layout] = f
		}
		return made[value.Layout]
	default:
		panic(model.Unknown(value))
	}
}

func (made forms) fill(f *form, moves []layout.Move) {
	count := func(times int, part *form) {
		f.leaves = int(min(mostLeaves+1, int64(f.leaves)+int64(times)*int64(part.leaves)))
	}
	for _, move := range moves {
		switch move := move.(type) {
		case layout.Number, layout.Text, layout.Call:
			if field := layout.PlaceOf(move).Field; field != nil {
				f.members = append(f.members, member{field, made.of(move)})
				count(1, f.members[len(f.members)-1].form)
			}
		case layout.Loop[layout.Move]:
			if f.kind, f.element, f.length, f.first = arrayKind, made.of(move.Body), move.Length, move.Offset; move.Used != nil {
				f.kind = listKind
			}
			count(f.length, f.element)
		case layout.If[layout.Move]:
			f.kind, f.element, f.length, f.first = optionKind, made.of(move.Then), 1, layout.PlaceOf(move.Then).Offset
			count(1, f.element)
		case layout.Switch[layout.Move]:
			f.kind, f.open = unionKind, move.Open
			for _, arm := range move.Arms {
				made.fill(f, arm.Steps)
			}
		case layout.Version, layout.Zeros, layout.ZeroTail:
		default:
			panic(model.Unknown(move))
		}
	}
}

func load(wire []byte) (bits uint64) {
	for i, b := range wire {
		bits |= uint64(b) << (8 * i)
	}
	return bits
}

// used returns how many elements a value has. What comes before the first is their count.
func (f *form) used(wire []byte) int {
	if f.kind == arrayKind {
		return f.length
	}
	return int(load(wire[:f.first]))
}

func (f *form) elementAt(wire []byte, i int) []byte { return wire[f.first+i*f.element.size:] }

// arm returns a union's tag, and the index of that arm or -1.
func (f *form) arm(wire []byte) (tag uint32, index int) {
	tag = uint32(load(wire[:model.TagSize]))
	for i, arm := range f.members {
		if arm.Tag == tag {
			return tag, i
		}
	}
	return tag, -1
}

func (f *form) text(wire []byte) []byte {
	text, _, _ := bytes.Cut(wire[:f.size], []byte{0})
	return text
}

// integer returns the value, or for a u64 its bit pattern.
func (f *form) integer(wire []byte) int64 {
	if unused := 64 - 8*f.size; f.scalar.IsSigned() {
		return int64(load(wire[:f.size])) << unused >> unused
	}
	return int64(load(wire[:f.size]))
}

func (f *form) appendInteger(out []byte, number int64) []byte {
	if f.scalar.IsSigned() {
		return strconv.AppendInt(out, number, 10)
	}
	return strconv.AppendUint(out, uint64(number), 10)
}

// appendNumber appends a number or a bool as JSON has it. For a float that JSON lacks, it appends nothing and returns its name.
func (f *form) appendNumber(out, wire []byte) (_ []byte, nonFinite string) {
	switch {
	case f.scalar == model.Bool:
		return strconv.AppendBool(out, wire[0] != 0), ""
	case !f.scalar.IsFloat():
		return f.appendInteger(out, f.integer(wire)), ""
	}
	value := math.Float64frombits(load(wire[:f.size]))
	if f.scalar == model.F32 {
		value = float64(math.Float32frombits(uint32(load(wire[:f.size]))))
	}
	switch magnitude := math.Abs(value); {
	case math.IsNaN(value):
		return out, "NaN"
	case math.IsInf(value, 1):
		return out, "Infinity"
	case math.IsInf(value, -1):
		return out, "-Infinity"
	case magnitude != 0 && (magnitude < 1e-6 || magnitude >= 1e15):
		return strconv.AppendFloat(out, value, 'e', -1, 8*f.size), ""
	}
	return strconv.AppendFloat(out, value, 'f', -1, 8*f.size), ""
}
