package compat

import "github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"

type kind string

const (
	constantKind kind = "constant"
	enumKind     kind = "enum"
	messageKind  kind = "message"
	unionKind    kind = "union"
	rpcKind      kind = "rpc"
	serviceKind  kind = "service"
)

// declaration is one shape for every kind, so that all are matched alike.
type declaration struct {
	descriptor.Named
	kind      kind
	fullName  string
	namespace *descriptor.Namespace

	size int
	// id is a message's, or that of an rpc's request.
	id uint16
	// checksSize is set if a message's id repeats in its namespace. Its reader then refuses a longer payload.
	checksSize bool
	// members holds fields, arms, or the blocks of an rpc.
	members []descriptor.Field
	values  []descriptor.EnumValue
	rpcs    []string

	// owner is the rpc that declares a message.
	owner *declaration
	// partner is the same declaration in the other schema, or nil.
	partner *declaration
	// replaced is set on an old type once a member holds another that stands in for it.
	replaced bool
}

func (d *declaration) String() string { return string(d.kind) + " " + d.fullName }

type index struct {
	all         []*declaration
	byNamespace map[string][]*declaration
	namespaces  map[string]*descriptor.Namespace
	types       map[string]*declaration
	rpcs        map[string]*declaration
}

func newIndex(d *descriptor.Descriptor) *index {
	x := &index{
		byNamespace: map[string][]*declaration{},
		namespaces:  map[string]*descriptor.Namespace{},
		types:       map[string]*declaration{},
		rpcs:        map[string]*declaration{},
	}
	for i := range d.Namespaces {
		x.addNamespace(&d.Namespaces[i])
	}
	return x
}

func (x *index) addNamespace(n *descriptor.Namespace) {
	x.namespaces[n.Name] = n
	add := func(d declaration) *declaration {
		d.namespace, d.fullName = n, n.FullName(d.Name)
		x.all = append(x.all, &d)
		x.byNamespace[n.Name] = append(x.byNamespace[n.Name], &d)
		return &d
	}
	for _, constant := range n.Constants {
		add(declaration{Named: constant.Named, kind: constantKind})
	}
	for _, enum := range n.Enums {
		x.types[n.FullName(enum.Name)] = add(declaration{Named: enum.Named, kind: enumKind, values: enum.Values})
	}
	uses := map[uint16]int{}
	for _, m := range n.Messages {
		uses[m.ID]++
	}
	for _, m := range n.Messages {
		x.types[n.FullName(m.Name)] = add(declaration{
			Named: m.Named, kind: messageKind, size: m.Size, id: m.ID, checksSize: uses[m.ID] > 1, members: m.Fields,
		})
	}
	for _, u := range n.Unions {
		x.types[n.FullName(u.Name)] = add(declaration{Named: u.Named, kind: unionKind, size: u.Size, members: u.Arms})
	}
	for _, rpc := range n.RPCs {
		added := add(declaration{Named: rpc.Named, kind: rpcKind})
		x.rpcs[added.fullName] = added
		x.addBlock(added, "error", rpc.Error)
		x.addBlock(added, "response", rpc.Response)
		x.addBlock(added, "request", rpc.Request)
	}
	for _, service := range n.Services {
		add(declaration{Named: service.Named, kind: serviceKind, rpcs: service.RPCs})
	}
}

func (x *index) addBlock(rpc *declaration, name string, t descriptor.Type) {
	message := x.types[string(t)]
	if message == nil {
		return
	}
	message.owner = rpc
	rpc.members = append(rpc.members, descriptor.Field{Named: descriptor.Named{Name: name, Span: message.Span}, Type: t, Size: message.size})
	rpc.size += message.size
	if name == "request" {
		rpc.id = message.id
	}
}
