package outline

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/shape"
)

const idEnumName = "MessageId"

// printer prints one namespace. Past its room it prints no more.
type printer struct {
	*namespace
	out   strings.Builder
	room  int
	depth int

	includes map[string]bool
	// aliases names the types that can be an element only so, and aliasLines declares them.
	aliases    map[string]string
	aliasLines strings.Builder
	serial     int
	// searched counts the values among which a default's name was sought.
	searched int
	// placed holds the rpcs and the events that lie within a service.
	placed map[string]*shape.Service
}

func (n *namespace) print(room int) string {
	p := printer{namespace: n, room: room, includes: map[string]bool{}, aliases: map[string]string{}, placed: map[string]*shape.Service{}}
	p.place()
	p.idEnum()
	for _, t := range n.types {
		if t.RPC == nil && p.placed[t.Name.Text] == nil {
			p.line("")
			p.declaredType(t)
		}
	}
	for _, rpc := range n.rpcs {
		if p.placed[rpc.Name.Text] == nil {
			p.line("")
			p.rpc(rpc)
		}
	}
	for _, service := range n.services {
		p.line("")
		p.service(service)
	}
	var sections []string
	if n.name != "" {
		sections = append(sections, "namespace "+n.name+"\n")
	}
	var includes strings.Builder
	for _, name := range slices.Sorted(maps.Keys(p.includes)) {
		fmt.Fprintf(&includes, "include %q\n", pathOf(name))
	}
	sections = append(sections, includes.String(), p.aliasLines.String(), strings.TrimPrefix(p.out.String(), "\n"))
	return strings.Join(slices.DeleteFunc(sections, func(s string) bool { return s == "" }), "\n")
}

func (p *printer) full() bool { return p.out.Len()+p.aliasLines.Len() > p.room }

func (p *printer) line(text string) {
	if p.full() {
		return
	}
	if text != "" {
		p.out.WriteString(strings.Repeat("    ", p.depth))
	}
	p.out.WriteString(text + "\n")
}

func (p *printer) braces(head string, isEmpty bool, body func()) {
	if isEmpty {
		p.line(head + " {}")
		return
	}
	p.line(head + " {")
	p.depth++
	body()
	p.depth--
	p.line("}")
}

func (p *printer) owns(d *shape.Declaration) bool {
	return d.Namespace.Name.Text == p.name || p.renamed && d.Namespace.Name.Text == ""
}

func (p *printer) refer(d *shape.Declaration) string {
	if p.owns(d) || p.full() {
		return d.Name.Text
	}
	p.includes[d.Namespace.Name.Text] = true
	return d.FullName()
}

// place gives each rpc its service, and each event with a derived id the first that lists it.
func (p *printer) place() {
	for _, service := range slices.Backward(p.services) {
		for _, rpc := range service.RPCs {
			p.placed[rpc.Name.Text] = service
		}
		for _, event := range service.Events {
			if event.Traits&shape.DerivedID != 0 && p.owns(&event.Declaration) {
				p.placed[event.Name.Text] = service
			}
		}
	}
}

// idEnum prints the MessageId that numbered the messages, unless a field holds it, so that the description has it.
func (p *printer) idEnum() {
	numbered := slices.DeleteFunc(slices.Clone(p.types), func(t *shape.Type) bool {
		return t.ID == 0 || t.Traits&(shape.DerivedID|shape.OwnID) != 0
	})
	if len(numbered) == 0 || p.taken[idEnumName] {
		return
	}
	p.line("")
	p.braces("enum "+idEnumName, false, func() {
		for _, t := range numbered {
			p.line(fmt.Sprintf("%s = 0x%04X", naming.UpperSnake(t.Name.Text), t.ID))
		}
	})
}

// idOf returns the @id that a message or its rpc needs. One that derives its id does not.
func (p *printer) idOf(t *shape.Type, derives bool) string {
	if t.Traits&shape.OwnID != 0 || t.Traits&shape.DerivedID != 0 && (!derives || p.renamed) {
		return fmt.Sprintf(" @id(0x%04X)", t.ID)
	}
	return ""
}

func (p *printer) declaredType(t *shape.Type) {
	head := t.Kind.String() + " " + t.Name.Text
	switch t.Kind {
	case shape.Message:
		p.message(head+p.idOf(t, false), t)
	case shape.Union:
		p.braces(head, false, func() {
			for i := range t.Members {
				p.line(p.member(&t.Members[i]))
			}
			p.reserved(t.Reserved)
		})
	default:
		if t.Traits&shape.TypeWritten != 0 {
			head += ": " + t.Number.String()
		}
		p.braces(head, len(t.Values) == 0, func() {
			for _, value := range t.Values {
				p.line(value.Name.Text + " = " + numberText(t, value.Number) + wasText(value.Was))
			}
		})
	}
}

func (p *printer) reserved(size int) {
	if size > 0 {
		p.line(fmt.Sprint("reserved ", size))
	}
}

func isEmpty(message *shape.Type) bool {
	return len(message.Members) == 0 && isPlain(message)
}

func isPlain(message *shape.Type) bool {
	return message.Reserved == 0 && message.Traits&shape.Extensible == 0
}

func (p *printer) message(head string, t *shape.Type) {
	first := slices.IndexFunc(t.Members, func(m shape.Member) bool { return m.Has(shape.Extension) })
	fields, extensions, between, after := t.Members, []shape.Member(nil), t.Reserved, 0
	if first >= 0 {
		fields, extensions, between, after = t.Members[:first], t.Members[first:], t.Members[first].Gap, t.Reserved
	}
	p.braces(head, isEmpty(t), func() {
		for i := range fields {
			p.reserved(fields[i].Gap)
			p.line(p.member(&fields[i]))
		}
		if p.reserved(between); t.Traits&shape.Extensible == 0 {
			return
		}
		p.braces("extensions", first < 0, func() {
			for i := range extensions {
				if i > 0 {
					p.reserved(extensions[i].Gap)
				}
				p.line(p.member(&extensions[i]))
			}
			p.reserved(after)
		})
	})
}

func (p *printer) rpc(rpc *shape.RPC) {
	head := "rpc " + rpc.Name.Text + p.idOf(rpc.Request, true)
	p.braces(head, isEmpty(rpc.Request) && isEmpty(rpc.Response) && rpc.Error == nil && rpc.Transfer == shape.NoTransfer, func() {
		if !isEmpty(rpc.Request) {
			p.message("request", rpc.Request)
		}
		if rpc.Transfer != shape.NoTransfer {
			p.line([]string{shape.Uploads: "upload", shape.Downloads: "download"}[rpc.Transfer])
		}
		if !isEmpty(rpc.Response) {
			p.message("response", rpc.Response)
		}
		if rpc.Error != nil {
			p.message("error", rpc.Error)
		}
	})
}

func (p *printer) service(s *shape.Service) {
	head := "service " + s.Name.Text
	if len(s.Parents) > 0 {
		var parents strings.Builder
		for _, parent := range s.Parents {
			if parents.Len() <= p.room {
				parents.WriteString(", " + p.refer(&parent.Declaration))
			}
		}
		head += " :" + parents.String()[1:]
	}
	if s.Edge {
		head += " @edge"
	}
	p.braces(head, len(s.RPCs)+len(s.Events) == 0, func() {
		for rest := s.RPCs; len(rest) > 0 && !p.full(); {
			printed := p.attribute(rest)
			if printed == 0 {
				p.rpc(rest[0])
			}
			rest = rest[max(printed, 1):]
		}
		for _, event := range s.Events {
			if p.owns(&event.Declaration) && p.placed[event.Name.Text] == s && !p.full() {
				p.message("event "+event.Name.Text+p.idOf(event, true), event)
			} else {
				p.line("event " + p.refer(&event.Declaration))
			}
		}
	})
}

// attribute prints the first rpcs as one, if that is what it stands for, and returns how many they are.
func (p *printer) attribute(rpcs []*shape.RPC) int {
	isBare := func(rpc *shape.RPC) bool {
		return rpc.Error == nil && rpc.Transfer == shape.NoTransfer && p.idOf(rpc.Request, true) == ""
	}
	valueOf := func(t *shape.Type) string {
		if len(t.Members) != 1 || !isPlain(t) || t.Members[0].Name.Text != "value" || t.Members[0].Has(shape.HasDefault|shape.HasWas|shape.HasGap) {
			return ""
		}
		return strings.TrimPrefix(p.member(&t.Members[0]), "value")
	}
	get := rpcs[0]
	stem, gets := strings.CutPrefix(get.Name.Text, "Get")
	name := naming.Snake(stem)
	if !gets || !naming.IsIdentifier(name) || naming.Pascal(name) != stem || !isBare(get) || !isEmpty(get.Request) || valueOf(get.Response) == "" {
		return 0
	}
	value := valueOf(get.Response)
	if len(rpcs) > 1 && rpcs[1].Name.Text == "Set"+stem && isBare(rpcs[1]) && valueOf(rpcs[1].Request) == value && valueOf(rpcs[1].Response) == value {
		p.line("attribute " + name + value)
		return 2
	}
	p.line("readonly attribute " + name + value)
	return 1
}
