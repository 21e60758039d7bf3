package golang

import (
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// service is a service of the schema, or the rpcs outside any.
type service struct {
	name, doc string
	origin    naming.Origin
	rpcs      []*model.RPC
	events    []*model.Event
	// deprecated is the reason of its @deprecated, or "".
	deprecated string
}

func (s service) Deprecated() string { return s.deprecated }

func (s service) isEmpty() bool { return len(s.rpcs)+len(s.events) == 0 }

// members says what the service has, for comments.
func (s service) members() string {
	if len(s.events) > 0 {
		return "rpc and event"
	}
	return "rpc"
}

func (s service) has(transfer model.Transfer) bool {
	return slices.ContainsFunc(s.rpcs, func(rpc *model.RPC) bool { return rpc.Transfer() == transfer })
}

func (s service) callsTheEdge() bool { return slices.ContainsFunc(s.rpcs, (*model.RPC).IsEdge) }

func services(p *plan.Plan) []service {
	var all []service
	for _, s := range p.Services {
		all = append(all, service{naming.GoExported(s.Name), s.Doc, plan.Origin(s), s.RPCs, s.Events(), s.Deprecated()})
	}
	loose := service{name: "RPC", doc: "RPCService has the rpcs that are in no service."}
	for _, rpc := range p.RPCs {
		if rpc.Service == nil {
			loose.rpcs = append(loose.rpcs, rpc)
		}
	}
	if len(loose.rpcs) > 0 {
		loose.origin = plan.Origin(loose.rpcs[0])
		loose.origin.Kind = "the service that holds rpc"
		all = append(all, loose)
	}
	return all
}

func (g *generator) printService(s service) {
	name := s.name + "Service"
	g.printMarkedDoc(s, s.doc, "%s has a method for each %s of the service.", name, s.members())
	g.out.Openf("type %s interface {", name)
	for _, rpc := range s.rpcs {
		g.printMarkedDoc(rpc, rpc.Doc, "")
		g.out.Linef("%s%s", methodName(rpc), g.signature(rpc, "ctx context.Context, "))
	}
	for _, event := range s.events {
		g.printMarkedDoc(event.Message, event.Doc, "")
		g.out.Linef("%s%s", eventMethod(event), g.eventSignature(event))
	}
	g.out.Closef("}")
	g.out.Blank()
	if s.isEmpty() {
		return
	}

	g.printMarkedDoc(s, "", "Register%s serves each %s at the prefix, a slash and its name.\nWith a link client as the service, that is a gateway to a node.", name, s.members())
	g.function(func() {
		for _, rpc := range s.rpcs {
			g.out.Linef("mux.Handle(rhoRoute(prefix, %q), %s(service.%s))", rpc.Name, g.qualify(rpc, global("", rpc, "Handler")), methodName(rpc))
		}
		for _, event := range s.events {
			g.out.Linef("mux.Handle(rhoRoute(prefix, %q), rhoEventHandler(%s, service.%s))", event.Name, g.eventVariable(event), eventMethod(event))
		}
	}, "func Register%[1]s(mux *http.ServeMux, prefix string, service %[1]s)", name)
	g.printServe(s)
	g.printClient(s)
}

// clientPart is a field of a client. Its constructors in the support code are the stem, and then OverHTTP or OverLink.
type clientPart struct{ field, goType, stem string }

func transportOf(kind transferKind) clientPart {
	if kind.word == "" {
		return clientPart{"transport", "rhoTransport", "rho"}
	}
	return clientPart{strings.ToLower(kind.word), "rhoCarrier[" + kind.dataType + "]", "rho" + kind.word}
}

func (s service) clientParts() (parts []clientPart) {
	for _, transfer := range transfers {
		if s.has(transfer) {
			parts = append(parts, transportOf(transferKinds[transfer]))
		}
	}
	if s.callsTheEdge() {
		// Such a service has no transfers.
		parts[0].stem = "rhoEdge"
	}
	if len(s.events) > 0 {
		parts = append(parts, clientPart{"feed", "rhoFeed", "rhoFeed"})
	}
	return parts
}

func (g *generator) printClient(s service) {
	client := "rhoClient" + s.name
	parts := s.clientParts()
	construct := func(call string) {
		var values []string
		for _, part := range parts {
			values = append(values, part.stem+call)
		}
		g.out.Linef("return %s{%s}", client, strings.Join(values, ", "))
	}

	g.printMarkedDoc(s, "", "New%sHTTPClient calls the service at baseURL, which ends with its prefix.\nA nil client is http.DefaultClient.", s.name)
	g.function(func() { construct("OverHTTP(client, baseURL)") }, "func New%[1]sHTTPClient(client *http.Client, baseURL string) %[1]sService", s.name)

	limit := "A call whose context has no deadline gets one of five seconds."
	if s.has(model.Upload) || s.has(model.Download) {
		limit += " A transfer gets none."
	}
	where := "on a node"
	if s.callsTheEdge() {
		g.supports[edgeSupport], where = true, "on the edge, for a program that plays a channel's node"
	}
	g.printMarkedDoc(s, "", "New%sLinkClient calls the service %s.\n%s", s.name, where, limit)
	g.function(func() { construct("OverLink(link)") }, "func New%[1]sLinkClient(link LinkCaller) %[1]sService", s.name)

	g.out.Openf("type %s struct {", client)
	fields := table{g: g}
	for _, part := range parts {
		fields.row("", part.field, part.goType)
	}
	fields.end()
	g.out.Closef("}")
	g.out.Blank()
	for _, rpc := range s.rpcs {
		transport := "c." + transportOf(kindOf(rpc)).field
		if rpc.Transfer() != model.NoTransfer {
			transport += ".With(data)"
		}
		g.function(func() {
			g.out.Linef("return rhoCall[%s](ctx, %s, %s, &request)", g.goType(rpc.Response), transport, g.rpcVariable(rpc))
		}, "func (c %s) %s%s", client, methodName(rpc), g.signature(rpc, "ctx context.Context, "))
	}
	for _, event := range s.events {
		g.function(func() {
			g.out.Linef("return rhoSubscribe[%s](ctx, c.feed, %s)", g.goType(event.Message), g.eventVariable(event))
		}, "func (c %s) %s%s", client, eventMethod(event), g.eventSignature(event))
	}
}
