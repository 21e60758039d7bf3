package layout

import (
	"math"

	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// Defaults returns the wire bytes of a value whose fields have their defaults, at any depth.
// Every other number is zero, and text, lists, unions and options are empty.
func Defaults(t model.Type) []byte {
	wire := make([]byte, t.WireSize())
	fill(wire, true, MoveOf(t))
	return wire
}

// Zero is Defaults with no defaults: only the version bytes are set.
func Zero(t model.Type) []byte {
	wire := make([]byte, t.WireSize())
	fill(wire, false, MoveOf(t))
	return wire
}

// Fallback returns the bytes of a field that its writer left out: its default, or else the Defaults of its type.
func Fallback(field *model.Field) []byte {
	wire := make([]byte, field.Type.WireSize())
	fill(wire, true, lower(field.Type, Place{Field: field}))
	return wire
}

func fill(wire []byte, withDefaults bool, steps ...Move) {
	for _, step := range steps {
		switch step := step.(type) {
		case Version:
			wire[0] = step.Message.Version()
		case Number:
			if withDefaults && step.Field != nil && step.Field.Default() != nil {
				bits := Bits(step.Scalar, step.Field.Default())
				for i := range step.Scalar.WireSize() {
					wire[step.Offset+i] = byte(bits >> (8 * i))
				}
			}
		case Text:
			if withDefaults && step.Field != nil && step.Field.Default() != nil {
				copy(wire[step.Offset:], step.Field.Default().(string))
			}
		case Loop[Move]:
			if step.Used == nil {
				fill(wire[step.Offset:], withDefaults, step.Body)
				for i := 1; i < step.Length; i++ {
					copy(wire[step.Offset+i*step.Size:], wire[step.Offset:][:step.Size])
				}
			}
		case Call:
			fill(wire[step.Offset:], withDefaults, step.Moves...)
		case Bytes, Zeros, ZeroTail, Switch[Move], If[Move]:
		default:
			panic(model.Unknown(step))
		}
	}
}

// Bits returns a default, or an end of a range, as the wire has it in a scalar's low bytes.
func Bits(scalar model.Scalar, value any) uint64 {
	switch value := value.(type) {
	case bool:
		if value {
			return 1
		}
		return 0
	case int64:
		return uint64(value) & (math.MaxUint64 >> (64 - 8*scalar.WireSize()))
	case uint64:
		return value
	case float64:
		if scalar == model.F32 {
			return uint64(math.Float32bits(float32(value)))
		}
		return math.Float64bits(value)
	default:
		panic(model.Unknown(value))
	}
}
