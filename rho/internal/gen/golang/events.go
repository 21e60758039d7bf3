package golang

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// ownEvents returns the events that are written in the library's services, one for each message.
func ownEvents(p *plan.Plan) (events []*model.Event) {
	seen := map[*model.Message]bool{}
	for _, s := range p.Services {
		for _, event := range s.Events() {
			if event.Service == s && !seen[event.Message] {
				events, seen[event.Message] = append(events, event), true
			}
		}
	}
	return events
}

// publishable returns the messages that have a Publish function. A library with
// no rpcs or events has no code for a link, and stays a codec with few imports.
func publishable(p *plan.Plan) (messages []*model.Message) {
	if !slices.ContainsFunc(services(p), func(s service) bool { return !s.isEmpty() }) {
		return nil
	}
	for _, message := range p.Messages {
		if message.ID != 0 && message.RPC == nil {
			messages = append(messages, message)
		}
	}
	for _, event := range ownEvents(p) {
		if !p.Owns(event.Message) {
			messages = append(messages, event.Message)
		}
	}
	return messages
}

func (g *generator) eventSignature(event *model.Event) string {
	return fmt.Sprintf("(ctx context.Context) iter.Seq2[%s, error]", g.goType(event.Message))
}

func (g *generator) printEventHandler(event *model.Event) {
	name := g.yielding().eventHandlers[event.Message]
	g.printMarkedDoc(event.Message, "", "%s streams the event %s over HTTP. It ranges over source once for each subscriber.", name, event.Name)
	g.function(func() {
		g.out.Linef("return rhoEventHandler(%s, source)", g.eventVariable(event))
	}, "func %s(source func%s) http.Handler", name, g.eventSignature(event))
}

func (g *generator) printPublish(message *model.Message) {
	g.supports[publishSupport] = true
	name := g.yielding().publishers[message]
	g.printMarkedDoc(message, "", "%s sends the message once, with no answer. It checks any ranges first, and on a channel the layout.", name)
	g.function(func() {
		g.out.Linef("return rhoPublish(ctx, link, %s, &message)", g.topicVariable(message))
	}, "func %s(ctx context.Context, link LinkCaller, message %s) error", name, g.goType(message))
}

// eventVariable is topicVariable, with the support code for streams.
func (g *generator) eventVariable(event *model.Event) string {
	g.supports[eventSupport] = true
	g.once(g.yielding().withMissed, g.printMissed)
	return g.topicVariable(event.Message)
}

// topicVariable returns the rhoRPC of a message that is published.
func (g *generator) topicVariable(message *model.Message) string {
	g.useRPCSupport()
	name := g.private("Topic", message)
	return g.once(name, func() {
		g.out.Openf("var %s = rhoRPC{", name)
		fields := table{g: g}
		fields.set("Name", strconv.Quote(message.Name))
		fields.set("RequestID", g.qualify(message, eventID(message)))
		fields.set("BodyLimit", jsonSlack)
		fields.set("Layout", g.layoutOf(message, message))
		fields.end()
		g.printValidation(message)
		g.out.Closef("}")
	})
}

func (g *generator) printMissed() {
	with, report := g.yielding().withMissed, g.yielding().reportMissed
	g.printDoc("", "%s returns a context for a stream of events, of any package. If the consumer falls behind,\n"+
		"report is told how many samples it lost, on its own goroutine and before the next sample.", with)
	g.function(func() { g.out.Linef("return rhoWithMissed(ctx, report)") },
		"func %s(ctx context.Context, report func(samples uint64)) context.Context", with)

	g.printDoc("", "%s is for a source of events that has dropped samples. Call it with\nthe source's context, on the goroutine that yields, before the next sample.", report)
	g.function(func() { g.out.Linef("rhoReportMissed(ctx, samples)") }, "func %s(ctx context.Context, samples uint64)", report)
}
