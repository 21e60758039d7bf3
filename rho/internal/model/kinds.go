package model

import (
	"fmt"
	"sync"
)

// Unknown is what a switch over kinds of type or step panics with, so that a new kind is never passed over in silence.
func Unknown(kind any) error {
	return fmt.Errorf("rules_rho has a fault: it does not handle %T here", kind)
}

// ScalarNames returns the name of each Scalar, at its index. The result is shared.
func ScalarNames() []string { return scalarNames[:] }

// declared is what every Named of this package has.
type declared interface {
	keyword() string
	addTo(*Declarations)
}

func (*Constant) keyword() string { return "constant" }
func (*Message) keyword() string  { return "message" }
func (*Union) keyword() string    { return "union" }
func (*RPC) keyword() string      { return "rpc" }
func (*Service) keyword() string  { return "service" }

func (e *Enum) keyword() string {
	if e.Flags {
		return "flags"
	}
	return "enum"
}

func (c *Constant) addTo(d *Declarations) { d.Constants = append(d.Constants, c) }
func (e *Enum) addTo(d *Declarations)     { d.Enums = append(d.Enums, e) }
func (m *Message) addTo(d *Declarations)  { d.Messages = append(d.Messages, m) }
func (u *Union) addTo(d *Declarations)    { d.Unions = append(d.Unions, u) }
func (r *RPC) addTo(d *Declarations)      { d.RPCs = append(d.RPCs, r) }
func (s *Service) addTo(d *Declarations)  { d.Services = append(d.Services, s) }

// Kind returns the word for a kind of declaration, such as "message".
func Kind(declaration Named) string { return declaration.(declared).keyword() }

// Add lists a declaration in its file, its namespace and the schema's index.
func Add(s *Schema, declaration Named) {
	d := declaration.Declared()
	declaration.(declared).addTo(&d.File.Declarations)
	declaration.(declared).addTo(&d.File.Namespace.Declarations)
	if s.byName == nil {
		s.byName = map[string][]Named{}
	}
	s.byName[d.Name] = append(s.byName[d.Name], declaration)
}

// Composite is a declared type with members: a *Message or a *Union.
type Composite interface {
	Type
	Named
	members() []*Field
	placed() *placement
}

func (m *Message) members() []*Field { return m.Fields }
func (u *Union) members() []*Field   { return u.Arms }

func (m *Message) placed() *placement { return &m.placement }
func (u *Union) placed() *placement   { return &u.placement }

// Members returns the fields of a message or the arms of a union, and nil for any other type.
func Members(t Type) []*Field {
	if composite, ok := t.(Composite); ok {
		return composite.members()
	}
	return nil
}

// Element returns what is left of a type without its arrays, lists and options.
func Element(t Type) Type {
	for {
		switch outer := t.(type) {
		case Array:
			t = outer.Elem
		case List:
			t = outer.Elem
		case Optional:
			t = outer.Elem
		case nil, Scalar, Text, *Enum, Composite:
			return t
		default:
			panic(Unknown(t))
		}
	}
}

// placement is what is known of a Composite once its members have offsets.
type placement struct {
	size int
	// lowered is behind a pointer, so that users may copy a Message.
	lowered *lowered
}

type lowered struct {
	once  sync.Once
	steps any
}

// SetSize records the size of a type whose members have their offsets.
func SetSize(t Composite, size int) { *t.placed() = placement{size: size, lowered: &lowered{}} }

// Lowered returns the result of the first call of lower for a type, which lives as long as the type does.
func Lowered[C Composite, T any](t C, lower func(C) T) T {
	l := t.placed().lowered
	if l == nil {
		// A program has made this type itself.
		return lower(t)
	}
	l.once.Do(func() { l.steps = lower(t) })
	return l.steps.(T)
}
