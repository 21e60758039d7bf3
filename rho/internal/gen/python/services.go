package python

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// service is one of the schema's, or the rpcs outside any.
type service struct {
	name, doc string
	isEdge    bool
	rpcs      []*model.RPC
	// events are the node's. Those of the edge need no code, since a link publishes any message with an id.
	events []*model.Event
}

// services returns those that need code.
func services(p *plan.Plan) (all []service) {
	for _, declared := range p.Services {
		s := service{name: declared.Name, doc: documentation(declared, declared.Doc), isEdge: declared.IsEdge(), rpcs: declared.RPCs}
		if !s.isEdge {
			s.events = declared.Events()
		}
		if len(s.rpcs)+len(s.events) > 0 {
			all = append(all, s)
		}
	}
	loose := service{name: "RPC", doc: "The rpcs that are in no service."}
	for _, rpc := range p.RPCs {
		if rpc.Service == nil {
			loose.rpcs = append(loose.rpcs, rpc)
		}
	}
	if len(loose.rpcs) > 0 {
		all = append(all, loose)
	}
	return all
}

// printServices prints two clients for each of the node's services, and what serves each of the edge's.
func (g *generator) printServices() {
	taken := naming.Words{}
	for _, t := range plan.Types(g.plan.Declarations) {
		taken[className(t.(model.Named))] = true
	}
	for _, s := range services(g.plan) {
		stem := naming.GoExported(s.name)
		if s.isEdge {
			g.printServing(s, yielding(taken, stem+"Service"), yielding(taken, public("x", naming.Snake(s.name))+"_handlers"))
			continue
		}
		for _, f := range faces {
			g.printClient(s, f, yielding(taken, f.prefix+stem+"Client"))
		}
	}
}

func (g *generator) printServing(s service, class, function string) {
	g.importModule("typing")
	g.out.openf("class %s(typing.Protocol):", class)
	g.out.docstring(cmp.Or(s.doc, "What the node calls. A method may be a coroutine function."))
	var rows []string
	for _, rpc := range s.rpcs {
		name, request, response := methodName(rpc.Name), g.classRef(rpc.Request), g.classRef(rpc.Response)
		g.out.Blank()
		g.out.openf("def %s(self, request: %s, /) -> %s[%s]:", name, request, g.use("handlers", "_Answer"), response)
		g.out.docstring(cmp.Or(documentation(rpc, rpc.Doc, g.raising("It may raise %s.", rpc)), "Answers the node."))
		g.out.close()
		rows = append(rows, call("", request, response, g.errorRef(rpc), "service."+name))
	}
	g.out.close()
	g.endBlock()

	g.out.openf("def %s(service: %s) -> list[_Handler]:", function, class)
	g.out.docstring("Returns what `rho_link.connect` takes as `handlers`.")
	g.out.lines(exploded("return [", rows, "]", g.out.room()))
	g.out.close()
	g.endBlock()
}

func (g *generator) errorRef(rpc *model.RPC) string {
	if rpc.Error == nil {
		return "None"
	}
	return g.classRef(rpc.Error)
}

// raising returns a sentence about an rpc's error, if it has one.
func (g *generator) raising(format string, rpc *model.RPC) string {
	if rpc.Error == nil {
		return ""
	}
	return fmt.Sprintf(format, className(rpc.Error))
}

// argumentsDoc documents the parameters that stand for a request's fields.
func argumentsDoc(fields []*model.Field, names []string) string {
	var doc strings.Builder
	for i, field := range fields {
		if words := strings.Fields(memberDoc(field)); len(words) > 0 {
			doc.WriteString("\n" + indentation + names[i] + ": " + strings.Join(words, " "))
		}
	}
	if doc.Len() == 0 {
		return ""
	}
	return "Args:" + doc.String()
}
