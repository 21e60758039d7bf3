package golang

import (
	"cmp"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/model"
)

func (g *generator) printServe(s service) {
	name := g.yielding().serves[s.name]
	g.printMarkedDoc(s, "", "%s serves each %s on every link that has the mux.", name, s.members())
	g.function(func() {
		for _, rpc := range s.rpcs {
			g.supports[serveSupport] = true
			serve := "rhoServeTransfer"
			if rpc.Transfer() == model.NoTransfer {
				serve = "rhoServeCall"
			}
			g.out.Linef("%s(mux.%s, %s, service.%s)", serve, muxMethod(kindOf(rpc)), g.rpcVariable(rpc), methodName(rpc))
		}
		for _, event := range s.events {
			g.out.Linef("rhoServeEvent(mux.HandleEvent, %s, service.%s)", g.eventVariable(event), eventMethod(event))
		}
	}, "func %s(mux %s, service %sService)", name, g.once(g.yielding().linkMux, g.printLinkMux), s.name)
}

func muxMethod(kind transferKind) string { return "Handle" + cmp.Or(kind.word, "Call") }

// printLinkMux prints an interface with only the methods that the library's services need.
func (g *generator) printLinkMux() {
	name, all := g.yielding().linkMux, services(g.Plan)
	g.printDoc("", "%s serves on a link. A *Mux of the package\ngithub.com/rules-rho/rules_rho/rho/link is one.", name)
	g.out.Openf("type %s interface {", name)
	for _, transfer := range transfers {
		if kind := transferKinds[transfer]; slices.ContainsFunc(all, func(s service) bool { return s.has(transfer) }) {
			g.out.Linef("%s(layout *string, name string, requestID, responseID uint16, handler func(ctx context.Context, request []byte%s) ([]byte, error))",
				muxMethod(kind), kind.parameter())
		}
	}
	if g.supports[eventSupport] {
		g.out.Linef("HandleEvent(layout *string, name string, msgID uint16, source func(ctx context.Context) iter.Seq2[[]byte, error])")
	}
	g.out.Closef("}")
}
