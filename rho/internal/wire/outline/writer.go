package outline

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// writer writes the records of a part, each after those that it refers to.
type writer struct {
	out       []byte
	hashed    bool
	namespace *model.Namespace
	// The maps give the index of each that has been written.
	types    map[model.Type]int
	rpcs     map[*model.RPC]int
	services map[*model.Service]int
	// owners holds the rpcs whose blocks have been written, as a field may hold one.
	owners []*model.RPC
}

func newWriter(hashed bool) *writer {
	return &writer{hashed: hashed, types: map[model.Type]int{}, rpcs: map[*model.RPC]int{}, services: map[*model.Service]int{}}
}

func (w *writer) declarations(d model.Declarations) {
	for _, message := range d.Messages {
		if message.ID != 0 && message.RPC == nil {
			w.declare(message)
		}
	}
	for _, rpc := range d.RPCs {
		w.rpc(rpc)
	}
	for _, service := range d.Services {
		w.service(service)
	}
	for i := 0; i < len(w.owners); i++ {
		// Its service says on which side it is.
		if w.rpc(w.owners[i]); w.owners[i].Service != nil {
			w.service(w.owners[i].Service)
		}
	}
	w.owners = nil
}

func (w *writer) byte(b uint8) { w.out = append(w.out, b) }

func (w *writer) number(n int) { w.out = binary.AppendUvarint(w.out, uint64(n)) }

func (w *writer) text(text string) {
	w.number(len(text))
	w.out = append(w.out, text...)
}

func (w *writer) hash(text string, more uint32) {
	bits := shape.Hash(text)<<1 | more
	w.out = append(w.out, byte(bits), byte(bits>>8), byte(bits>>16))
}

// label writes the name of a declaration, or a unit.
func (w *writer) label(text string) {
	if w.hashed {
		w.hash(text, 0)
	} else {
		w.text(text)
	}
}

// name writes that of a member or a value.
func (w *writer) name(name string, ofValue bool) {
	if !w.hashed {
		w.text(name)
	} else if spelt := shape.Spellings(name, ofValue); spelt == [2]string{name, name} {
		w.hash(name, 0)
	} else {
		w.hash(name, 1)
		w.hash(spelt[0], 0)
		w.hash(spelt[1], 0)
	}
}

func (w *writer) names(names []string, ofValue bool) {
	w.number(len(names))
	for _, name := range names {
		w.name(name, ofValue)
	}
}

// begin starts the record of a declaration.
func (w *writer) begin(kind uint8, d *model.Declaration) {
	if w.namespace != d.File.Namespace {
		w.namespace = d.File.Namespace
		w.byte(shape.NamespaceRecord)
		w.label(w.namespace.Name)
		w.byte(w.namespace.Version)
	}
	if w.byte(kind); kind != shape.BlockRecord {
		w.label(d.Name)
	}
}

func bit(set bool, mask uint8) uint8 {
	if set {
		return mask
	}
	return 0
}

// declare writes the record of a declared type, unless it has one.
func (w *writer) declare(t model.Type) {
	if _, declared := t.(model.Named); !declared {
		return
	}
	if _, done := w.types[t]; done {
		return
	}
	for _, member := range model.Members(t) {
		w.declare(model.Element(member.Type))
	}
	switch t := t.(type) {
	case *model.Enum:
		w.enum(t)
	case *model.Message:
		w.message(t)
	case *model.Union:
		w.begin(shape.UnionRecord, &t.Declaration)
		w.number(t.Reserved)
		w.number(len(t.Arms))
		for _, arm := range t.Arms {
			w.member(arm, 0)
		}
	default:
		panic(model.Unknown(t))
	}
	w.types[t] = len(w.types)
}

func (w *writer) enum(e *model.Enum) {
	were := slices.ContainsFunc(e.Values, func(v *model.EnumValue) bool { return v.Was() != nil })
	w.begin(shape.EnumRecord+bit(e.Flags, shape.FlagsRecord-shape.EnumRecord), &e.Declaration)
	w.byte(uint8(e.Scalar()) | bit(e.HasWrittenType(), shape.TypeWritten) | bit(were, shape.ValuesWere))
	w.number(len(e.Values))
	var last int64
	for _, value := range e.Values {
		w.name(value.Name, true)
		w.out, last = binary.AppendVarint(w.out, value.Number-last), value.Number
		if were {
			w.names(value.Was(), true)
		}
	}
}

func (w *writer) message(m *model.Message) {
	if m.RPC == nil {
		w.begin(shape.MessageRecord, &m.Declaration)
	} else {
		w.begin(shape.BlockRecord, &m.Declaration)
		w.owners = append(w.owners, m.RPC)
	}
	w.byte(bit(m.Extensible, shape.Extensible) | bit(m.ID != 0, shape.HasID) | bit(m.DerivedID, shape.DerivedID) | bit(model.HasOwnID(m), shape.OwnID))
	if m.ID != 0 {
		w.out = binary.LittleEndian.AppendUint16(w.out, m.ID)
	}
	endOf := func(fields []*model.Field) int {
		if len(fields) == 0 {
			return model.VersionSize
		}
		last := fields[len(fields)-1]
		return last.Offset + last.Type.WireSize()
	}
	w.number(m.WireSize() - endOf(m.Fields))
	w.number(len(m.Fields))
	for i, field := range m.Fields {
		w.member(field, field.Offset-endOf(m.Fields[:i]))
	}
}

func (w *writer) member(f *model.Field, gap int) {
	if w.name(f.Name, false); f.Tag != 0 {
		w.out = binary.AppendUvarint(w.out, uint64(f.Tag))
	}
	bounds, value := f.Range(), wireOf(f.Type, f.Default())
	// The check takes no default for a default of zero, and asks of a range only whether it has 0.
	notes := bit(f.Default() != nil && (!w.hashed || value != ""), shape.HasDefault) | bit(f.Unit() != "", shape.HasUnit) |
		bit(bounds != nil && !w.hashed, shape.HasRange) | bit(f.Was() != nil, shape.HasWas) | bit(gap > 0, shape.HasGap) |
		bit(f.IsExtension(), shape.Extension) | bit(bounds != nil && !slices.ContainsFunc([]any{int64(0), uint64(0), 0.0}, bounds.Contains), shape.ExcludesZero)
	codes := w.codes(f.Type)
	codes[0] = codes[0]<<1 | int(bit(notes != 0, 1))
	for _, code := range codes {
		w.number(code)
	}
	if notes != 0 {
		w.byte(notes)
	}
	if notes&shape.HasDefault != 0 {
		w.text(value)
	}
	if notes&shape.HasUnit != 0 {
		w.label(f.Unit())
	}
	if notes&shape.HasRange != 0 {
		w.text(wireOf(model.Element(f.Type), bounds.Low))
		w.text(wireOf(model.Element(f.Type), bounds.High))
	}
	if notes&shape.HasWas != 0 {
		w.names(f.Was(), false)
	}
	if notes&shape.HasGap != 0 {
		w.number(gap)
	}
}

// wireOf returns the bytes of a default or of an end of a range, without the zeros at their end.
func wireOf(t model.Type, value any) string {
	if text, isText := value.(string); isText || value == nil {
		return text
	}
	scalar, _ := layout.Numbers(layout.MoveOf(t))
	return strings.TrimRight(string(binary.LittleEndian.AppendUint64(nil, layout.Bits(scalar, value))), "\x00")
}

// codes returns the numbers that stand for a type.
func (w *writer) codes(t model.Type) []int {
	switch t := t.(type) {
	case model.Scalar:
		return []int{int(t)}
	case model.Text:
		return []int{int(shape.Text), t.Length}
	case model.Array:
		return append([]int{int(shape.Array), t.Length}, w.codes(t.Elem)...)
	case model.List:
		return append([]int{int(shape.List), t.Bound}, w.codes(t.Elem)...)
	case model.Optional:
		return append([]int{int(shape.Optional)}, w.codes(t.Elem)...)
	case *model.Enum, model.Composite:
		return []int{shape.FirstDeclared + w.types[t]}
	default:
		panic(model.Unknown(t))
	}
}

// back returns how many of its sort have been written since something.
func back[K comparable](written map[K]int, key K) int { return len(written) - 1 - written[key] }

func (w *writer) rpc(rpc *model.RPC) {
	if _, done := w.rpcs[rpc]; done {
		return
	}
	blocks := []model.Type{rpc.Request, rpc.Response}
	if rpc.Error != nil {
		blocks = append(blocks, rpc.Error)
	}
	for _, block := range blocks {
		w.declare(block)
	}
	w.begin(shape.RPCRecord, &rpc.Declaration)
	w.byte(uint8(rpc.Transfer()) | bit(rpc.Error != nil, shape.HasError))
	for _, block := range blocks {
		w.number(back(w.types, block))
	}
	w.rpcs[rpc] = len(w.rpcs)
}

func (w *writer) service(s *model.Service) {
	if _, done := w.services[s]; done {
		return
	}
	for _, parent := range s.Parents {
		w.service(parent)
	}
	rpcs := slices.DeleteFunc(slices.Clone(s.RPCs), func(rpc *model.RPC) bool { return rpc.Service != s })
	for _, rpc := range rpcs {
		w.rpc(rpc)
	}
	var events []model.Type
	for _, event := range s.Events() {
		if event.Service == s {
			w.declare(event.Message)
			events = append(events, event.Message)
		}
	}
	w.begin(shape.ServiceRecord, &s.Declaration)
	w.byte(bit(s.IsEdge(), 1))
	references(w, w.services, s.Parents)
	references(w, w.rpcs, rpcs)
	references(w, w.types, events)
	w.services[s] = len(w.services)
}

func references[K comparable](w *writer, written map[K]int, keys []K) {
	w.number(len(keys))
	for _, key := range keys {
		w.number(back(written, key))
	}
}
