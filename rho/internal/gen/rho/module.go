package rho

import (
	"maps"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// module is what protocol.rho holds, and knows how each part is spelt.
type module struct {
	model.Declarations
	// namespaces begins with the one that is generated, whose prefix is prefix.
	namespaces []*model.Namespace
	prefix     string
	// structs holds the messages, unions and wrappers, each after those that it holds.
	structs []model.Type
	// wrappers gives the first field that needs each struct made for a list, an array or an option.
	wrappers map[model.Type]*model.Field

	reserved naming.Words
	// qualified holds the declarations whose names take their namespace's prefix.
	qualified map[model.Named]bool
	// escapes gives the new name of each struct or function that Rho's compiler cannot take.
	escapes map[string]string
	// letters holds the name of each declaration, with no case and no "_".
	letters naming.Words
}

func newModule(p *plan.Plan) *module {
	own := p.Library.Namespace()
	m := &module{
		Declarations: plan.Merge(p.Reached()),
		namespaces:   []*model.Namespace{own},
		prefix:       naming.Prefix(own.Name),
		wrappers:     map[model.Type]*model.Field{},
		reserved:     maps.Clone(reservedGlobals),
	}
	for _, file := range p.Reached() {
		if !slices.Contains(m.namespaces, file.Namespace) {
			m.namespaces = append(m.namespaces, file.Namespace)
		}
	}
	for _, name := range helperNames(m.prefix) {
		m.reserved[name] = true
	}
	for _, namespace := range m.namespaces {
		m.reserved[versionName(namespace)] = true
	}
	m.collectStructs()
	m.qualifyClashes()
	return m
}

func (m *module) collectStructs() {
	for _, t := range plan.InnerFirst(plan.Types(m.Declarations)) {
		if _, isEnum := t.(*model.Enum); isEnum {
			continue
		}
		for _, member := range model.Members(t) {
			held := plain(member.Type)
			if array, isArray := held.(model.Array); isArray && member.Tag == 0 {
				held = array.Elem
			}
			m.wrap(held, member)
		}
		m.structs = append(m.structs, t)
	}
}

// wrap gives a list, an array or an option a struct. Only a message's own field can be a
// bare array: Rho has no arrays of arrays, and functions should not take one.
func (m *module) wrap(t model.Type, user *model.Field) {
	if elem := inner(t); elem != nil && m.wrappers[t] == nil {
		m.wrappers[t] = user
		m.wrap(elem, user)
		m.structs = append(m.structs, t)
	}
}

// qualifyClashes finds the declarations of included namespaces that share a name with another namespace.
func (m *module) qualifyClashes() {
	if len(m.namespaces) == 1 {
		return
	}
	declarations := m.declarations()
	users, shared := map[string]*model.Namespace{}, naming.Words{}
	for _, declaration := range declarations {
		namespace := declaration.Declared().File.Namespace
		for _, name := range m.globals(declaration) {
			shared[name] = shared[name] || users[name] != nil && users[name] != namespace
			users[name] = namespace
		}
	}
	qualified := map[model.Named]bool{}
	for _, declaration := range declarations {
		qualified[declaration] = declaration.Declared().File.Namespace != m.namespaces[0] &&
			slices.ContainsFunc(m.globals(declaration), func(name string) bool { return shared[name] })
	}
	m.qualified = qualified
}

// declarations returns all that has a name in Rho. Rpcs and services have none.
func (m *module) declarations() []model.Named {
	var all []model.Named
	for _, constant := range m.Constants {
		all = append(all, constant)
	}
	for _, t := range plan.Types(m.Declarations) {
		all = append(all, t.(model.Named))
	}
	return all
}

// plain returns a type as Rho holds it, with an integer for each enum.
func plain(t model.Type) model.Type {
	switch t := t.(type) {
	case *model.Enum:
		if t.HasWrittenType() {
			return t.Scalar()
		}
		return model.U32
	case model.Optional:
		return model.Optional{Elem: plain(t.Elem)}
	case model.Array:
		return model.Array{Elem: plain(t.Elem), Length: t.Length}
	case model.List:
		return model.List{Elem: plain(t.Elem), Bound: t.Bound}
	case model.Scalar, model.Text, model.Composite:
		return t
	default:
		panic(model.Unknown(t))
	}
}

// inner returns what an array, a list or an option holds, and otherwise nil.
func inner(t model.Type) model.Type {
	switch t := t.(type) {
	case model.Array:
		return t.Elem
	case model.List:
		return t.Elem
	case model.Optional:
		return t.Elem
	}
	return nil
}
