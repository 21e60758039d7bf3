package catalog

import (
	"fmt"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// A Type is one of a schema's. Numbers that may need 64 bits are text, which JavaScript reads exactly.
type Type struct {
	// Kind is "bool", "integer", "float", "enum", "flags", "text", "bytes", "array", "list", "option", "message" or "union".
	Kind   string  `json:"kind"`
	Name   string  `json:"name"`
	Doc    string  `json:"doc"`
	Size   int     `json:"size"`
	Signed bool    `json:"signed"`
	Length int     `json:"length"`
	Elem   *int    `json:"elem,omitempty"`
	Values []Value `json:"values"`
	Fields []Field `json:"fields"`
	Open   bool    `json:"open"`
}

// A Value is one of an enum or of flags.
type Value struct {
	Name   string `json:"name"`
	Doc    string `json:"doc"`
	Number string `json:"number"`
}

// A Field is one of a message, or an arm of a union.
type Field struct {
	Name       string   `json:"name"`
	Key        string   `json:"key"`
	Doc        string   `json:"doc"`
	Deprecated string   `json:"deprecated"`
	Type       int      `json:"type"`
	Offset     int      `json:"offset"`
	Tag        uint32   `json:"tag"`
	Unit       string   `json:"unit"`
	Range      []string `json:"range"`
	Default    *string  `json:"default"`
}

func (c *Catalog) add(t *Type) int {
	// The page expects lists, and never null.
	t.Values, t.Fields = append([]Value{}, t.Values...), append([]Field{}, t.Fields...)
	c.Types = append(c.Types, t)
	return len(c.Types) - 1
}

func (c *Catalog) index(t schema.Type) int {
	index, known := c.indexOf[t]
	if !known {
		index = c.add(c.describe(t))
		c.indexOf[t] = index
	}
	return index
}

func (c *Catalog) describe(t schema.Type) *Type {
	described := &Type{Name: t.String(), Size: t.WireSize()}
	holds := func(kind string, elem schema.Type, length int) {
		index := c.index(elem)
		described.Kind, described.Elem, described.Length = kind, &index, length
	}
	switch t := t.(type) {
	case schema.Scalar:
		described.Kind, described.Signed = "integer", t.IsSigned()
		if t == schema.Bool {
			described.Kind = "bool"
		} else if t.IsFloat() {
			described.Kind = "float"
		}
	case schema.Text:
		described.Kind = "text"
	case schema.Array:
		holds("array", t.Elem, t.Length)
	case schema.List:
		holds("list", t.Elem, t.Bound)
	case schema.Optional:
		holds("option", t.Elem, 0)
	case *schema.Enum:
		described.Kind, described.Doc, described.Signed = "enum", t.Doc, t.Scalar().IsSigned()
		if t.Flags {
			described.Kind = "flags"
		}
		for _, value := range t.Values {
			described.Values = append(described.Values, Value{value.Name, value.Doc, spell(t, value.Number)})
		}
	case model.Composite:
		described.Kind, described.Doc = model.Kind(t), t.Declared().Doc
		if union, ok := t.(*schema.Union); ok {
			described.Open = union.Reserved > 0
		}
		for _, field := range model.Members(t) {
			described.Fields = append(described.Fields, c.field(field))
		}
	default:
		panic(model.Unknown(t))
	}
	return described
}

func (c *Catalog) field(f *schema.Field) Field {
	described := Field{
		Name: f.Name, Key: f.JSONName, Doc: f.Doc, Deprecated: f.Deprecated(),
		Type: c.index(f.Type), Offset: f.Offset, Tag: f.Tag, Unit: f.Unit(),
	}
	element := model.Element(f.Type)
	if limits := f.Range(); limits != nil {
		described.Range = []string{spell(element, limits.Low), spell(element, limits.High)}
	}
	if f.Default() != nil {
		text := spell(element, f.Default())
		described.Default = &text
	}
	return described
}

// spell writes a default, an end of a range or an enum's number.
func spell(t schema.Type, value any) string {
	if enum, ok := t.(*schema.Enum); ok && enum.Unsigned {
		return strconv.FormatUint(uint64(value.(int64)), 10)
	}
	if number, ok := value.(float64); ok {
		text := strconv.FormatFloat(number, 'f', -1, 8*t.WireSize())
		if len(text) > 21 {
			text = strconv.FormatFloat(number, 'g', -1, 8*t.WireSize())
		}
		return text
	}
	return fmt.Sprint(value)
}
