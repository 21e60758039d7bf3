package compat

import (
	"cmp"

	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
)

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

	cName string
	// unit is a constant's.
	unit string

	// minSize is size without any extensions.
	size, minSize int
	extensible    bool
	reserved      []descriptor.Reserved
	// open is set on a union that keeps an unknown tag.
	open bool
	// integer carries an enum, and is "" for any other kind. typeWritten is set if the schema names it.
	integer            string
	typeWritten, flags bool
	// id is a message's, or that of an rpc's request.
	id uint16
	// checksSize is set if a message's id repeats in its namespace. Its reader then refuses a longer payload.
	checksSize bool
	// sharesID is another message with the same id and version, in whichever namespace, or nil.
	sharesID *declaration
	// members holds fields, arms, or the blocks of an rpc.
	members []descriptor.Field
	values  []descriptor.EnumValue
	// rpcs and events hold the full names of a service's.
	rpcs, events []string
	// transfer is an rpc's.
	transfer string
	// event is set on a message that some service publishes.
	event bool
	// edge is set on a service with @edge, and on its rpcs and the messages of its events.
	edge bool

	// owner is the rpc that declares a message.
	owner *declaration
	// service is one that has this rpc or event, or nil.
	service *declaration
	// holder is a message or a union with a member of this type, or nil.
	holder *declaration
	// partner is the same declaration in the other schema, or nil.
	partner *declaration
	// replaced is set on an old type once a member holds another that stands in for it.
	replaced bool
}

func (d *declaration) String() string {
	if d.event {
		return "event " + d.fullName
	}
	return string(d.kind) + " " + d.fullName
}

type index struct {
	all         []*declaration
	byNamespace map[string][]*declaration
	namespaces  map[string]*descriptor.Namespace
	types       map[string]*declaration
	rpcs        map[string]*declaration
	// zeroFaults and fallbackFaults hold the answers of firstFault.
	zeroFaults, fallbackFaults map[*declaration]string
}

func newIndex(d *descriptor.Descriptor) *index {
	x := &index{
		byNamespace:    map[string][]*declaration{},
		namespaces:     map[string]*descriptor.Namespace{},
		types:          map[string]*declaration{},
		rpcs:           map[string]*declaration{},
		zeroFaults:     map[*declaration]string{},
		fallbackFaults: map[*declaration]string{},
	}
	for i := range d.Namespaces {
		x.addNamespace(&d.Namespaces[i])
	}
	x.link()
	return x
}

// link gives each type its holder, each message another with its id, and each rpc and event its service.
func (x *index) link() {
	first := map[address]*declaration{}
	for _, d := range x.all {
		x.linkService(d)
		if other := first[d.address()]; d.hasAddress() && other != nil {
			d.sharesID, other.sharesID = other, d
		} else if d.hasAddress() {
			first[d.address()] = d
		}
		for _, member := range d.members {
			if held := x.types[member.Type.Base()]; held != nil && held.holder == nil && d.kind != rpcKind {
				held.holder = d
			}
		}
	}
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
		add(declaration{Named: constant.Named, kind: constantKind, cName: constant.CName, unit: constant.Unit})
	}
	for _, enum := range n.Enums {
		x.types[n.FullName(enum.Name)] = add(declaration{
			Named: enum.Named, kind: enumKind, cName: enum.CName, values: enum.Values,
			integer: string(enum.Integer()), typeWritten: enum.Type != "", flags: enum.Flags,
		})
	}
	uses := map[uint16]int{}
	for _, m := range n.Messages {
		uses[m.ID]++
	}
	for _, m := range n.Messages {
		x.types[n.FullName(m.Name)] = add(declaration{
			Named: m.Named, kind: messageKind, cName: m.CName, id: m.ID, checksSize: uses[m.ID] > 1, members: m.Fields,
			size: m.Size, minSize: cmp.Or(m.MinSize, m.Size), extensible: m.MinSize > 0, reserved: m.Reserved,
		})
	}
	for _, u := range n.Unions {
		x.types[n.FullName(u.Name)] = add(declaration{
			Named: u.Named, kind: unionKind, cName: u.CName, size: u.Size, minSize: u.Size, open: u.Reserved > 0, members: u.Arms,
		})
	}
	for _, rpc := range n.RPCs {
		added := add(declaration{Named: rpc.Named, kind: rpcKind, transfer: rpc.Transfer})
		x.rpcs[added.fullName] = added
		x.addBlock(added, "error", rpc.Error)
		x.addBlock(added, "response", rpc.Response)
		x.addBlock(added, "request", rpc.Request)
	}
	for _, service := range n.Services {
		add(declaration{Named: service.Named, kind: serviceKind, rpcs: service.RPCs, events: service.Events, edge: service.Edge})
	}
}

func (x *index) addBlock(rpc *declaration, name string, t descriptor.Type) {
	message := x.types[string(t)]
	if message == nil {
		return
	}
	message.owner = rpc
	rpc.members = append(rpc.members, descriptor.Field{Named: descriptor.Named{Name: name, Span: message.Span}, Type: t, Size: message.size})
	rpc.size, rpc.minSize = rpc.size+message.size, rpc.minSize+message.minSize
	if name == "request" {
		rpc.id = message.id
	}
}
