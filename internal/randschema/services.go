package randschema

import (
	"fmt"
	"slices"
	"strings"
)

func (g *generator) addServices() {
	for _, file := range g.Files {
		for _, rpc := range file.RPCs {
			if rpc.Attribute == "" {
				rpc.Transfer = pick(g.Rand, "", "", "upload", "download")
			}
		}
	}
	// A named event needs an id of its own, and a name that no other event of its service has.
	nameable := slices.DeleteFunc(g.Types(Message), func(t *Type) bool { return !t.OwnID || t.File.rpcOf(t) != nil || g.HasTwin(t) })
	for _, edge := range []bool{false, true} {
		service := &Service{Name: g.fresh(g.names, serviceWords), Edge: edge}
		g.file.Services = append(g.file.Services, service)
		for range 1 + g.IntN(2) {
			service.Events = append(service.Events, Event{Message: g.addEventMessage(), Declared: true})
		}
		if len(nameable) > 0 && oneIn(g.Rand, 2) {
			service.Events, nameable = append(service.Events, Event{Message: nameable[0]}), nameable[1:]
		}
		transfers := []string{"upload", "download", ""}
		if edge {
			transfers = make([]string, 1+g.IntN(2))
		}
		for len(transfers) > 0 {
			if rpc := g.tryRPC(); rpc != nil {
				rpc.Service, rpc.Transfer, transfers = service.Name, transfers[0], transfers[1:]
			}
		}
	}
}

func (g *generator) addEventMessage() *Type {
	for {
		name := g.fresh(g.names, pick(g.Rand, eventWords, eventWords, typeWords))
		id, own := g.takeID(name), g.sometimes(3)
		if own {
			id = g.unusedID()
		}
		if id != 0 {
			t := g.addFilledBlock(name, id)
			t.OwnID, t.Marks = own, g.marks(t)
			return t
		}
	}
}

func (g *generator) giveFormerNames() {
	for _, t := range g.Types(Enum, Message, Union) {
		if rpc := t.File.rpcOf(t); rpc != nil && rpc.Attribute != "" {
			continue
		}
		for i := range t.Members {
			for range pick(g.Rand, 0, 0, 0, 1, 1, 2) {
				g.serial++
				t.Members[i].Was = append(t.Members[i].Was, fmt.Sprint(pick(g.Rand, "former_", "onceCalled", "FORMER"), g.serial))
			}
		}
	}
}

// ServiceOf returns the one of Services that holds an rpc, or nil.
func (f *File) ServiceOf(rpc *RPC) *Service {
	if i := slices.IndexFunc(f.Services, func(s *Service) bool { return s.Name == rpc.Service }); i >= 0 {
		return f.Services[i]
	}
	return nil
}

func (f *File) declaresAsEvent(t *Type) bool {
	return slices.ContainsFunc(f.Services, func(s *Service) bool { return slices.Contains(s.Events, Event{Message: t, Declared: true}) })
}

func (w *writer) declareService(service *Service) {
	var members []string
	for _, event := range service.Events {
		if t := event.Message; event.Declared {
			members = append(members, w.line("event "+t.Name+w.annotations(t.Marks, idAnnotation(t))+" "+w.block(t)))
		} else {
			members = append(members, w.line("event "+w.typeName(t)))
		}
	}
	for _, rpc := range w.file.RPCs {
		if rpc.Service == service.Name {
			members = slices.Insert(members, w.IntN(len(members)+1), w.line(w.rpc(rpc)))
		}
	}
	heading := service.Name
	if service.Edge {
		heading += " @edge"
	}
	w.declare("service %s {\n%s}", heading, strings.Join(members, ""))
}
