package randschema

import (
	"fmt"
	"math"
	"strings"
)

// fillMessage gives a message its fields, with their defaults, and its room to grow.
func (g *generator) fillMessage(t *Type, count int) {
	t.Members, t.Reserved = g.members(count), g.reservedBytes()
	ordinary := count
	if t.Extensible = g.sometimes(2); t.Extensible {
		ordinary = g.IntN(count + 1)
	}
	for i := range t.Members {
		field := &t.Members[i]
		if g.sometimes(3) {
			g.giveDefault(field)
		} else {
			g.perhapsOptional(field)
		}
		fallback := field.Fallback()
		if field.Extension = i >= ordinary; !field.Extension {
			field.Reserved = g.reservedBytes()
		} else if OutOfRange(&Type{Kind: Message, Members: []Member{*field}}, Value{Items: []Value{fallback}}) != nil {
			field.Type = &Type{Kind: Option, Elem: field.Type}
		}
	}
}

func (g *generator) reservedBytes() int {
	if !g.sometimes(7) {
		return 0
	}
	return pick(g.Rand, 1, 2, 3, 4, 8, 17)
}

func (g *generator) perhapsOptional(field *Member) {
	if field.Type.Kind != Union && g.sometimes(3) {
		field.Type = &Type{Kind: Option, Elem: field.Type}
	}
}

// giveDefault leaves a field alone if its type can have none.
func (g *generator) giveDefault(field *Member) {
	var value Value
	switch t, constants := field.Type, pick(g.Rand, g.Files...).Constants; {
	case len(constants) > 0 && t.Name == "" && oneIn(g.Rand, 4):
		// The writer names a constant that has the value, from whichever namespace.
		constant := pick(g.Rand, constants...)
		field.Type, field.Range, field.Unit, value = constant.Type, nil, "", constant.Value
	case t.Kind == Text:
		text := pick(g.Rand, comments...) + "\n\x7f"
		value.Text = strings.ToValidUTF8(text[:min(len(text), pick(g.Rand, t.Length, g.IntN(t.Length)))], "")
	case t.IsNumber():
		if value = g.writableNumber(t); field.Range != nil && !field.Range.Contains(t, value) {
			value = pick(g.Rand, field.Range.Low, field.Range.High)
		}
	case t.Kind == Bool || t.Kind == Enum:
		value = NewValue(g.Rand, t)
	default:
		return
	}
	field.Default = &value
}

// writableNumber returns a number that a literal can give.
func (g *generator) writableNumber(t *Type) Value {
	if t.Kind == Float {
		return floatValue(t, pick(g.Rand, 0, 1, -1, -2.5, 0.1, 100, 1e-40, 1e21, math.MaxFloat32, -math.MaxFloat32))
	}
	return pick(g.Rand, NewValue(g.Rand, t), narrow(t, uint64(g.IntN(200)-50)))
}

// giveBase makes an enum a typed one or flags, and returns numbers for its values.
func (g *generator) giveBase(t *Type) (numbers []int64) {
	t.Flags, t.Base = oneIn(g.Rand, 3), &Type{Kind: Unsigned, Length: pick(g.Rand, 1, 2, 4, 8)}
	top := uint64(1) << (8*t.Base.Length - 1)
	patterns := []uint64{0, 1, 2, top - 1, top, math.MaxUint64}
	if t.Flags {
		patterns = []uint64{0, 1, 2, 4, 6, 0x30, top >> 1, top}
	} else if oneIn(g.Rand, 2) {
		t.Base.Kind = Signed
	}
	for _, bits := range patterns {
		numbers = append(numbers, int64(narrow(t, bits).Bits))
	}
	return numbers
}

// annotate gives a field, an arm or an attribute its annotations.
func (g *generator) annotate(member *Member) {
	member.Marks = g.marks(member.Type)
	if number := member.Type.Innermost(); number.IsNumber() && g.sometimes(3) {
		low, high := g.writableNumber(number), g.writableNumber(number)
		if !atMost(number, low, high) {
			low, high = high, low
		}
		member.Range = &Range{low, high}
	}
}

// marks returns those of something that has, or is, the given type.
func (g *generator) marks(t *Type) Marks {
	marks := Marks{Deprecated: g.remark(8)}
	if t.Innermost().IsNumber() {
		marks.Unit = g.remark(4)
	}
	if g.sometimes(8) {
		g.serial++
		marks.CName = fmt.Sprint(pick(g.Rand, "vendor_safe", "VendorSafe", "VENDOR_SAFE"), g.serial)
	}
	return marks
}

// remark returns a unit or a reason one time in n.
func (g *generator) remark(n int) string {
	if !g.sometimes(n) {
		return ""
	}
	return pick(g.Rand, remarks...)
}

// unusedID returns an id outside the range of derived ones, and leaves the next free too.
func (g *generator) unusedID() uint16 {
	g.serial++
	return pick[uint16](g.Rand, 0x0300, 0x9000) + 2*uint16(g.serial)
}
