package randschema

import (
	"hash/fnv"
	"math"
	"regexp"
	"slices"
)

func (g *generator) addConstant() {
	constant := &Constant{Name: g.fresh(g.names, constantWords), Type: g.scalar()}
	constant.Value = NewValue(g.Rand, constant.Type)
	if oneIn(g.Rand, 4) {
		constant.Type = &Type{Kind: Text, Length: 64}
		constant.Value = Value{Text: pick(g.Rand, comments...) + pick(g.Rand, "", "\n", "\x7f1", "\u00852")}
	} else if constant.Type.Kind == Float {
		constant.Value = floatValue(constant.Type, pick(g.Rand, 0, 1, -2.5, 0.1, 1e-40, math.MaxFloat32))
	}
	constant.Marks = g.marks(constant.Type)
	g.file.Constants = append(g.file.Constants, constant)
}

func (g *generator) addType(kind Kind) {
	t := &Type{Kind: kind, File: g.file}
	taken := names{}
	if twin := g.twin(kind); twin == nil {
		t.Name = g.fresh(g.names, typeWords)
	} else if t.Name = twin.Name; kind == Enum {
		t.Members = []Member{{Name: twin.Members[0].Name, Number: 7}}
		taken.add(t.Members[0].Name)
	}
	switch kind {
	case Enum:
		numbers := pick(g.Rand, []int64{0, 1, 2, 3}, []int64{0, -1, 390, 70000, math.MinInt32, math.MaxInt32}, []int64{0, 1, 1 << 31, math.MaxUint32})
		if !g.Plain && !oneIn(g.Rand, 4) {
			numbers = g.giveBase(t)
		}
		for range 1 + g.IntN(4) {
			t.Members = append(t.Members, Member{Name: g.fresh(taken, valueWords), Number: pick(g.Rand, numbers...), Marks: g.marks(t)})
		}
	case Union:
		tags := []int64{1, 2, 3, 4, 256, 65536, 1 << 31, math.MaxUint32}
		g.Shuffle(len(tags), func(i, j int) { tags[i], tags[j] = tags[j], tags[i] })
		t.Members = g.members(1 + g.IntN(4))
		for i := range t.Members {
			t.Members[i].Number = tags[i]
		}
		if g.sometimes(2) {
			t.Reserved = pick(g.Rand, 1, 4, max(1, t.Room()-1), t.Room(), t.Room()+3)
		}
	default:
		g.fillMessage(t, g.IntN(9))
		if g.sometimes(4) {
			t.ID, t.OwnID = g.unusedID(), true
		}
	}
	t.Marks = g.marks(t)
	g.file.Types = append(g.file.Types, t)
}

// twin sometimes returns a type of another namespace, whose name can be used again.
func (g *generator) twin(kind Kind) *Type {
	candidates := slices.DeleteFunc(g.Types(kind), func(t *Type) bool {
		return t.File.Namespace == g.file.Namespace || t.File.rpcOf(t) != nil || g.HasTwin(t)
	})
	if len(candidates) == 0 || !oneIn(g.Rand, 6) {
		return nil
	}
	return pick(g.Rand, candidates...)
}

func (g *generator) members(count int) []Member {
	var members []Member
	taken := names{}
	for range count {
		member := Member{Type: g.anyType(pick(g.Rand, 24, 100, 100, 700))}
		// In C++ a member hides a type of the same name.
		if name := member.Type.Name; name != "" && oneIn(g.Rand, 4) && taken.add(name) {
			member.Name = name
		} else {
			member.Name = g.fresh(taken, memberWords)
		}
		g.annotate(&member)
		members = append(members, member)
	}
	return members
}

func (g *generator) scalar() *Type {
	switch kind := pick(g.Rand, Bool, Unsigned, Unsigned, Signed, Signed, Float); kind {
	case Bool:
		return &Type{Kind: Bool, Length: 1}
	case Float:
		if g.Small {
			return &Type{Kind: Float, Length: 4}
		}
		return &Type{Kind: Float, Length: pick(g.Rand, 4, 8)}
	default:
		return &Type{Kind: kind, Length: pick(g.Rand, 1, 2, 4, 8)}
	}
}

// anyType returns a type of about room bytes at most.
func (g *generator) anyType(room int) *Type {
	if g.Small {
		room = min(room, 40)
	}
	length := pick(g.Rand, 1, 1, 2, 2, 3, 3, 4, 5, 7, 8, 9, 15, 16, 17, 33, 64, 257)
	switch kind := pick(g.Rand, Unsigned, Unsigned, Unsigned, Text, Array, Array, List, Message, Message, Message); {
	case kind == Message:
		fitting := slices.DeleteFunc(g.Types(Enum, Message, Union), func(t *Type) bool { return t.Size() > room })
		if len(fitting) > 0 {
			return pick(g.Rand, fitting...)
		}
	case length > room:
	case kind == Text:
		return &Type{Kind: Text, Length: length}
	case kind != Unsigned:
		return &Type{Kind: kind, Length: length, Elem: g.anyType(room / length)}
	}
	return g.scalar()
}

var versionSuffix = regexp.MustCompile(`\.v[0-9]+$`)

// takeID returns the id of an rpc's request or an event, or 0 if another has it.
func (g *generator) takeID(rpc string) uint16 {
	hash := fnv.New32a()
	hash.Write([]byte(versionSuffix.ReplaceAllString(g.file.Namespace.Name, "") + "." + rpc))
	id := uint16(0x1000 + 2*(hash.Sum32()%0x3800))
	if g.ids[id] {
		return 0
	}
	g.ids[id] = true
	return id
}

func (g *generator) addBlock(name string, id uint16, members []Member) *Type {
	t := &Type{Kind: Message, Name: name, File: g.file, Members: members, ID: id}
	g.file.Types = append(g.file.Types, t)
	return t
}

func (g *generator) addFilledBlock(name string, id uint16) *Type {
	t := &Type{Kind: Message, Name: name, File: g.file, ID: id}
	g.fillMessage(t, g.IntN(4))
	g.file.Types = append(g.file.Types, t)
	return t
}

func (g *generator) addRPC() {
	rpc := g.tryRPC()
	if rpc != nil && oneIn(g.Rand, 2) {
		rpc.Service, rpc.Inherits = g.fresh(g.names, serviceWords), pick(g.Rand, "", g.lastService)
		g.lastService = rpc.Service
	}
}

// tryRPC adds an rpc of no service, or returns nil if its id is taken.
func (g *generator) tryRPC() *RPC {
	rpc := &RPC{Name: g.fresh(g.names, rpcWords), Deprecated: g.remark(6)}
	id, own := g.takeID(rpc.Name), g.sometimes(3)
	if own {
		id = g.unusedID()
	} else if id == 0 {
		return nil
	}
	rpc.Request = g.addFilledBlock(rpc.Name+"Request", id)
	rpc.Response = g.addFilledBlock(rpc.Name+"Response", id+1)
	rpc.Request.OwnID, rpc.Response.OwnID = own, own
	if oneIn(g.Rand, 2) {
		rpc.Error = g.addFilledBlock(rpc.Name+"Error", 0)
	}
	g.file.RPCs = append(g.file.RPCs, rpc)
	return rpc
}

// addAttribute adds a Get rpc, and a Set rpc unless the attribute is read-only.
func (g *generator) addAttribute() {
	name, value := g.fresh(g.names, attributeWords), []Member{{Name: "value", Type: g.anyType(100)}}
	g.annotate(&value[0])
	g.perhapsOptional(&value[0])
	deprecated := value[0].Deprecated
	value[0].Marks = Marks{Unit: value[0].Unit}
	for _, verb := range pick(g.Rand, []string{"Get"}, []string{"Get", "Set"}) {
		rpc := &RPC{Name: verb + Pascal(name), Attribute: name, Deprecated: deprecated}
		id := g.takeID(rpc.Name)
		if id == 0 {
			return
		}
		rpc.Request = g.addBlock(rpc.Name+"Request", id, map[string][]Member{"Set": value}[verb])
		rpc.Response = g.addBlock(rpc.Name+"Response", id+1, value)
		g.file.RPCs = append(g.file.RPCs, rpc)
	}
}

// numberMessages gives ids to the last file's own messages, outside the range of derived ones.
func (g *generator) numberMessages() {
	ids := &Type{Kind: Enum, Name: "MessageId", File: g.file}
	for _, t := range g.file.Types {
		if t.Kind == Message && g.file.rpcOf(t) == nil && !t.OwnID {
			if t.ID = pick[uint16](g.Rand, 1, 513, 0x8000, 0xFFFF); t.Extensible {
				t.ID = g.unusedID()
			}
			ids.Members = append(ids.Members, Member{Name: UpperSnake(t.Name), Number: int64(t.ID)})
		}
	}
	if len(ids.Members) > 0 {
		g.file.Types = append(g.file.Types, ids)
	}
}

func (f *File) rpcOf(t *Type) *RPC {
	for _, rpc := range f.RPCs {
		if t == rpc.Request || t == rpc.Response || t == rpc.Error {
			return rpc
		}
	}
	return nil
}
