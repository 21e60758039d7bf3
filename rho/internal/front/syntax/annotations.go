package syntax

import (
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

func (p *parser) atAnnotation() bool { return p.at("@") && p.after(p.tok).kind == word }

// parseAnnotations adds those that begin on the current line to a node.
func (p *parser) parseAnnotations(node *Node) {
	for p.at("@") && !p.onNewLine() {
		if annotation, ok := p.parseAnnotation(); ok {
			node.Annotations = append(node.Annotations, annotation)
		}
	}
}

// parseAnnotation always moves on.
func (p *parser) parseAnnotation() (a Annotation, ok bool) {
	start := p.tok.start
	p.file.Extended = true
	if p.advance(); p.tok.kind != word || p.onNewLine() {
		p.missing(`an annotation's name after "@", as in @unit("m/s")`)
		return a, false
	}
	a.Name, ok = p.takeWord(), true
	if p.at("(") && !p.onNewLine() {
		a.Arguments, ok = p.parseArguments(a.Name)
	}
	a.Span = p.since(start)
	return a, ok
}

func (p *parser) parseArguments(of Name) (arguments []Literal, ok bool) {
	for p.advance(); !p.accept(")"); {
		argument, ok := p.tryValue()
		if ok && (p.accept(",") || p.at(")")) {
			arguments = append(arguments, argument)
			continue
		}
		if ok {
			p.report.Errorf(p.here(), `expected "," or ")" in @%s; text goes in double quotes`, of.Text)
		} else if !p.tok.unclosed {
			p.expected("a number, a constant or text in double quotes in @" + of.Text)
		}
		for !p.accept(")") && !p.onNewLine() && !p.at("}") && !p.at("{") {
			p.advance()
		}
		return nil, false
	}
	return arguments, true
}

// skipStrayAnnotation reports one that stands before what it is meant for, as other languages have it.
func (p *parser) skipStrayAnnotation() {
	if annotation, ok := p.parseAnnotation(); ok {
		p.report.Suggestf(annotation.Span, p.strayFixes(annotation), "an annotation follows what it describes, and begins on its line; move it, as in %s",
			strconv.Quote(strayExample(annotation)))
	}
}

// strayFixes moves an annotation after the name of the block that begins here, or to the end of the field or value.
func (p *parser) strayFixes(a Annotation) []diag.Fix {
	last := p.after(p.tok)
	if p.tok.kind != word || p.report.Full() {
		return nil
	}
	if !p.atBlock() && !p.atEventBlock() {
		if last.text != ":" && last.text != "=" {
			return nil
		}
		for depth := 0; ; last = p.after(last) {
			next := p.after(last)
			depth += strings.Count("(", last.text) - strings.Count(")", last.text)
			beginsNext := next.kind == word && last.kind != symbol || next.kind == word && strings.Contains(")]?", last.text)
			if next.kind == endOfFile || p.lineBreaks(last.end(), next.start) > 0 || depth == 0 && (beginsNext || strings.Contains(",;}", next.text)) {
				break
			}
		}
	}
	arrival := diag.Edit{Span: p.span(last.end(), last.end()), Text: " " + a.Span.Text()}
	return []diag.Fix{{Title: "Move @" + a.Name.Text + " after what it describes", Edits: []diag.Edit{diag.Removal(a.Span), arrival}}}
}

func strayExample(a Annotation) string {
	switch a.Name.Text {
	case "id":
		return "message Name " + a.Span.Text() + " {"
	case "edge":
		return "service Name " + a.Span.Text() + " {"
	}
	return "name: type " + a.Span.Text()
}

// tryValue parses a literal, or a name that may have dots. A word before ":" is the next field's.
func (p *parser) tryValue() (Literal, bool) {
	if p.tok.kind != word || p.at("true") || p.at("false") {
		return p.tryLiteral()
	}
	if p.after(p.tok).text == ":" {
		return Literal{}, false
	}
	name := p.takeDottedName()
	return Literal{Kind: NameLiteral, Text: name.Text, Span: name.Span}, true
}

// parseDefault parses a field's "=" and what follows. It returns nil after a mistake.
func (p *parser) parseDefault() *Default {
	p.file.Extended = true
	value := &Default{Clause: p.span(p.previousEnd, 0)}
	p.advance()
	for more := true; more; more = p.accept("|") {
		term, ok := p.tryValue()
		if !ok {
			if !p.tok.unclosed {
				p.expected("a default: a number, true or false, text, a constant or an enum's value")
			}
			p.skipMember()
			return nil
		}
		value.Terms = append(value.Terms, term)
	}
	if p.tok.kind == symbol && !p.atMemberEnd() && !p.at("@") {
		p.report.Errorf(p.here(), `a default is one value, or flags joined by "|", and not an expression; write the result`)
		p.skipMember()
		return nil
	}
	value.Clause.End = p.previousEnd
	value.Span = diag.Span{Source: p.file.Source, Start: value.Terms[0].Span.Start, End: p.previousEnd}
	return value
}
