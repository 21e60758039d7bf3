// Package descriptor records a schema as stable JSON, which users commit as the
// baseline of the breaking check. It holds no path, position or comment, so
// moving or formatting a file never changes it.
package descriptor

import (
	"cmp"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// Format is the number of the layout that JSON writes. Parse must read every earlier one.
const Format = 1

// Descriptor is a whole schema. Namespaces and declarations are ordered by name.
type Descriptor struct {
	Format     int         `json:"format"`
	Namespaces []Namespace `json:"namespaces"`
}

// Named is what every entry has.
type Named struct {
	Name string `json:"name"`
	// Span is the place in the schema, and is zero in a descriptor that was parsed.
	Span diag.Span `json:"-"`
}

func (n Named) name() string { return n.Name }

// Namespace is a set of declarations with one version byte.
type Namespace struct {
	Named
	Version   uint8      `json:"version"`
	Constants []Constant `json:"constants,omitempty"`
	Enums     []Enum     `json:"enums,omitempty"`
	Messages  []Message  `json:"messages,omitempty"`
	Unions    []Union    `json:"unions,omitempty"`
	RPCs      []RPC      `json:"rpcs,omitempty"`
	Services  []Service  `json:"services,omitempty"`
}

// FullName returns the name by which a Type refers to one of the namespace's declarations.
func (n *Namespace) FullName(name string) string {
	if n.Name == "" {
		return name
	}
	return n.Name + "." + name
}

// Constant is a named number, bool or string.
type Constant struct {
	Named
	Type  Type `json:"type"`
	Value any  `json:"value"`
}

// Enum has its values in the order written.
type Enum struct {
	Named
	Values []EnumValue `json:"values"`
}

// EnumValue is one name in an Enum.
type EnumValue struct {
	Named
	Number int64 `json:"number"`
}

// Message has an ID of 0 if the schema gives it none.
type Message struct {
	Named
	ID     uint16  `json:"id,omitempty"`
	Size   int     `json:"size"`
	Fields []Field `json:"fields"`
}

// Union has its arms in the order of their tags.
type Union struct {
	Named
	Size int     `json:"size"`
	Arms []Field `json:"arms"`
}

// Field is a field of a Message, or with a Tag an arm of a Union.
type Field struct {
	Named
	Tag    uint32 `json:"tag,omitempty"`
	Type   Type   `json:"type"`
	Offset int    `json:"offset"`
	Size   int    `json:"size"`
}

// RPC names its messages in full. Error is empty if it has no error block.
type RPC struct {
	Named
	Request  Type `json:"request"`
	Response Type `json:"response"`
	Error    Type `json:"error,omitempty"`
}

// Service names its rpcs in full, inherited ones too.
type Service struct {
	Named
	RPCs []string `json:"rpcs"`
}

// Of describes a schema.
func Of(s *schema.Schema) *Descriptor {
	return &Descriptor{Format: Format, Namespaces: byName(each(s.Namespaces, ofNamespace))}
}

func ofNamespace(n *schema.Namespace) Namespace {
	place := diag.WholeFile(n.Files[0].Path)
	for _, file := range slices.Backward(n.Files) {
		place = cmp.Or(file.NamespaceSpan, place)
	}
	return Namespace{
		Named:   Named{n.Name, place},
		Version: n.Version,
		Constants: byName(each(n.Constants, func(c *schema.Constant) Constant {
			return Constant{Named{c.Name, c.Span}, Type(c.Type.String()), c.Value}
		})),
		Enums: byName(each(n.Enums, ofEnum)),
		Messages: byName(each(n.Messages, func(m *schema.Message) Message {
			return Message{Named{m.Name, m.Span}, m.ID, m.WireSize(), each(m.Fields, ofField)}
		})),
		Unions: byName(each(n.Unions, ofUnion)),
		RPCs:   byName(each(n.RPCs, ofRPC)),
		Services: byName(each(n.Services, func(s *schema.Service) Service {
			rpcs := each(s.RPCs, (*schema.RPC).FullName)
			slices.Sort(rpcs)
			return Service{Named{s.Name, s.Span}, rpcs}
		})),
	}
}

func ofEnum(e *schema.Enum) Enum {
	return Enum{Named{e.Name, e.Span}, each(e.Values, func(v *schema.EnumValue) EnumValue {
		return EnumValue{Named{v.Name, v.Span}, v.Number}
	})}
}

func ofUnion(u *schema.Union) Union {
	arms := each(u.Arms, ofField)
	slices.SortFunc(arms, func(a, b Field) int { return cmp.Compare(a.Tag, b.Tag) })
	return Union{Named{u.Name, u.Span}, u.WireSize(), arms}
}

func ofField(f *schema.Field) Field {
	return Field{Named{f.Name, f.Span}, f.Tag, Type(f.Type.String()), f.Offset, f.Type.WireSize()}
}

func ofRPC(r *schema.RPC) RPC {
	rpc := RPC{Named: Named{r.Name, r.Span}, Request: Type(r.Request.FullName()), Response: Type(r.Response.FullName())}
	if r.Error != nil {
		rpc.Error = Type(r.Error.FullName())
	}
	return rpc
}

// each never returns nil, which JSON would write as null.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func byName[T interface{ name() string }](items []T) []T {
	slices.SortFunc(items, func(a, b T) int { return cmp.Compare(a.name(), b.name()) })
	return items
}
