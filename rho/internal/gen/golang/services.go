package golang

import (
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// service is a service of the schema, or the rpcs outside any.
type service struct {
	name, doc string
	origin    naming.Origin
	rpcs      []*model.RPC
	// deprecated is the reason of its @deprecated, or "".
	deprecated string
}

func (s service) Deprecated() string { return s.deprecated }

func services(p *plan.Plan) []service {
	var all []service
	for _, s := range p.Services {
		all = append(all, service{naming.GoExported(s.Name), s.Doc, plan.Origin(s), s.RPCs, s.Deprecated()})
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
	name, client := s.name+"Service", "rhoClient"+s.name
	g.printMarkedDoc(s, s.doc, "%s has a method for each rpc of the service.", name)
	g.out.Openf("type %s interface {", name)
	for _, rpc := range s.rpcs {
		g.printMarkedDoc(rpc, rpc.Doc, "")
		g.out.Linef("%s%s", methodName(rpc), g.signature(rpc, "ctx context.Context, "))
	}
	g.out.Closef("}")
	g.out.Blank()
	if len(s.rpcs) == 0 {
		return
	}

	g.printMarkedDoc(s, "", "Register%s serves each rpc at the prefix, a slash and its name.\nWith a link client as the service, that is a gateway to a node.", name)
	g.function(func() {
		for _, rpc := range s.rpcs {
			g.out.Linef("mux.Handle(rhoRoute(prefix, %q), %s(service.%s))", rpc.Name, g.qualify(rpc, global("", rpc, "Handler")), methodName(rpc))
		}
	}, "func Register%[1]s(mux *http.ServeMux, prefix string, service %[1]s)", name)

	g.printMarkedDoc(s, "", "New%sHTTPClient calls the service at baseURL, which ends with its prefix.\nA nil client is http.DefaultClient.", s.name)
	g.function(func() {
		g.out.Linef("return %s{rhoOverHTTP(client, baseURL)}", client)
	}, "func New%sHTTPClient(client *http.Client, baseURL string) %s", s.name, name)

	g.printMarkedDoc(s, "", "New%sLinkClient calls the service on a node.\nA call whose context has no deadline gets one of five seconds.", s.name)
	g.function(func() {
		g.out.Linef("return %s{rhoOverLink(link)}", client)
	}, "func New%sLinkClient(link LinkCaller) %s", s.name, name)

	g.out.Linef("type %s struct{ transport rhoTransport }", client)
	g.out.Blank()
	for _, rpc := range s.rpcs {
		g.function(func() {
			g.out.Linef("return rhoCall[%s](ctx, c.transport, %s, &request)", g.goType(rpc.Response), g.rpcVariable(rpc))
		}, "func (c %s) %s%s", client, methodName(rpc), g.signature(rpc, "ctx context.Context, "))
	}
}
