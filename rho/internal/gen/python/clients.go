package python

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// A face is one of the two kinds of link that rho_link has.
type face struct{ prefix, async, await, connect string }

var faces = []face{{connect: "connect"}, {"Async", "async ", "await ", "connect_async"}}

func (g *generator) printClient(s service, f face, class string) {
	g.out.openf("class %s:", class)
	g.out.attributeDoc(cmp.Or(s.doc, fmt.Sprintf("Calls the service %s, over a link from `rho_link.%s`.", s.name, f.connect)))
	g.out.openf("def __init__(self, link: %s) -> None:", g.use("links", "_"+f.prefix+"Link"))
	g.out.line("self._link = link")
	g.out.close()
	for _, rpc := range s.rpcs {
		g.out.Blank()
		g.printCall(rpc, f)
	}
	for _, event := range s.events {
		g.out.Blank()
		g.printEvent(event, f)
	}
	g.out.close()
	g.endBlock()
}

// printCall prints a method that takes the request's fields by name. Its own parameters yield to those.
func (g *generator) printCall(rpc *model.RPC, f face) {
	request, taken := rpc.Request, naming.NewWords("self")
	for _, field := range request.Fields {
		taken[fieldName(request, field)] = true
	}
	var names, keywords, values []string
	for _, field := range request.Fields {
		name := fieldName(request, field)
		if name == "self" {
			name = yielding(taken, name)
		}
		parameter, value := g.parameter(request, field, name)
		names, keywords, values = append(names, name), append(keywords, parameter), append(values, fieldName(request, field)+"="+value)
	}

	method, parameters, arguments := "call", []string{"self"}, []string{call(g.classRef(request), values...)}
	if transfer := rpc.Transfer(); transfer != model.NoTransfer {
		end, kind := "source", "_Source"
		if transfer == model.Download {
			end, kind = "sink", "_Sink"
		}
		end = yielding(taken, end)
		method, parameters, arguments = transfer.String(), append(parameters, end+": "+kind), append(arguments, end)
	}
	timeout := yielding(taken, "timeout")
	parameters = slices.Concat(parameters, []string{"*"}, keywords, []string{timeout + ": _Seconds = None"})

	g.out.openf("%sdef %s -> %s:", f.async, call(methodName(rpc.Name), parameters...), g.classRef(rpc.Response))
	doc := documentation(rpc, rpc.Doc, g.raising("Raises %s if the node does.", rpc))
	if described := argumentsDoc(request.Fields, names); described != "" {
		doc = cmp.Or(doc, "Calls "+rpc.Name+".") + "\n\n" + described
	}
	g.out.docstring(doc)
	g.out.statementf("return %s%s", f.await, call("self._link."+method, append(arguments, g.classRef(rpc.Response), g.errorRef(rpc), timeout)...))
	g.out.close()
}

// parameter returns a field's parameter, and the value that the request gets. A caller may leave out what JSON may.
func (g *generator) parameter(request *model.Message, field *model.Field, name string) (parameter, value string) {
	parameter = name + ": " + g.annotation(field.Type)
	if !mayBeLeftOut(field) {
		return parameter, name
	}
	initial, mutable := g.initial(field)
	if !mutable && !strings.HasSuffix(initial, ")") {
		return parameter + " = " + initial, name
	}
	// Another parameter could hide a builtin that the initial value needs, so the request supplies it.
	return parameter + " | None = None", fmt.Sprintf("%s().%s if %s is None else %[3]s", g.classRef(request), fieldName(request, field), name)
}

func (g *generator) printEvent(event *model.Event, f face) {
	arguments := []string{g.classRef(event.Message), "timeout"}
	if !g.plan.Owns(event.Message) {
		// Only this module's description says that the message is an event.
		arguments = append(arguments, g.layoutOf(event.Message))
	}
	g.out.openf("def %s(self, *, timeout: _Seconds = None) -> _%sSamples[%s]:", methodName(event.Name), f.prefix, arguments[0])
	g.out.docstring(documentation(event.Message, event.Doc, "Yields each sample from now on. `timeout` is the longest wait for one."))
	g.out.statementf("return %s", call("self._link.subscribe", arguments...))
	g.out.close()
}
