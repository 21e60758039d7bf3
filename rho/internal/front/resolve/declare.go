package resolve

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// maxNameLength keeps output in proportion to input, as generated code repeats a name many times.
const maxNameLength = 255

type progress uint8

const (
	notStarted progress = iota
	underWay
	finished
)

// symbol is a name in a namespace.
type symbol struct {
	name syntax.Name
	file *fileScope
	// what reads as in "a message".
	what   string
	syntax syntax.Decl
	// model is nil for an alias, and for a const that is ordinary code.
	model model.Named

	progress progress
	// aliased is the type that an alias stands for, through aliasHeight aliases.
	aliased          model.Type
	aliasHeight      int
	aliasAnnotations *model.Annotations
	// site is what its annotations stand on.
	site Site
	// ordinary is set for a const or alias that turns out to be ordinary code.
	ordinary bool
}

// declare enters every name, so that declarations can refer forward.
func (r *resolver) declare() {
	for _, file := range r.files {
		for _, name := range file.loaded.Lost {
			r.lost[name] = true
		}
		for _, decl := range file.loaded.Decls {
			r.declareOne(file, decl, nil)
		}
	}
}

func (r *resolver) declareOne(file *fileScope, decl syntax.Decl, within *model.Service) {
	node := decl.Base()
	if node.Name.Text == "" {
		return
	}
	base := model.Declaration{Name: node.Name.Text, Doc: node.Doc, Span: node.Name.Span, File: file.File}
	enter := func(what string, at Site, declared model.Named) bool {
		return r.enter(&symbol{name: node.Name, file: file, what: what, site: at, syntax: decl, model: declared})
	}
	switch decl := decl.(type) {
	case *syntax.Ordinary:
		r.scopes[file.Namespace].ordinary[node.Name.Text] = decl
	case *syntax.Const:
		enter("a constant", OnConstant, &model.Constant{Declaration: base})
	case *syntax.Alias:
		enter("an alias", OnAlias, nil)
	case *syntax.Enum:
		what := "an enum"
		if decl.Flags {
			what = "a set of flags"
		}
		enter(what, OnOtherType, &model.Enum{Declaration: base, Flags: decl.Flags})
	case *syntax.Message:
		enter("a message", OnMessage, &model.Message{Declaration: base})
	case *syntax.Union:
		enter("a union", OnOtherType, &model.Union{Declaration: base})
	case *syntax.RPC:
		r.declareRPC(file, decl, within, "an rpc")
	case *syntax.Attribute:
		r.declareAttribute(file, decl, within)
	case *syntax.Event:
		if decl.Declares {
			r.declareEvent(file, decl, base, within)
		}
	case *syntax.Service:
		service := &model.Service{Declaration: base}
		enter("a service", OnService, service)
		for _, member := range decl.Members {
			r.declareOne(file, member, service)
		}
	}
}

// enter adds a symbol, or reports why not.
func (r *resolver) enter(s *symbol) bool {
	scope := r.scopes[s.file.Namespace]
	if first := scope.symbols[s.name.Text]; first != nil {
		how := ""
		if first.what != s.what {
			how = ": as " + first.what + ", and as " + s.what
		}
		r.report.Conflictf(s.name.Span, diag.Note{Span: first.name.Span, Message: "the first is here"}, "%q is declared twice%s", s.name.Text, how)
		return false
	}
	if syntax.IsBuiltinType(s.name.Text) {
		r.report.Errorf(s.name.Span, "%q is a built-in type; choose another name", s.name.Text)
		return false
	}
	scope.symbols[s.name.Text] = s
	r.named[s.name.Text] = append(r.named[s.name.Text], s)
	r.symbols = append(r.symbols, s)
	return true
}

func (r *resolver) checkIdentifier(name syntax.Name) {
	switch {
	case len(name.Text) > maxNameLength:
		r.report.Errorf(name.Span, "this name is longer than the limit of %d characters", maxNameLength)
	case !naming.IsIdentifier(name.Text):
		r.report.Errorf(name.Span, "%q is not ASCII, which not every C compiler takes; use A to Z, digits and \"_\"", name.Span.Text())
	}
}

// declareRPC enters an rpc and the messages that it implies. It returns false if a name is taken.
func (r *resolver) declareRPC(file *fileScope, decl *syntax.RPC, within *model.Service, what string) bool {
	rpc := &model.RPC{Declaration: model.Declaration{Name: decl.Name.Text, Doc: decl.Doc, Span: decl.Name.Span, File: file.File}, Service: within}
	if !r.enter(&symbol{name: decl.Name, file: file, what: what, site: OnRPC, syntax: decl, model: rpc}) {
		return false
	}
	if within != nil {
		within.RPCs = append(within.RPCs, rpc)
	}
	r.defineTransfer(file, decl, rpc)
	blocks := map[string]*syntax.Message{}
	for _, block := range decl.Blocks {
		if first := blocks[block.Name.Text]; first != nil {
			r.report.Conflictf(block.Name.Span, diag.Note{Span: first.Name.Span, Message: "the first is here"},
				"rpc %q has two %s blocks", rpc.Name, block.Name.Text)
		} else {
			blocks[block.Name.Text] = block
		}
	}
	implied := func(keyword string) *model.Message {
		block := blocks[keyword]
		if block == nil {
			block = &syntax.Message{}
		}
		name := syntax.Name{Text: rpc.Name + naming.Pascal(keyword), Span: rpc.Span}
		message := &model.Message{Declaration: model.Declaration{Name: name.Text, Doc: block.Doc, Span: name.Span, File: file.File}, RPC: rpc}
		r.enter(&symbol{name: name, file: file, what: fmt.Sprintf("the %s of rpc %q", keyword, rpc.Name), site: OnBlock, syntax: block, model: message})
		return message
	}
	rpc.Request, rpc.Response = implied("request"), implied("response")
	if blocks["error"] != nil {
		rpc.Error = implied("error")
	}
	return true
}

// declareAttribute enters the rpcs that an attribute stands for.
func (r *resolver) declareAttribute(file *fileScope, decl *syntax.Attribute, within *model.Service) {
	value := []*syntax.Member{{Node: syntax.Node{Name: syntax.Name{Text: "value", Span: decl.Name.Span}}, Type: decl.Type}}
	// The rpcs take a deprecation, and the value the rest.
	own := decl.Node
	own.Annotations = nil
	for _, a := range decl.Annotations {
		if rule, known := annotationRules[a.Name.Text]; a.Name.Text == "deprecated" {
			own.Annotations = append(own.Annotations, a)
		} else if known && rule.sites&OnAttribute == 0 {
			r.annotate(file, []syntax.Annotation{a}, OnAttribute, nil, nil)
		} else {
			value[0].Annotations = append(value[0].Annotations, a)
		}
	}
	accessor := func(verb string, blocks ...string) bool {
		rpc := &syntax.RPC{Node: own}
		rpc.Name.Text = verb + naming.Pascal(decl.Name.Text)
		for _, keyword := range blocks {
			rpc.Blocks = append(rpc.Blocks, &syntax.Message{Node: syntax.Node{Name: syntax.Name{Text: keyword}}, Fields: value})
		}
		return r.declareRPC(file, rpc, within, fmt.Sprintf("an rpc of attribute %q", decl.Name.Text))
	}
	if accessor("Get", "response") && !decl.ReadOnly {
		accessor("Set", "request", "response")
	}
}
