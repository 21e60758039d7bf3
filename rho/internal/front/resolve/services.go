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

// inheritMembers puts the rpcs and events of each service's ancestors before its own.
func (r *resolver) inheritMembers() {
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
		var events []*model.Event
		for _, parent := range service.Parents {
			if h, seen := heights[parent]; seen && h == 0 {
				r.report.Errorf(service.Span, "service %q inherits from itself, through %q", service.Name, parent.Name)
				continue
			}
			height = max(height, 1+inherit(parent, depth+1))
			all, events = append(all, parent.RPCs...), append(events, parent.Events()...)
		}
		if r.withinDepth(height, service.Span, "services") {
			service.RPCs = r.distinctRPCs(service, append(all, service.RPCs...))
			if events = append(events, service.Events()...); len(events) > 0 {
				model.Annotate(service).Events = r.distinctEvents(service, events)
			}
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

func (r *resolver) defineTransfer(file *fileScope, decl *syntax.RPC, rpc *model.RPC) {
	for i, transfer := range decl.Transfers {
		r.annotate(file, transfer.Annotations, OnBlock, nil, nil)
		word, remove := transfer.Name.Text, diag.Replace(transfer.Span, "")
		switch {
		case i == 0 && word == model.Upload.String():
			model.Annotate(rpc).Transfer = model.Upload
		case i == 0:
			model.Annotate(rpc).Transfer = model.Download
		case word == rpc.Transfer().String():
			r.report.Suggestf(transfer.Span, remove, "rpc %q has %q twice; remove one", rpc.Name, word)
		default:
			r.report.Suggestf(transfer.Span, remove, "rpc %q has both an upload and a download; remove one, or make two rpcs of it", rpc.Name)
		}
	}
}

func (r *resolver) applyEdge(_ syntax.Annotation, on target) { on.added.Edge = true }

// checkSides reports what does not suit the side that serves it.
func (r *resolver) checkSides() {
	for _, s := range r.symbols {
		switch declared := s.model.(type) {
		case *model.Service:
			r.checkParentsSide(declared)
		case *model.RPC:
			if declared.IsEdge() && declared.Transfer() != model.NoTransfer {
				transfer := s.syntax.(*syntax.RPC).Transfers[0]
				r.report.Suggestf(transfer.Span, diag.Replace(transfer.Span, ""),
					"only the edge starts a transfer, and the node calls rpc %q; remove %q, or move the rpc to a service without @edge", declared.Name, transfer.Name.Text)
			}
		}
	}
}

func (r *resolver) checkParentsSide(service *model.Service) {
	i := slices.IndexFunc(service.Parents, func(parent *model.Service) bool { return parent.IsEdge() != service.IsEdge() })
	if i < 0 {
		return
	}
	parent := service.Parents[i]
	var fixes []diag.Fix
	if parent.IsEdge() {
		fixes = diag.Replace(service.Span, service.Name+" @edge")
	}
	r.report.Add(diag.Finding{Fixes: fixes, Diagnostic: diag.Diagnostic{
		Span:    service.Span,
		Message: sideOf(service) + " inherits from " + sideOf(parent) + "; put @edge on both or on neither",
		Notes:   []diag.Note{{Span: parent.Span, Message: strconv.Quote(parent.Name) + " is declared here"}},
	}})
}

func sideOf(service *model.Service) string {
	if service.IsEdge() {
		return "the edge's service " + strconv.Quote(service.Name)
	}
	return "the node's service " + strconv.Quote(service.Name)
}
