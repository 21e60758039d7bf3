package descriptor

import (
	"cmp"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// Of describes a schema, in the earliest format that can hold it.
func Of(s *schema.Schema) *Descriptor {
	d := &Descriptor{Format: firstFormat, Namespaces: byName(each(s.Namespaces, ofNamespace))}
	if slices.ContainsFunc(s.Files, model.IsExtended) {
		d.Format = latestFormat
	}
	return d
}

func ofNamespace(n *schema.Namespace) Namespace {
	place := diag.WholeFile(n.Files[0].Path)
	for _, file := range slices.Backward(n.Files) {
		place = cmp.Or(file.NamespaceSpan, place)
	}
	return Namespace{
		Named:     Named{n.Name, place},
		Version:   n.Version,
		Constants: byName(each(n.Constants, ofConstant)),
		Enums:     byName(each(n.Enums, ofEnum)),
		Messages:  byName(each(n.Messages, ofMessage)),
		Unions:    byName(each(n.Unions, ofUnion)),
		RPCs:      byName(each(n.RPCs, ofRPC)),
		Services:  byName(each(n.Services, ofService)),
	}
}

type marked interface {
	Deprecated() string
	CName() string
}

func marksOf(m marked) Marks { return Marks{m.Deprecated(), m.CName()} }

func ofConstant(c *schema.Constant) Constant {
	return Constant{Named{c.Name, c.Span}, Type(c.Type.String()), valueOf(c.Value), c.Unit(), marksOf(c)}
}

func ofEnum(e *schema.Enum) Enum {
	enum := Enum{Named: Named{e.Name, e.Span}, Flags: e.Flags, Marks: marksOf(e)}
	if e.HasWrittenType() {
		enum.Type = Type(e.Scalar().String())
	}
	enum.Values = each(e.Values, func(v *schema.EnumValue) EnumValue {
		return EnumValue{Named{v.Name, v.Span}, valueIn(e, v.Number), v.Was(), marksOf(v)}
	})
	return enum
}

func ofMessage(m *schema.Message) Message {
	message := Message{Named: Named{m.Name, m.Span}, ID: m.ID, Size: m.WireSize(), Marks: marksOf(m), Fields: each(m.Fields, ofField)}
	if m.Extensible {
		message.MinSize = m.MinWireSize()
	}
	for _, r := range m.Reserved {
		if last := len(message.Reserved) - 1; last >= 0 && message.Reserved[last].End() == r.Offset {
			message.Reserved[last].Size += r.Size
		} else {
			message.Reserved = append(message.Reserved, Reserved(r))
		}
	}
	return message
}

func ofUnion(u *schema.Union) Union {
	arms := each(u.Arms, ofField)
	slices.SortFunc(arms, func(a, b Field) int { return cmp.Compare(a.Tag, b.Tag) })
	return Union{Named{u.Name, u.Span}, u.WireSize(), u.Reserved, marksOf(u), arms}
}

func ofField(f *schema.Field) Field {
	field := Field{
		Named: Named{f.Name, f.Span}, Tag: f.Tag, Type: Type(f.Type.String()), Offset: f.Offset, Size: f.Type.WireSize(),
		Extension: f.IsExtension(), Unit: f.Unit(), Was: f.Was(), Marks: marksOf(f),
	}
	if f.Default() != nil {
		field.Default = valueIn(f.Type, f.Default())
	}
	if r := f.Range(); r != nil {
		number := model.Element(f.Type)
		field.Range = &Range{valueIn(number, r.Low), valueIn(number, r.High)}
	}
	return field
}

// valueIn undoes the model's two shortcuts: an f32 held as a float64, and a u64 enum's number held as an int64.
func valueIn(t schema.Type, value any) Value {
	if enum, ok := t.(*schema.Enum); ok && enum.Unsigned {
		return valueOf(uint64(value.(int64)))
	}
	if t == schema.F32 {
		return valueOf(float32(value.(float64)))
	}
	return valueOf(value)
}

func ofRPC(r *schema.RPC) RPC {
	rpc := RPC{Named: Named{r.Name, r.Span}, Request: Type(r.Request.FullName()), Response: Type(r.Response.FullName()), Marks: marksOf(r)}
	if r.Error != nil {
		rpc.Error = Type(r.Error.FullName())
	}
	if r.Transfer() != schema.NoTransfer {
		rpc.Transfer = r.Transfer().String()
	}
	return rpc
}

func ofService(s *schema.Service) Service {
	rpcs := each(s.RPCs, (*schema.RPC).FullName)
	slices.Sort(rpcs)
	service := Service{Named: Named{s.Name, s.Span}, Edge: s.IsEdge(), Marks: marksOf(s), RPCs: rpcs}
	for _, event := range s.Events() {
		service.Events = append(service.Events, event.Message.FullName())
	}
	slices.Sort(service.Events)
	return service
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
