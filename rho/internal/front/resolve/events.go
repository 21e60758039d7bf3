package resolve

import (
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// declareEvent enters the message of an event with braces.
func (r *resolver) declareEvent(file *fileScope, decl *syntax.Event, base model.Declaration, within *model.Service) {
	if first := r.scopes[file.Namespace].symbols[base.Name]; first != nil && first.site == OnMessage {
		r.report.Settlef(base.Span, diag.Note{Span: first.name.Span, Message: "the first is here"}, diag.Replace(decl.Span, "event "+base.Name),
			`%q is declared twice; to publish the one that exists, write "event %[1]s" with no braces`, base.Name)
		return
	}
	message := &model.Message{Declaration: base}
	if r.enter(&symbol{name: decl.Name, file: file, what: "an event", site: OnMessage, syntax: &decl.Message, model: message}) {
		event := &model.Event{Name: base.Name, Doc: base.Doc, Span: base.Span, Message: message, Service: within}
		model.Annotate(message).Event, r.declaredEvents[decl] = event, event
	}
}

// defineEvents lists a service's own events.
func (r *resolver) defineEvents(s *symbol, decl *syntax.Service) {
	service, listed := s.model.(*model.Service), map[*model.Message]*model.Event{}
	for _, member := range decl.Members {
		written, ok := member.(*syntax.Event)
		if !ok || written.Name.Text == "" {
			continue
		}
		event := r.declaredEvents[written]
		if !written.Declares {
			event = r.nameEvent(s.file, written, service)
		}
		if event == nil {
			continue
		}
		if first := listed[event.Message]; first != nil {
			var fixes []diag.Fix
			if !written.Declares {
				fixes = diag.Remove(written.Span)
			}
			r.report.Settlef(event.Span, diag.Note{Span: first.Span, Message: "the first is here"}, fixes,
				"service %q has the event %q twice; remove one", service.Name, event.Name)
			continue
		}
		listed[event.Message] = event
		model.Annotate(service).Events = append(service.Events(), event)
		r.events = append(r.events, event)
	}
}

// nameEvent returns the event of a message that is declared elsewhere, or nil after a mistake.
func (r *resolver) nameEvent(file *fileScope, decl *syntax.Event, service *model.Service) *model.Event {
	name := decl.Name
	if len(decl.Annotations) > 0 {
		a := decl.Annotations[0]
		r.report.Errorf(a.Span, "an event with no braces only names a message; put @%s on that, or add braces to declare it here", a.Name.Text)
		if len(r.candidates(file, name.Text)) == 0 {
			return nil
		}
	}
	found := r.lookUp(file, name, "message")
	if found == nil {
		return nil
	}
	message, ok := found.model.(*model.Message)
	if !ok {
		r.reportWrongKind(name, found.what, found.name.Span, "message")
		return nil
	}
	if message.RPC != nil {
		r.report.Conflictf(name.Span, diag.Note{Span: message.Span, Message: "the rpc is here"},
			"%q is %s, and travels only in a call; give the event a message of its own", name.Text, found.what)
		return nil
	}
	event := &model.Event{Name: message.Name, Doc: decl.Doc, Span: name.Span, Message: message, Service: service}
	if model.EventOf(message) == nil {
		model.Annotate(message).Event = event
	}
	return event
}

// distinctEvents drops the repeats of a message, and reports an event that would take the route and the method of another member.
func (r *resolver) distinctEvents(service *model.Service, all []*model.Event) []*model.Event {
	taken := map[string]naming.Origin{}
	for _, rpc := range service.RPCs {
		taken[naming.GoExported(rpc.Name)] = naming.Origin{Kind: "rpc", Name: rpc.FullName(), Span: rpc.Span}
	}
	seen := map[*model.Message]bool{}
	return slices.DeleteFunc(all, func(event *model.Event) bool {
		if seen[event.Message] {
			return true
		}
		seen[event.Message] = true
		key, origin := naming.GoExported(event.Name), naming.Origin{Kind: "event", Name: event.Message.FullName(), Span: event.Span}
		other, clashes := taken[key]
		if !clashes {
			taken[key] = origin
			return false
		}
		at := service.Span
		if event.Service == service {
			at = event.Span
		}
		r.report.Conflictf(at, diag.Note{Span: other.Span, Message: other.String() + " is here"},
			"service %q has %s and %s, which would share a route or a method; rename one", service.Name, other, origin)
		return true
	})
}

// checkEvents requires that each event has an id, and that its message goes one way.
func (r *resolver) checkEvents() {
	for _, event := range r.events {
		message, first := event.Message, model.EventOf(event.Message)
		if message.ID == 0 && !r.numbered[message] && !model.HasOwnID(message) {
			r.report.Conflictf(event.Span, diag.Note{Span: message.Span, Message: "it is declared here"},
				`message %q has no id, which an event needs; give it an @id, or declare it here as "event %[1]s { … }", which derives one`, message.Name)
		}
		if first.Service.IsEdge() != event.Service.IsEdge() {
			r.report.Conflictf(event.Span, diag.Note{Span: first.Span, Message: "the other is here"},
				"%q is an event of %s, and of %s; an id goes one way, so give each a message of its own",
				message.Name, sideOf(event.Service), sideOf(first.Service))
		}
	}
}
