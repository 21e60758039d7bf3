package golang

import (
	"fmt"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// transferKind is how Go spells an upload or a download. A plain call has the zero value.
type transferKind struct {
	// word is in the names of its support code and of the mux's method.
	word, dataType, support string
}

var transfers = []model.Transfer{model.NoTransfer, model.Upload, model.Download}

var transferKinds = map[model.Transfer]transferKind{
	model.Upload:   {"Upload", "io.Reader", uploadSupport},
	model.Download: {"Download", "io.Writer", downloadSupport},
}

func kindOf(rpc *model.RPC) transferKind { return transferKinds[rpc.Transfer()] }

// parameter and argument return what follows the request in a declaration and in a call.
func (k transferKind) parameter() string {
	if k.word == "" {
		return ""
	}
	return ", data " + k.dataType
}

func (k transferKind) argument() string { return strings.TrimSuffix(k.parameter(), " "+k.dataType) }

// signature returns an rpc's parameters and results, after the given first parameters.
func (g *generator) signature(rpc *model.RPC, before string) string {
	return fmt.Sprintf("(%srequest %s%s) (%s, error)", before, g.goType(rpc.Request), kindOf(rpc).parameter(), g.goType(rpc.Response))
}

var handlerDocs = map[model.Transfer]struct{ how, methods string }{
	model.NoTransfer: {", as JSON or as wire bytes.", "POST"},
	model.Upload:     {". The body is the data, and the request is in the query.", "POST"},
	model.Download:   {". The answer is the data.", "GET and POST"},
}

func (g *generator) printRPC(rpc *model.RPC) {
	function, handler, register := global("", rpc, "Func"), global("", rpc, "Handler"), global("Register", rpc, "")
	kind, doc := kindOf(rpc), handlerDocs[rpc.Transfer()]
	g.printMarkedDoc(rpc, rpc.Doc, "%s answers the rpc %s.", function, rpc)
	g.out.Linef("type %s func%s", function, g.signature(rpc, ""))
	g.out.Blank()

	g.printMarkedDoc(rpc, "", "%s serves the rpc %s over HTTP%s", handler, rpc.Name, doc.how)
	g.function(func() {
		g.out.Linef("return rho%sHandler(%s, handle)", kind.word, g.rpcVariable(rpc))
	}, "func %s(handle func%s) http.Handler", handler, g.signature(rpc, "ctx context.Context, "))

	g.printMarkedDoc(rpc, "", "%s serves the rpc %s at path. It takes %s, unless path is a pattern that names a method.", register, rpc.Name, doc.methods)
	g.function(func() {
		g.out.Openf("mux.Handle(path, %s(func%s {", handler, g.signature(rpc, "_ context.Context, "))
		g.out.Linef("return handler(request%s)", kind.argument())
		g.out.Closef("}))")
	}, "func %s(mux *http.ServeMux, path string, handler %s)", register, function)
}

// rpcVariable returns an rhoRPC. It brings the support code, which imports context and net/http.
func (g *generator) rpcVariable(rpc *model.RPC) string {
	g.useRPCSupport()
	if kind := kindOf(rpc); kind.support != "" {
		g.supports[kind.support] = true
	}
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
		g.printLayout(rpc, rpc.Request)
		g.printValidation(rpc.Request)
		if rpc.Error != nil {
			g.printFailure(rpc.Error)
		}
		g.out.Closef("}")
	})
}

// printValidation prints the field of an rhoRPC that checks the ranges of what is sent.
func (g *generator) printValidation(sent *model.Message) {
	if hasRanges(sent) {
		g.out.Linef("validate: func(request rhoValue) error { return request.(*%s).%s() },", g.goType(sent), validateMethod(sent))
	}
}

// printFailure prints the fields of an rhoRPC that describe its error block.
func (g *generator) printFailure(failure *model.Message) {
	l := layout.Of(failure)
	if l.HasDefaults {
		g.out.Linef("failure: func() rhoFailure { m := %s(); return &m },", g.defaultFunction(failure))
	} else {
		g.out.Linef("failure: func() rhoFailure { return new(%s) },", g.goType(failure))
	}
	// No client that knows transfers is too old for extensions.
	if len(l.Extensions) > 0 && failure.RPC.Transfer() == model.NoTransfer {
		g.out.Linef("extendedFailure: %s,", g.shape(failure))
	}
}
