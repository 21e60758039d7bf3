package wirejson

import (
	"bytes"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// Shape is one level of what the JSON code needs to know of a type. A Mapping is built from it, and generated Go is printed from it.
type Shape struct {
	kind rhoKind
	// Element is that of an array, a list or an option. For an open union it is
	// the bytes of an unknown arm, and for flags the longest name in an array of them.
	Element model.Type
	Members []Member
	// Length is the most elements, or the most bytes of text.
	Length int
	// Defaults holds the first bytes of each member's default, or "". It ends with the last that has one.
	Defaults []string
	// Extensions counts a message's last members that are extensions.
	Extensions int
}

// Member is a field with its offset, an arm with its tag, or an enum's name with its value and no Type.
type Member struct {
	Name   string
	Number int64
	Type   model.Type
}

var kindNames = [...]string{
	rhoFlag: "rhoFlag", rhoUnsigned: "rhoUnsigned", rhoMasks: "rhoMasks", rhoSigned: "rhoSigned", rhoFloat: "rhoFloat", rhoText: "rhoText",
	rhoArray: "rhoArray", rhoList: "rhoList", rhoOption: "rhoOption", rhoUnion: "rhoUnion", rhoMessage: "rhoMessage",
}

// Kind returns the name of the shape's kind in the printed code.
func (s Shape) Kind() string { return kindNames[s.kind] }

var scalarShapes = map[model.Scalar]*rhoShape{
	model.Bool: &rhoBool, model.F32: &rhoF32, model.F64: &rhoF64,
	model.U8: &rhoU8, model.U16: &rhoU16, model.U32: &rhoU32, model.U64: &rhoU64,
	model.I8: &rhoI8, model.I16: &rhoI16, model.I32: &rhoI32, model.I64: &rhoI64,
}

// ShapeOf is the one place that says what each kind of type is in JSON.
func ShapeOf(t model.Type) (s Shape) {
	switch t := t.(type) {
	case model.Scalar:
		s.kind = scalarShapes[t].Kind
	case model.Text:
		s.kind, s.Length = rhoText, t.Length
	case model.Array:
		s.kind, s.Element, s.Length = rhoArray, t.Elem, t.Length
	case model.List:
		s.kind, s.Element, s.Length = rhoList, t.Elem, t.Bound
	case model.Optional:
		s.kind, s.Element, s.Length = rhoOption, t.Elem, 1
	case *model.Enum:
		s.kind = scalarShapes[t.Scalar()].Kind
		longest := 1
		for _, value := range t.Values {
			s.Members, longest = append(s.Members, Member{Name: value.Name, Number: value.Number}), max(longest, len(value.Name))
		}
		if t.Flags {
			s.kind, s.Element, s.Length = rhoMasks, model.Text{Length: longest}, len(t.Values)
		}
	case *model.Union:
		s.kind = rhoUnion
		if t.Reserved > 0 {
			s.Element, s.Length = model.Array{Elem: model.U8, Length: t.WireSize() - model.TagSize}, 1
		}
		for _, arm := range t.Arms {
			s.Members = append(s.Members, Member{arm.JSONName, int64(arm.Tag), arm.Type})
		}
	case *model.Message:
		s.kind, s.Members = rhoMessage, make([]Member, 0, len(t.Fields))
		for _, field := range t.Fields {
			s.addField(field)
		}
	default:
		panic(model.Unknown(t))
	}
	return s
}

func (s *Shape) addField(field *model.Field) {
	if field.Default() != nil {
		wire := layout.Fallback(field)
		s.Defaults = append(s.Defaults, make([]string, len(s.Members)-len(s.Defaults))...)
		s.Defaults = append(s.Defaults, string(wire[:max(1, len(bytes.TrimRight(wire, "\x00")))]))
	}
	if field.IsExtension() {
		s.Extensions++
	}
	s.Members = append(s.Members, Member{field.JSONName, int64(field.Offset), field.Type})
}

type shapes map[model.Type]*rhoShape

func (known shapes) of(t model.Type) *rhoShape {
	if scalar, ok := t.(model.Scalar); ok {
		return scalarShapes[scalar]
	}
	if t == nil || known[t] != nil {
		return known[t]
	}
	from := ShapeOf(t)
	shape := &rhoShape{Kind: from.kind, Size: t.WireSize(), Element: known.of(from.Element), Defaults: from.Defaults, Extensions: from.Extensions}
	if named, ok := t.(model.Named); ok {
		shape.Name = named.Declared().Name
	}
	if message, ok := t.(*model.Message); ok {
		shape.Version = message.Version()
	}
	for _, member := range from.Members {
		shape.Members = append(shape.Members, rhoMember{member.Name, member.Number, known.of(member.Type)})
	}
	known[t] = shape
	return shape
}

// Sizes remembers the most bytes that the JSON of each type takes, as one may hold another along very many paths.
type Sizes map[model.Type]int64

const (
	// perValue allows for the longest number, with its quotes, comma and deep indentation.
	perValue = 128
	// perTextByte is the length of an escape such as \u0001.
	perTextByte = 6
)

// Of returns a size that no JSON of a type exceeds, unless it is padded on purpose.
func (known Sizes) Of(t model.Type) int64 {
	if t == nil || known[t] != 0 {
		return known[t]
	}
	shape := ShapeOf(t)
	size := int64(shape.Length) * perTextByte
	if shape.Element != nil {
		size = int64(shape.Length) * known.Of(shape.Element)
	}
	for _, member := range shape.Members {
		if one := int64(len(member.Name)) + known.Of(member.Type); shape.kind == rhoMessage {
			size += one
		} else {
			size = max(size, one)
		}
	}
	known[t] = size + perValue
	return known[t]
}
