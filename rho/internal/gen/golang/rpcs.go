package golang

import (
	"fmt"
	"strconv"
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
		fields := table{g: g}
		fields.set("Name", strconv.Quote(rpc.Name))
		fields.set("RequestID", g.qualify(rpc, eventID(rpc.Request)))
		fields.set("ResponseID", g.qualify(rpc, eventID(rpc.Response)))
		fields.set("ResponseSize", rpc.Response.WireSize())
		if rpc.Response.Extensible {
			fields.set("MinResponseSize", rpc.Response.MinWireSize())
		}
		fields.set("BodyLimit", g.bodyLimit(rpc))
		fields.set("Layout", g.layoutOf(rpc, rpc.Request))
		// No client that knows transfers is too old for extensions.
		if rpc.Error != nil && len(layout.Of(rpc.Error).Extensions) > 0 && rpc.Transfer() == model.NoTransfer {
			fields.set("ExtendedFailure", g.shape(rpc.Error))
		}
		fields.end()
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
		g.out.Openf("Validate: func(request rhoValue) error {")
		g.out.Linef("return request.(*%s).%s()", g.goType(sent), validateMethod(sent))
		g.out.Closef("},")
	}
}

// printFailure prints the field of an rhoRPC that makes its error block.
func (g *generator) printFailure(failure *model.Message) {
	g.out.Openf("Failure: func() rhoFailure {")
	if layout.Of(failure).HasDefaults {
		g.out.Linef("m := %s()", g.defaultFunction(failure))
		g.out.Linef("return &m")
	} else {
		g.out.Linef("return new(%s)", g.goType(failure))
	}
	g.out.Closef("},")
}
