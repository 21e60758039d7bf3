package outline

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/shape"
)

// member returns the line of a field or an arm.
func (p *printer) member(m *shape.Member) string {
	if p.full() {
		return ""
	}
	text := m.Name.Text + ": " + p.typeText(m.Type)
	if m.Tag != 0 {
		text += fmt.Sprint(" = ", m.Tag)
	} else if m.Has(shape.HasDefault) {
		text += " = " + p.valueText(m.Type, m.Default)
	}
	if m.Has(shape.HasUnit) {
		text += fmt.Sprintf(" @unit(%q)", m.Unit.Text)
	}
	if m.Has(shape.HasRange) {
		text += fmt.Sprintf(" @range(%s, %s)", p.valueText(m.Type.Element(), m.Low), p.valueText(m.Type.Element(), m.High))
	}
	return text + wasText(m.Was)
}

func wasText(names []shape.Name) string {
	if len(names) == 0 {
		return ""
	}
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name.Text)
	}
	return " @was(" + strings.Join(quoted, ", ") + ")"
}

func (p *printer) typeText(t *shape.Type) string {
	switch {
	case t.Kind == shape.Array:
		return fmt.Sprintf("%s[%d]", p.element(t.Elem), t.Length)
	case t.Kind == shape.List:
		return fmt.Sprintf("%s[<=%d]", p.element(t.Elem), t.Length)
	case t.Kind == shape.Optional:
		return p.typeText(t.Elem) + "?"
	case t.Kind >= shape.Enum:
		return p.refer(&t.Declaration)
	}
	return t.String()
}

// element names a type with brackets of its own by an alias.
func (p *printer) element(t *shape.Type) string {
	text := p.typeText(t)
	if t.Length == 0 {
		return text
	}
	for p.aliases[text] == "" {
		p.serial++
		if name := fmt.Sprint("Item", p.serial); !p.taken[name] {
			p.aliases[text] = name
			fmt.Fprintf(&p.aliasLines, "type %s = %s\n", name, text)
		}
	}
	return p.aliases[text]
}

func numberText(enum *shape.Type, number uint64) string {
	if enum.Kind == shape.Flags {
		return fmt.Sprintf("0x%X", number)
	}
	return shape.IntegerText(number, enum.Number)
}

// valueText returns a default, or an end of a range.
func (p *printer) valueText(t *shape.Type, wire string) string {
	if t.Kind == shape.Text {
		return strconv.Quote(wire)
	}
	bits := shape.Extend(shape.Bits(wire), t.Number)
	switch t.Kind {
	case shape.Bool:
		return strconv.FormatBool(bits != 0)
	case shape.F32:
		return model.ValueText(model.F32, float64(math.Float32frombits(uint32(bits))))
	case shape.F64:
		return model.ValueText(model.F64, math.Float64frombits(bits))
	}
	// Looking for names is work that a description could ask for very often.
	if p.searched += len(t.Values); p.searched > maxSource {
		return numberText(t, bits)
	}
	if i := slices.IndexFunc(t.Values, func(v shape.Value) bool { return v.Number == bits }); i >= 0 {
		return t.Values[i].Name.Text
	}
	var names []string
	rest := bits
	for _, flag := range t.Values {
		if t.Kind == shape.Flags && bits&flag.Number == flag.Number && rest&flag.Number != 0 {
			names, rest = append(names, flag.Name.Text), rest&^flag.Number
		}
	}
	if rest != 0 || bits == 0 {
		return numberText(t, bits)
	}
	return strings.Join(names, "|")
}
