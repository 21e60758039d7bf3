package golang

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// signature returns an rpc's parameters and results, after the given first parameters.
func (g *generator) signature(rpc *model.RPC, before string) string {
	return fmt.Sprintf("(%srequest %s) (%s, error)", before, g.goType(rpc.Request), g.goType(rpc.Response))
}

func (g *generator) printRPC(rpc *model.RPC) {
	function, handler, register := global("", rpc, "Func"), global("", rpc, "Handler"), global("Register", rpc, "")
	g.printMarkedDoc(rpc, rpc.Doc, "%s answers the rpc %s.", function, rpc)
	g.out.Linef("type %s func%s", function, g.signature(rpc, ""))
	g.out.Blank()

	g.printMarkedDoc(rpc, "", "%s serves the rpc %s over HTTP, as JSON or as wire bytes.", handler, rpc.Name)
	g.function(func() {
		g.out.Linef("return rhoHandler(%s, handle)", g.rpcVariable(rpc))
	}, "func %s(handle func%s) http.Handler", handler, g.signature(rpc, "ctx context.Context, "))

	g.printMarkedDoc(rpc, "", "%s serves the rpc %s at path. It takes POST, unless path is a pattern that names a method.", register, rpc.Name)
	g.function(func() {
		g.out.Openf("mux.Handle(path, %s(func%s {", handler, g.signature(rpc, "_ context.Context, "))
		g.out.Linef("return handler(request)")
		g.out.Closef("}))")
	}, "func %s(mux *http.ServeMux, path string, handler %s)", register, function)
}

// rpcVariable returns an rhoRPC. It brings the support code, which imports context and net/http.
func (g *generator) rpcVariable(rpc *model.RPC) string {
	g.supports[rpcSupport] = true
	name := g.private("RPC", rpc)
	return g.once(name, func() {
		g.out.Openf("var %s = rhoRPC{", name)
		g.out.Linef("name: %q,", rpc.Name)
		g.out.Linef("requestID: %s,", g.qualify(rpc, eventID(rpc.Request)))
		g.out.Linef("responseID: %s,", g.qualify(rpc, eventID(rpc.Response)))
		g.out.Linef("responseSize: %d,", rpc.Response.WireSize())
		if rpc.Response.Extensible {
			g.out.Linef("minResponseSize: %d,", rpc.Response.MinWireSize())
		}
		g.out.Linef("bodyLimit: %d,", g.bodyLimit(rpc))
		if hasRanges(rpc.Request) {
			g.out.Linef("validate: func(request rhoValue) error { return request.(*%s).%s() },", g.goType(rpc.Request), validateMethod(rpc.Request))
		}
		if rpc.Error != nil {
			g.printFailure(rpc.Error)
		}
		g.out.Closef("}")
	})
}

// printFailure prints the fields of an rhoRPC that describe its error block.
func (g *generator) printFailure(failure *model.Message) {
	l := layout.Of(failure)
	if l.HasDefaults {
		g.out.Linef("failure: func() rhoFailure { m := %s(); return &m },", g.defaultFunction(failure))
	} else {
		g.out.Linef("failure: func() rhoFailure { return new(%s) },", g.goType(failure))
	}
	if len(l.Extensions) > 0 {
		g.out.Linef("extendedFailure: %s,", g.shape(failure))
	}
}
