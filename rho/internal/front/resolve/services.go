package resolve

import (
	"slices"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

func (r *resolver) defineParents(s *symbol, decl *syntax.Service) {
	service := s.model.(*model.Service)
	for _, name := range decl.Parents {
		found := r.lookUp(s.file, name, "service")
		if found == nil {
			continue
		}
		if parent, ok := found.model.(*model.Service); !ok {
			r.reportWrongKind(name, found.what, found.name.Span, "service")
		} else if !slices.Contains(service.Parents, parent) {
			service.Parents = append(service.Parents, parent)
		}
	}
}

// inheritRPCs puts the rpcs of each service's ancestors before its own.
func (r *resolver) inheritRPCs() {
	// A service that is under way has a height of 0.
	heights := map[*model.Service]int{}
	var inherit func(service *model.Service, depth int) int
	inherit = func(service *model.Service, depth int) int {
		if height, seen := heights[service]; seen || !r.withinDepth(depth, service.Span, "services") {
			return max(height, 1)
		}
		heights[service] = 0
		height := 1
		var all []*model.RPC
		for _, parent := range service.Parents {
			if h, seen := heights[parent]; seen && h == 0 {
				r.report.Errorf(service.Span, "service %q inherits from itself, through %q", service.Name, parent.Name)
				continue
			}
			height = max(height, 1+inherit(parent, depth+1))
			all = append(all, parent.RPCs...)
		}
		if r.withinDepth(height, service.Span, "services") {
			service.RPCs = r.distinctRPCs(service, append(all, service.RPCs...))
		}
		heights[service] = height
		return height
	}
	for _, s := range r.symbols {
		if service, ok := s.model.(*model.Service); ok {
			inherit(service, 1)
		}
	}
}

// distinctRPCs drops the repeats of a diamond, and reports two rpcs of one name from two namespaces.
func (r *resolver) distinctRPCs(service *model.Service, all []*model.RPC) []*model.RPC {
	byName := map[string]*model.RPC{}
	return slices.DeleteFunc(all, func(rpc *model.RPC) bool {
		first, seen := byName[rpc.Name]
		if !seen {
			byName[rpc.Name] = rpc
		} else if first != rpc {
			r.report.Report(diag.Diagnostic{
				Span:    service.Span,
				Message: "service " + strconv.Quote(service.Name) + " has two rpcs named " + strconv.Quote(rpc.Name) + "; rename one",
				Notes:   []diag.Note{{Span: first.Span, Message: "one is here"}, {Span: rpc.Span, Message: "the other is here"}},
			})
		}
		return seen
	})
}
