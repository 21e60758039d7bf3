package descriptor

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// Layouts returns as much of the schema as a node's description has: its types, rpcs and services, with nothing inherited.
// It takes no offset or size on trust, as Parse does in the first format.
func (d *Descriptor) Layouts() (*model.Schema, error) {
	b := builder{
		schema: &model.Schema{}, files: map[*Namespace]*model.File{},
		types: map[string]model.Type{}, rpcs: map[string]*model.RPC{}, published: map[*model.Message]bool{},
	}
	for _, pass := range []func(*Namespace) error{b.declare, b.addMembers, b.addRPCs, b.addServices} {
		for i := range d.Namespaces {
			if err := pass(&d.Namespaces[i]); err != nil {
				return nil, err
			}
		}
	}
	return b.schema, nil
}

// builder knows types and rpcs by their full names.
type builder struct {
	schema    *model.Schema
	files     map[*Namespace]*model.File
	types     map[string]model.Type
	rpcs      map[string]*model.RPC
	published map[*model.Message]bool
}

func (b builder) declaration(n *Namespace, named Named) model.Declaration {
	return model.Declaration{Name: named.Name, File: b.files[n]}
}

func (b builder) addType(t interface {
	model.Type
	model.Named
}) {
	model.Add(b.schema, t)
	b.types[t.Declared().FullName()] = t
}

func (b builder) declare(n *Namespace) error {
	namespace := &model.Namespace{Name: n.Name, Version: n.Version}
	b.schema.Namespaces, b.files[n] = append(b.schema.Namespaces, namespace), &model.File{Namespace: namespace}
	for _, e := range n.Enums {
		enum := &model.Enum{Declaration: b.declaration(n, e.Named), Flags: e.Flags, Unsigned: e.Integer() == "u32"}
		if integer, written := e.Type.scalar(); written {
			model.SetScalar(enum, integer)
		}
		for _, v := range e.Values {
			value := &model.EnumValue{Name: v.Name, Number: v.Number.in(enum).(int64)}
			model.Annotate(value).Was = v.Was
			enum.Values = append(enum.Values, value)
		}
		b.addType(enum)
	}
	for _, m := range n.Messages {
		message := &model.Message{Declaration: b.declaration(n, m.Named), ID: m.ID, Extensible: m.MinSize > 0}
		model.SetSize(message, m.Size)
		b.addType(message)
	}
	for _, u := range n.Unions {
		union := &model.Union{Declaration: b.declaration(n, u.Named), Reserved: u.Reserved}
		model.SetSize(union, u.Size)
		b.addType(union)
	}
	return nil
}

// addMembers refuses sizes that do not add up. So each type is larger than those that it holds, and none holds itself.
func (b builder) addMembers(n *Namespace) (err error) {
	for _, m := range n.Messages {
		message := b.types[n.FullName(m.Name)].(*model.Message)
		if message.Fields, err = b.members(m.Fields); cmp.Or(err, m.checkLayout()) != nil {
			return fmt.Errorf("in %s, %w", message, cmp.Or(err, m.checkLayout()))
		}
	}
	for _, u := range n.Unions {
		union := b.types[n.FullName(u.Name)].(*model.Union)
		if union.Arms, err = b.members(u.Arms); cmp.Or(err, u.checkLayout()) != nil {
			return fmt.Errorf("in %s, %w", union, cmp.Or(err, u.checkLayout()))
		}
	}
	return nil
}

func (b builder) members(fields []Field) (members []*model.Field, err error) {
	for _, f := range fields {
		t := b.typeOf(f.Type)
		if t == nil || t.WireSize() != f.Size {
			return nil, fmt.Errorf("%q: %d is not the size of %q", f.Name, f.Size, f.Type)
		}
		member := &model.Field{Name: f.Name, Type: t, Offset: f.Offset, Tag: f.Tag}
		notes := model.Annotate(member)
		notes.Unit, notes.Was, notes.Extension, notes.Default = f.Unit, f.Was, f.Extension, f.Default.in(t)
		if number := model.Element(t); f.Range != nil {
			notes.Range = &model.Range{Low: f.Range.Low.in(number), High: f.Range.High.in(number)}
		}
		members = append(members, member)
	}
	return members, nil
}

// typeOf returns nil for what is no type, or has no sensible size.
func (b builder) typeOf(t Type) (built model.Type) {
	text, open := string(t), strings.LastIndexByte(string(t), '[')
	if scalar, ok := t.scalar(); ok {
		return scalar
	} else if t.IsOptional() {
		if elem := b.typeOf(t[:len(t)-1]); elem != nil {
			built = model.Optional{Elem: elem}
		}
	} else if open < 0 {
		built = b.types[text]
	} else if bound, closed := strings.CutSuffix(text[open+1:], "]"); closed {
		built = b.sequence(text[:open], bound)
	}
	if built == nil || built.WireSize() < 1 || built.WireSize() > largest {
		return nil
	}
	return built
}

func (b builder) sequence(of, bound string) model.Type {
	bound, isList := strings.CutPrefix(bound, "<=")
	length, err := strconv.Atoi(bound)
	elem := b.typeOf(Type(strings.TrimSuffix(strings.TrimPrefix(of, "("), ")")))
	switch {
	case err != nil || length < 1 || length > largest:
		return nil
	case of == "string" && !isList:
		return model.Text{Length: length}
	case elem == nil || length > largest/elem.WireSize():
		return nil
	case isList:
		return model.List{Elem: elem, Bound: length}
	}
	return model.Array{Elem: elem, Length: length}
}

// in returns a value of a type as the model holds it, or nil if there is none. Parse has found that it is one.
func (v Value) in(t model.Type) any {
	var value any
	switch scalar, isScalar := t.(model.Scalar); {
	case v == "":
	case isScalar && scalar.IsFloat():
		value, _ = strconv.ParseFloat(string(v), 8*scalar.WireSize())
	case v[0] == '"' || isScalar && scalar == model.Bool:
		_ = json.Unmarshal([]byte(v), &value)
	case v[0] == '-':
		value, _ = strconv.ParseInt(string(v), 10, 64)
	default:
		number, _ := strconv.ParseUint(string(v), 10, 64)
		if value = number; !isScalar || scalar.IsSigned() {
			value = int64(number)
		}
	}
	return value
}

func (b builder) addRPCs(n *Namespace) (err error) {
	for _, r := range n.RPCs {
		rpc := &model.RPC{Declaration: b.declaration(n, r.Named)}
		block := func(t Type) *model.Message {
			message, _ := b.types[string(t)].(*model.Message)
			if message != nil && message.RPC == nil {
				message.RPC = rpc
			} else if t != "" {
				err = fmt.Errorf("in %s, %q is no message, or is another rpc's", rpc, t)
			}
			return message
		}
		if rpc.Request, rpc.Response, rpc.Error = block(r.Request), block(r.Response), block(r.Error); err != nil {
			return err
		}
		for _, transfer := range []model.Transfer{model.Upload, model.Download} {
			if r.Transfer == transfer.String() {
				model.Annotate(rpc).Transfer = transfer
			}
		}
		model.Add(b.schema, rpc)
		b.rpcs[rpc.FullName()] = rpc
	}
	return nil
}

// addServices gives each rpc and event to the first service that lists it, since all that do are on one side.
func (b builder) addServices(n *Namespace) error {
	for _, s := range n.Services {
		service := &model.Service{Declaration: b.declaration(n, s.Named)}
		notes := model.Annotate(service)
		notes.Edge = s.Edge
		for _, name := range s.RPCs {
			if rpc := b.rpcs[name]; rpc != nil && rpc.Service == nil {
				rpc.Service, service.RPCs = service, append(service.RPCs, rpc)
			}
		}
		for _, name := range s.Events {
			if message, _ := b.types[name].(*model.Message); message != nil && !b.published[message] {
				b.published[message] = true
				notes.Events = append(notes.Events, &model.Event{Name: message.Name, Message: message, Service: service})
			}
		}
		model.Add(b.schema, service)
	}
	return nil
}
