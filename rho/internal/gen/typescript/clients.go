package typescript

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// client is a service of the schema, or the rpcs outside any.
type client struct {
	name, doc, deprecated string
	rpcs                  []*model.RPC
	events                []*model.Event
}

func clients(p *plan.Plan) (all []client) {
	for _, s := range p.Services {
		if len(s.RPCs)+len(s.Events()) > 0 {
			doc := cmp.Or(s.Doc, fmt.Sprintf("Calls the service %s through a gateway.", s.Name))
			all = append(all, client{naming.GoExported(s.Name), doc, s.Deprecated(), s.RPCs, s.Events()})
		}
	}
	loose := client{name: "RPC", doc: "Calls the rpcs that are in no service, through a gateway."}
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

func (g *generator) printClient(c client) {
	g.out.Blank()
	g.printDoc(c.deprecated, c.doc)
	g.out.Openf("export class %s {", g.claim(c.name+"Client"))
	// No method's name begins so. A #private field, once compiled for older browsers, would keep the class in every bundle.
	g.out.Linef("protected readonly _gateway: %s;", g.use("RhoGateway"))
	g.out.Blank()
	g.printDoc("", "The URL ends with the service's prefix. In a browser it may be a path alone.")
	g.out.Openf("constructor(baseURL: string | URL, options: %s = {}) {", g.use("RhoClientOptions"))
	g.out.Linef("this._gateway = { ...options, baseURL: String(baseURL) };")
	g.out.Closef("}")
	for _, rpc := range c.rpcs {
		g.printRPC(rpc)
	}
	for _, event := range c.events {
		g.printEvent(event)
	}
	g.out.Closef("}")
}

func (g *generator) printRPC(rpc *model.RPC) {
	described := fmt.Sprintf("name: %s, request: %s, response: %s", quote(rpc.FullName()), g.refer(rpc.Request), g.refer(rpc.Response))
	failure := ""
	if rpc.Error != nil {
		described += ", error: " + g.refer(rpc.Error)
		failure = fmt.Sprintf("`%s.is` tells whether it threw the rpc's own error.", typeName(rpc.Error))
	}
	function, parameters, arguments := "rhoCall", g.requestParameter(rpc.Request), "request"
	switch rpc.Transfer() {
	case model.Upload:
		function, parameters, arguments = "rhoUpload", strings.TrimSuffix(parameters, " = {}")+", body: "+g.use("RhoUpload"), "request, body"
	case model.Download:
		function, parameters, arguments = "rhoDownload", strings.TrimSuffix(parameters, " = {}")+", write: "+g.use("RhoDownload"), "request, write"
	case model.NoTransfer:
	}
	g.out.Blank()
	g.printDoc(rpc.Deprecated(), rpc.Doc, failure)
	g.out.Openf("%s(%s, options?: %s): Promise<%s> {", methodName(rpc.Name), parameters, g.use("RhoCallOptions"), g.refer(rpc.Response))
	g.out.Linef("const rpc = { %s };", described)
	g.out.Linef("return %s;", g.call(function, "this._gateway, rpc, %s, options", arguments))
	g.out.Closef("}")
}

func (g *generator) printEvent(event *model.Event) {
	message := g.refer(event.Message)
	g.out.Blank()
	g.printDoc(event.Message.Deprecated(), event.Doc, "Yields each sample. It connects when the loop begins, and hangs up when that is left.")
	g.out.Openf("%s(options?: %s): AsyncGenerator<%s, void> {", methodName(event.Name), g.use("RhoEventOptions"), message)
	g.out.Linef("return %s;", g.call("rhoEvents", "this._gateway, { name: %s, message: %s }, options", quote(event.Message.FullName()), message))
	g.out.Closef("}")
}

// requestParameter lets a caller leave out what JSON may, and the whole request if that is every field.
func (g *generator) requestParameter(request *model.Message) string {
	var optional []string
	for _, field := range request.Fields {
		if mayBeLeftOut(field) {
			optional = append(optional, quote(memberName(field)))
		}
	}
	parameter := "request: " + g.refer(request)
	if len(optional) > 0 {
		parameter = fmt.Sprintf("request: %s<%s, %s>", g.use("RhoRequest"), g.refer(request), strings.Join(optional, " | "))
	}
	if len(optional) == len(request.Fields) {
		parameter += " = {}"
	}
	return parameter
}
