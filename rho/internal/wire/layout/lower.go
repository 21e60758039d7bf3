package layout

import (
	"slices"
	"sync"

	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// Of returns the steps of a message, a union, an array, a list or an option. They are shared, and for reading only.
func Of(t model.Type) *Layout {
	// This way in saves dynamic an allocation for each message that it reads.
	if message, ok := t.(*model.Message); ok {
		return model.Lowered(message, lowerMessage)
	}
	return MoveOf(t).(Call).Layout
}

// MoveOf returns the one step that moves a whole value of any type.
func MoveOf(t model.Type) Move { return lower(t, Place{}) }

// CheckOf returns the check of the value that a Number, Text or Call moves, or nil if any bytes will do.
func CheckOf(value Move) Check {
	if call, ok := value.(Call); ok && len(call.Checks) > 0 {
		return call
	}
	return nil
}

// lower is the one place that says what each kind of type is on the wire.
func lower(t model.Type, at Place) Move {
	switch t := t.(type) {
	case model.Scalar:
		return Number{Place: at, Scalar: t}
	case *model.Enum:
		return Number{Place: at, Scalar: t.Scalar(), Enum: t}
	case model.Text:
		return Text{Place: at, Length: t.Length}
	case model.Array:
		return Call{at, lowerArray(t)}
	case model.List:
		return Call{at, lowerList(t)}
	case model.Optional:
		return Call{at, lowerOptional(t)}
	case *model.Message:
		return Call{at, model.Lowered(t, lowerMessage)}
	case *model.Union:
		return Call{at, model.Lowered(t, lowerUnion)}
	default:
		panic(model.Unknown(t))
	}
}

func lowerMessage(message *model.Message) *Layout {
	l := &Layout{Type: message, Checks: []Check{Equal{message}}, Moves: make([]Move, 0, 1+len(message.Fields))}
	l.Moves = append(l.Moves, Version{message})
	reserved := message.Reserved
	reserveBefore := func(offset int) {
		for ; len(reserved) > 0 && reserved[0].Offset < offset; reserved = reserved[1:] {
			l.Moves, l.Loose = append(l.Moves, Zeros(reserved[0])), true
		}
	}
	for _, field := range message.Fields {
		reserveBefore(field.Offset)
		value := l.hold(field.Type, Place{Offset: field.Offset, Field: field})
		l.Moves, l.Checks, l.Tests = append(l.Moves, value), appendCheck(l.Checks, value), appendTest(l.Tests, value, field.Range())
		l.HasDefaults = l.HasDefaults || field.Default() != nil || hasDefaults(value)
		if field.IsExtension() {
			l.Extensions = append(l.Extensions, Extension{field, field.Offset + field.Type.WireSize(), CheckOf(value), value})
		}
	}
	reserveBefore(message.WireSize())
	return l
}

func hasDefaults(value Move) bool {
	call, ok := value.(Call)
	return ok && call.HasDefaults
}

func lowerOptional(option model.Optional) *Layout {
	flag := Number{Place: Place{Part: Present}, Scalar: model.Bool}
	l := &Layout{Type: option, Loose: true, Checks: []Check{AtMost{Place: flag.Place, Scalar: model.U8, Limit: 1}}}
	value := l.hold(option.Elem, Place{Offset: model.PresenceSize, Part: Value})
	l.Moves = []Move{flag, If[Move]{Flag: flag, Then: value, Else: []Move{Zeros{Offset: model.PresenceSize, Size: option.Elem.WireSize()}}}}
	if check := CheckOf(value); check != nil {
		l.Checks = append(l.Checks, If[Check]{Flag: flag, Then: check})
	}
	l.Tests = testsOfItems(l.Moves, nil)
	return l
}

func lowerUnion(union *model.Union) *Layout {
	l := &Layout{Type: union, Varies: true, Loose: true}
	zerosFrom := func(offset int) []Move {
		if offset == union.WireSize() {
			return nil
		}
		return []Move{Zeros{Offset: offset, Size: union.WireSize() - offset}}
	}
	tag := Number{Place: Place{Part: Tag}, Scalar: model.U32}
	checks, moves := Switch[Check]{Union: union, Tag: tag}, Switch[Move]{Union: union, Tag: tag, None: zerosFrom(model.TagSize)}
	tests := Switch[Test]{Union: union, Tag: tag, Open: true}
	if union.Reserved > 0 {
		checks.Open, moves.Open, moves.Other = true, true, []Move{Bytes{Offset: model.TagSize, Size: union.WireSize() - model.TagSize}}
	}
	for _, arm := range union.Arms {
		value := l.hold(arm.Type, Place{Offset: arm.Offset, Field: arm})
		checks.Arms = append(checks.Arms, Arm[Check]{arm, appendCheck(nil, value)})
		moves.Arms = append(moves.Arms, Arm[Move]{arm, append([]Move{value}, zerosFrom(arm.Offset+arm.Type.WireSize())...)})
		if steps := appendTest(nil, value, arm.Range()); steps != nil {
			tests.Arms = append(tests.Arms, Arm[Test]{arm, steps})
		}
	}
	l.Checks, l.Moves = []Check{checks}, []Move{tag, moves}
	if tests.Arms != nil {
		l.Tests = []Test{tests}
	}
	return l
}

// scalarArrays holds the layouts that belong to no schema, and that large ones repeat many times.
var scalarArrays sync.Map

func lowerArray(array model.Array) *Layout {
	_, ofScalars := array.Elem.(model.Scalar)
	if ofScalars {
		if known, ok := scalarArrays.Load(array); ok {
			return known.(*Layout)
		}
	}
	l := &Layout{Type: array}
	l.loop(array.Elem, Slots{Length: array.Length, Size: array.Elem.WireSize()})
	if ofScalars {
		scalarArrays.Store(array, l)
	}
	return l
}

func lowerList(list model.List) *Layout {
	count := AtMost{Place: Place{Part: Count}, Scalar: model.U16, Limit: list.Bound}
	slots := Slots{Offset: model.CountSize, Length: list.Bound, Size: list.Elem.WireSize(), Used: &count}
	l := &Layout{
		Type: list, Varies: true, Loose: true,
		Checks: []Check{count}, Moves: []Move{Number{Place: count.Place, Scalar: count.Scalar, Bound: &count}},
	}
	l.loop(list.Elem, slots)
	l.Moves = append(l.Moves, ZeroTail{slots})
	return l
}

func (l *Layout) loop(element model.Type, slots Slots) {
	item := l.hold(element, Place{})
	l.Moves = append(l.Moves, Loop[Move]{slots, item})
	if check := CheckOf(item); check != nil {
		l.Checks = append(l.Checks, Loop[Check]{slots, check})
	}
	l.Tests, l.HasDefaults = testsOfItems(l.Moves, nil), slots.Used == nil && hasDefaults(item)
}

// hold lowers a part of l, which takes on its traits.
func (l *Layout) hold(t model.Type, at Place) Move {
	value := lower(t, at)
	l.Loose = l.Loose || IsLoose(value)
	if call, ok := value.(Call); ok && call.Varies {
		l.Varies = true
	}
	return value
}

func appendCheck(checks []Check, value Move) []Check {
	if check := CheckOf(value); check != nil {
		return append(checks, check)
	}
	return checks
}

// IsLoose is Layout.Loose for the value that a Number, Text or Call moves.
func IsLoose(value Move) bool {
	switch value := value.(type) {
	case Number:
		return value.Scalar == model.Bool
	case Text:
		return true
	case Call:
		return value.Loose
	default:
		panic(model.Unknown(value))
	}
}

// Numbers returns the scalar and the count of a move that is scalars end to end:
// one number, or arrays of one. For any other the count is 0, and it is moved step by step.
func Numbers(value Move) (scalar model.Scalar, count int) {
	if number, ok := value.(Number); ok {
		return number.Scalar, 1
	}
	if call, ok := value.(Call); ok && len(call.Moves) == 1 {
		if loop, ok := call.Moves[0].(Loop[Move]); ok {
			scalar, count = Numbers(loop.Body)
			return scalar, count * loop.Length
		}
	}
	return 0, 0
}

// Declared returns the layout's type if that is a message or a union, for which a back end has functions.
func (l *Layout) Declared() (model.Composite, bool) {
	declared, ok := l.Type.(model.Composite)
	return declared, ok
}

// MayEndAt reports whether some writer's bytes have exactly that size: the full one, or one without the last extensions.
func (l *Layout) MayEndAt(size int) bool {
	return size == l.Type.WireSize() || slices.ContainsFunc(l.Extensions, func(e Extension) bool { return e.Field.Offset == size })
}

// SplitVersion returns a message's check of its first byte, and the other checks. For any other type version is nil.
func (l *Layout) SplitVersion() (version *Equal, others []Check) {
	if len(l.Checks) > 0 {
		if equal, ok := l.Checks[0].(Equal); ok {
			return &equal, l.Checks[1:]
		}
	}
	return nil, l.Checks
}
