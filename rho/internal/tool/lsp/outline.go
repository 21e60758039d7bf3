package lsp

import (
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/front/resolve"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// kind is a kind of symbol, with the protocol's SymbolKind and CompletionItemKind for it.
type kind struct {
	word                       string
	symbolKind, completionKind int
	token                      tokenType
	site                       resolve.Site
}

var (
	constantKind   = &kind{"const", 14, 21, variableToken, resolve.OnConstant}
	aliasKind      = &kind{"type", 26, 25, typeToken, resolve.OnAlias}
	enumKind       = &kind{"enum", 10, 13, enumToken, resolve.OnOtherType}
	flagsKind      = &kind{"flags", 10, 13, enumToken, resolve.OnOtherType}
	valueKind      = &kind{"value", 22, 20, enumMemberToken, resolve.OnValue}
	messageKind    = &kind{"message", 23, 22, structToken, resolve.OnMessage}
	unionKind      = &kind{"union", 23, 22, structToken, resolve.OnOtherType}
	fieldKind      = &kind{"field", 8, 5, propertyToken, resolve.OnField}
	armKind        = &kind{"arm", 8, 5, propertyToken, resolve.OnField}
	serviceKind    = &kind{"service", 11, 8, interfaceToken, resolve.OnService}
	rpcKind        = &kind{"rpc", 6, 2, methodToken, resolve.OnRPC}
	attributeKind  = &kind{"attribute", 7, 10, propertyToken, resolve.OnAttribute}
	eventKind      = &kind{"event", 24, 23, eventToken, resolve.OnMessage}
	eventUseKind   = &kind{"event", 24, 23, eventToken, resolve.OnBlock}
	blockKind      = &kind{"message", 23, 22, keywordToken, resolve.OnBlock}
	extensionsKind = &kind{"extensions", 19, 14, keywordToken, resolve.OnBlock}
	reservedKind   = &kind{"reserved", 21, 14, keywordToken, resolve.OnBlock}
)

// symbol is a declaration, a member or a block, with as much of the model as could be made of it.
type symbol struct {
	*syntax.Node
	kind     *kind
	parent   *symbol
	children []*symbol

	// declared holds a declaration's part of the model, which for an attribute is its rpcs and their messages.
	declared []model.Named
	// message is also a block's, and field an attribute's.
	message *model.Message
	field   *model.Field
	value   *model.EnumValue
	alias   *resolve.Alias
	// placed is set if the offset and size of the field are known.
	placed bool
}

// outline is the symbols of a file.
type outline struct {
	tree *syntax.File
	file *model.File
	// top holds those outside any braces, and all every one, in order.
	top, all []*symbol
	// byStart is by the offset of the name.
	byStart    map[int]*symbol
	references []resolve.Reference
}

// newOutline takes a nil file for a tree that has not been compiled.
func newOutline(tree *syntax.File, file *model.File, aliases []*resolve.Alias) *outline {
	o := &outline{tree: tree, file: file, byStart: map[int]*symbol{}}
	for _, decl := range tree.Decls {
		o.addDeclaration(nil, decl)
	}
	slices.SortStableFunc(o.all, byStart)
	if file != nil {
		o.attach(file, aliases)
	}
	return o
}

func byStart(a, b *symbol) int { return a.Span.Start - b.Span.Start }

func (o *outline) add(parent *symbol, k *kind, node *syntax.Node) *symbol {
	s := &symbol{Node: node, kind: k, parent: parent}
	if o.all = append(o.all, s); parent == nil {
		o.top = append(o.top, s)
	} else {
		parent.children = append(parent.children, s)
	}
	if node.Name.Text != "" && k != eventUseKind {
		o.byStart[node.Name.Span.Start] = s
	}
	return s
}

func (o *outline) addDeclaration(parent *symbol, decl syntax.Decl) {
	node := decl.Base()
	switch decl := decl.(type) {
	case *syntax.Const:
		o.add(parent, constantKind, node)
	case *syntax.Alias:
		o.add(parent, aliasKind, node)
	case *syntax.Enum:
		s := o.add(parent, enumKind, node)
		if o.addMembers(s, valueKind, decl.Values); decl.Flags {
			s.kind = flagsKind
		}
	case *syntax.Message:
		o.addMessage(parent, messageKind, decl)
	case *syntax.Union:
		o.addMembers(o.add(parent, unionKind, node), armKind, decl.Arms)
	case *syntax.Attribute:
		o.add(parent, attributeKind, node)
	case *syntax.RPC:
		s := o.add(parent, rpcKind, node)
		for _, block := range decl.Blocks {
			o.addMessage(s, blockKind, block)
		}
	case *syntax.Event:
		if decl.Declares {
			o.addMessage(parent, eventKind, &decl.Message)
		} else {
			o.add(parent, eventUseKind, node)
		}
	case *syntax.Service:
		s := o.add(parent, serviceKind, node)
		for _, member := range decl.Members {
			o.addDeclaration(s, member)
		}
	}
}

func (o *outline) addMessage(parent *symbol, k *kind, message *syntax.Message) {
	s := o.add(parent, k, &message.Node)
	if o.addMembers(s, fieldKind, message.Fields); message.Extensions != nil {
		o.addMessage(s, extensionsKind, message.Extensions)
		slices.SortStableFunc(s.children, byStart)
	}
}

func (o *outline) addMembers(parent *symbol, k *kind, members []*syntax.Member) {
	for _, member := range members {
		if member.Reserved != nil {
			o.add(parent, reservedKind, &member.Node)
		} else {
			o.add(parent, k, &member.Node)
		}
	}
}

// attach gives each symbol what the model made of it. Everything in the model has the span of its name.
func (o *outline) attach(file *model.File, aliases []*resolve.Alias) {
	for _, declaration := range declarationsOf(file.Declarations) {
		s := o.byStart[declaration.Declared().Span.Start]
		s.declared = append(s.declared, declaration)
		if composite, ok := declaration.(model.Composite); ok {
			o.attachMembers(composite)
		}
		if message, ok := declaration.(*model.Message); ok && message.RPC == nil {
			s.message = message
		}
	}
	for _, enum := range file.Enums {
		for _, value := range enum.Values {
			o.byStart[value.Span.Start].value = value
		}
	}
	for _, rpc := range file.RPCs {
		for _, block := range o.byStart[rpc.Span.Start].children {
			block.message = map[string]*model.Message{"request": rpc.Request, "response": rpc.Response, "error": rpc.Error}[block.Name.Text]
		}
	}
	for _, alias := range aliases {
		if alias.File == file {
			o.byStart[alias.Span.Start].alias = alias
		}
	}
}

func (o *outline) attachMembers(owner model.Composite) {
	_, isMessage := owner.(*model.Message)
	known := true
	for _, field := range model.Members(owner) {
		s := o.byStart[field.Span.Start]
		// A field of unknown size hides the offsets of those after it.
		known = (known || !isMessage) && hasSize(field.Type)
		s.field, s.placed = field, known
	}
}

func hasSize(t model.Type) bool {
	return t != nil && model.Element(t).WireSize() > 0 && t.WireSize() > 0
}

func declarationsOf(d model.Declarations) []model.Named {
	return slices.Concat(named(d.Constants), named(d.Enums), named(d.Unions), named(d.Services), named(d.RPCs), named(d.Messages))
}

func named[T model.Named](declarations []T) []model.Named {
	all := make([]model.Named, len(declarations))
	for i, declaration := range declarations {
		all[i] = declaration
	}
	return all
}

// first returns the first part of a symbol's model that is a T.
func first[T model.Named](s *symbol) (found T, ok bool) {
	for _, declaration := range s.declared {
		if found, ok = declaration.(T); ok {
			break
		}
	}
	return found, ok
}

// hasOwnName is false for what goes by a keyword, or by the name of something else.
func (s *symbol) hasOwnName() bool {
	return s.Name.Text != "" && s.kind.token != keywordToken && s.kind != eventUseKind
}

func (s *symbol) isDeprecated() bool {
	return slices.ContainsFunc(s.Annotations, func(a syntax.Annotation) bool { return a.Name.Text == "deprecated" })
}
