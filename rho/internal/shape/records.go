package shape

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// records reads the declarations of one part. They refer only to those before them, so nothing can hold itself.
type records struct {
	cursor
	current  *Namespace
	types    []*Type
	rpcs     []*RPC
	services []*Service
	// blocks holds the messages that wait for their rpc.
	blocks map[*Type]bool
}

var scalars = func() (all [Text]Type) {
	for kind, size := range []int{1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8} {
		all[kind] = Type{Kind: Kind(kind), Number: Kind(kind), Size: size}
	}
	return all
}()

func (r *records) readAll() {
	r.blocks = map[*Type]bool{}
	for r.rest != "" {
		kind := r.fixed(1)
		r.require(r.current != nil || kind == NamespaceRecord, "no namespace comes first")
		if r.spend(1); r.err != nil {
			return
		}
		switch kind {
		case NamespaceRecord:
			r.current = r.namespace()
		case EnumRecord:
			r.enum(Enum)
		case FlagsRecord:
			r.enum(Flags)
		case MessageRecord:
			r.message(r.declaration())
		case BlockRecord:
			r.blocks[r.message(Declaration{Namespace: r.current})] = true
		case UnionRecord:
			r.union()
		case RPCRecord:
			r.rpc()
		case ServiceRecord:
			r.service()
		default:
			r.failf("%d is no kind of record", kind)
		}
	}
	r.require(len(r.blocks) == 0, "a block has no rpc")
}

func (r *records) declaration() Declaration { return Declaration{r.current, r.name()} }

func (r *records) enum(kind Kind) {
	t := &Type{Kind: kind, Declaration: r.declaration(), Traits: r.bits(0x0F | TypeWritten | ValuesWere)}
	t.Number = Kind(t.Traits & 0x0F)
	r.require(t.Number.IsInteger() && (kind == Enum || !t.Number.IsSigned()), "an enum or flags has the wrong kind of number")
	r.require(t.Traits&TypeWritten != 0 || kind == Enum && (t.Number == I32 || t.Number == U32), "an enum or flags lacks its type")
	if r.err != nil {
		return
	}
	t.Size, t.Values = scalars[t.Number].Size, make([]Value, r.count())
	var number uint64
	for i := range t.Values {
		value := &t.Values[i]
		value.Name = r.name()
		step := r.varint()
		number += step>>1 ^ -(step & 1)
		value.Number = number
		r.require(fits(number, t.Number, t.Number), "a value does not fit its enum")
		if t.Traits&ValuesWere != 0 {
			value.Was = r.names()
		}
	}
	r.require(r.hashed || differ(t.Values, func(v Value) string { return v.Name.Text }), "two values have one name")
	r.types = append(r.types, t)
}

func differ[T any, K cmp.Ordered](items []T, keyOf func(T) K) bool {
	keys := make([]K, len(items))
	for i, item := range items {
		keys[i] = keyOf(item)
	}
	slices.Sort(keys)
	return len(slices.Compact(keys)) == len(items)
}

func (r *records) message(d Declaration) *Type {
	t := &Type{Kind: Message, Declaration: d, Traits: r.bits(Extensible | HasID | DerivedID | OwnID), Size: versionSize}
	if t.Traits&HasID != 0 {
		t.ID = uint16(r.fixed(2))
		r.require(t.ID != 0, "an id is 0")
	}
	r.members(t)
	extended := false
	for i := range t.Members {
		field := &t.Members[i]
		field.Offset = t.Size + field.Gap
		t.Size = r.sized(int64(field.Offset + field.Type.Size))
		r.require(field.Has(Extension) && t.isExtensible() || !field.Has(Extension) && !extended, "an extension is out of place")
		extended = field.Has(Extension)
	}
	t.Size = r.sized(int64(t.Size + t.Reserved))
	return t
}

func (r *records) union() {
	t := &Type{Kind: Union, Declaration: r.declaration()}
	r.members(t)
	room := t.Reserved
	for i := range t.Members {
		arm := &t.Members[i]
		arm.Offset, room = tagSize, max(room, arm.Type.Size)
		r.require(arm.Type.Kind != Optional && !arm.Has(HasDefault|HasGap|Extension), "an arm has what only a field may have")
	}
	r.require(len(t.Members) > 0 && differ(t.Members, func(m Member) uint32 { return m.Tag }), "a union has no arm, or two with one tag")
	t.Size = r.sized(int64(tagSize + room))
}

func (r *records) sized(size int64) int {
	r.require(size <= maxSize, "a type is larger than a frame")
	return int(min(size, maxSize))
}

// members reads what a message and a union have in common, and declares the type.
func (r *records) members(t *Type) {
	t.Reserved = r.upTo(maxSize, "the number of reserved bytes")
	t.Members = make([]Member, r.count())
	for i := range t.Members {
		m := &t.Members[i]
		if m.Name = r.name(); t.Kind == Union {
			tag := r.varint()
			r.require(0 < tag && tag <= math.MaxUint32, "a tag is out of range")
			m.Tag = uint32(tag)
		}
		code := r.upTo(2*maxItems, "a type's code")
		if m.Type = r.typeOf(code>>1, 0); code&1 != 0 {
			r.notes(m)
		}
		t.depth = max(t.depth, m.Type.depth+1)
	}
	r.require(t.depth <= maxDepth, "types are nested too deeply")
	r.require(r.hashed || differ(t.Members, func(m Member) string { return m.Name.Text }), "two members have one name")
	r.types = append(r.types, t)
}

// typeOf reads the rest of a type that lies within that many arrays, lists and options.
func (r *records) typeOf(code, within int) *Type {
	r.require(within <= maxDepth, "types are nested too deeply")
	r.require(code < FirstDeclared+len(r.types), "a type is used before it is declared")
	switch {
	case r.err != nil:
		return &scalars[Bool]
	case code < int(Text):
		return &scalars[code]
	case code >= FirstDeclared:
		return r.types[code-FirstDeclared]
	}
	r.spend(1)
	t := &Type{Kind: Kind(code), Length: 1}
	if t.Kind != Optional {
		t.Length = r.upTo(maxSize, "a length")
		r.require(t.Length > 0, "a length is 0")
	}
	if t.Size = t.Length; t.Kind == Text {
		return t
	}
	t.Elem = r.typeOf(r.upTo(maxItems, "a type's code"), within+1)
	size := int64(t.Length) * int64(t.Elem.Size)
	switch t.Kind {
	case List:
		size += countSize
	case Optional:
		size += presenceSize
		r.require(within == 0 && t.Elem.Kind != Union, "an option is out of place")
	}
	t.Size, t.depth = r.sized(size), t.Elem.depth+1
	return t
}

func (r *records) notes(m *Member) {
	m.Notes = r.bits(2*ExcludesZero - 1)
	if m.Has(HasDefault) {
		m.Default = r.wire(m.Type.Size)
		kind := m.Type.Kind
		r.require(kind <= Text || kind.hasValues(), "a default is on a type that has none")
		r.require(kind != Text || !strings.Contains(m.Default, "\x00"), "a default holds a zero")
	}
	if m.Has(HasUnit) {
		m.Unit = r.label(maxName)
	}
	if m.Has(HasRange) {
		number := m.Type.Element()
		r.require(number.Kind.IsInteger() || number.Kind.IsFloat(), "a range is on a type that has none")
		m.Low, m.High = r.wire(number.Size), r.wire(number.Size)
	}
	if m.Has(HasWas) {
		m.Was = r.names()
	}
	if m.Has(HasGap) {
		m.Gap = r.upTo(maxSize, "the number of reserved bytes")
	}
}

// earlier reads how far back from the end of a list something is, and returns that, or nil after a fault.
func earlier[T any](r *records, list []*T) *T {
	back := r.upTo(maxItems, "a reference")
	if r.require(back < len(list), "something is used before it is declared"); r.err != nil {
		return nil
	}
	return list[len(list)-1-back]
}

func allEarlier[T any](r *records, list []*T) (found []*T) {
	for range r.count() {
		if item := earlier(r, list); item != nil {
			found = append(found, item)
		}
	}
	return found
}

func (r *records) rpc() {
	rpc := &RPC{Declaration: r.declaration()}
	traits := r.bits(3 | HasError)
	rpc.Transfer = Transfer(traits & 3)
	r.require(rpc.Transfer <= Downloads, "an rpc has two transfers")
	block := func(suffix string, numbered bool) *Type {
		t := earlier(r, r.types)
		if r.require(r.blocks[t] && t.Namespace.Version == r.current.Version && (t.ID != 0 || !numbered), "an rpc has the wrong block"); r.err != nil {
			return nil
		}
		delete(r.blocks, t)
		t.RPC, t.Namespace, t.Name.hash = rpc, r.current, extendHash(rpc.Name.hash, suffix)
		if !r.hashed {
			t.Name.Text = rpc.Name.Text + suffix
		}
		return t
	}
	rpc.Request, rpc.Response = block("Request", true), block("Response", true)
	if traits&HasError != 0 {
		rpc.Error = block("Error", false)
	}
	r.rpcs = append(r.rpcs, rpc)
}

func (r *records) service() {
	s := &Service{Declaration: r.declaration(), Edge: r.bits(1) != 0}
	s.Parents, s.RPCs, s.Events = allEarlier(r, r.services), allEarlier(r, r.rpcs), allEarlier(r, r.types)
	for _, rpc := range s.RPCs {
		rpc.Edge = s.Edge
	}
	for _, event := range s.Events {
		r.require(event.ID != 0, "an event has no id")
	}
	r.services = append(r.services, s)
}
