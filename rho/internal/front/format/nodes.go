package format

import (
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
)

type printer struct {
	page
	file *syntax.File
	// comments holds those that the printer has not passed yet.
	comments []diag.Span
	// placed marks, by offset, the comments that belong to a node and are printed with it.
	placed map[int]bool
	// end is where the last thing printed ends in the source.
	end int
}

func layOut(file *syntax.File) []byte {
	p := printer{file: file, comments: file.Comments, placed: map[int]bool{}}
	for i, decl := range file.Decls {
		if i > 0 && standApart(kindOf(file.Decls[i-1]), kindOf(decl)) {
			p.blankLine()
		}
		p.node(decl)
	}
	p.looseComments(len(file.Source.Text))
	return p.render()
}

type kind int

const (
	header kind = iota
	oneLine
	block
	ordinary
)

func kindOf(node syntax.Decl) kind {
	switch node := node.(type) {
	case *syntax.Header:
		return header
	case *syntax.Ordinary:
		return ordinary
	case *syntax.Const, *syntax.Alias, *syntax.Attribute, *syntax.Member, *syntax.Transfer:
		return oneLine
	case *syntax.Event:
		if !node.Declares {
			return oneLine
		}
	}
	return block
}

// standApart says where a blank line always parts two declarations. Elsewhere the author decides.
func standApart(a, b kind) bool { return a == block || b == block || (a == header) != (b == header) }

func children(node syntax.Decl) []syntax.Decl {
	switch node := node.(type) {
	case *syntax.Enum:
		return asDecls(node.Values)
	case *syntax.Message:
		if node.Extensions != nil {
			return append(asDecls(node.Fields), node.Extensions)
		}
		return asDecls(node.Fields)
	case *syntax.Union:
		return asDecls(node.Arms)
	case *syntax.RPC:
		members := append(asDecls(node.Blocks), asDecls(node.Transfers)...)
		slices.SortFunc(members, func(a, b syntax.Decl) int { return a.Base().Span.Start - b.Base().Span.Start })
		return members
	case *syntax.Event:
		return children(&node.Message)
	case *syntax.Service:
		return node.Members
	}
	return nil
}

func asDecls[T syntax.Decl](nodes []T) []syntax.Decl {
	decls := make([]syntax.Decl, len(nodes))
	for i, node := range nodes {
		decls[i] = node
	}
	return decls
}

func (p *printer) node(node syntax.Decl) {
	span := node.Base().Span
	doc := p.claimDoc(node.Base())
	if p.looseComments(doc.start) {
		// Without this line they would become its documentation.
		p.blankLine()
	}
	p.keepBlankLine(doc.start)
	for _, comment := range doc.above {
		p.commentLine(comment)
	}
	p.newLine()
	switch kindOf(node) {
	case ordinary:
		p.write(span.Text() + p.separatorAt(span.End))
	case block:
		p.block(node, doc.afterBrace)
	default:
		p.words(node)
	}
	p.pass(span.End)
	p.trail(doc.trailing)
}

// separatorAt returns the ";" that ends ordinary code, if it has one, with the spaces before it.
func (p *printer) separatorAt(offset int) string {
	for token, isComment := range p.file.Tokens(offset) {
		text := token.Text()
		switch {
		case isComment:
		case text != ";":
			return ""
		case leadingSpace(p.file.Source.Text[offset:]) == token.Start-offset:
			return p.file.Source.Text[offset:token.End]
		default:
			return text
		}
	}
	return ""
}

func (p *printer) block(node syntax.Decl, afterBrace []diag.Span) {
	p.pass(p.words(node))
	p.trail(afterBrace)
	opening := len(p.lines)
	p.indent()
	for _, child := range children(node) {
		p.node(child)
	}
	p.looseComments(node.Base().Span.End)
	p.outdent()
	if len(p.lines) > opening || len(afterBrace) > 0 {
		p.newLine()
	}
	p.write("}")
}

// words prints a node up to its end or its "{", and returns where that is.
func (p *printer) words(node syntax.Decl) (end int) {
	_, isService := node.(*syntax.Service)
	previous, afterComment := "", false
	for token, isComment := range p.file.Tokens(node.Base().Span.Start) {
		text := token.Text()
		switch {
		case isLineComment(previous) && text == "{":
			p.newLine()
		case isLineComment(previous):
			p.continueLine()
		case previous == "":
		case isComment || afterComment || spaceBetween(previous, text) || isService && text == ":":
			p.write(" ")
		}
		if isComment {
			text = trimLineEnds(text)
		}
		p.write(text)
		previous, afterComment, end = text, isComment, token.End
		if text == "{" || end >= node.Base().Span.End {
			break
		}
	}
	return end
}

func spaceBetween(left, right string) bool {
	switch left {
	case "[", "(", ".", "<=", "-", "+", "@", "|":
		return false
	}
	switch right {
	case "[", "]", "(", ")", ".", ",", ":", "?", "|":
		return false
	}
	return true
}
