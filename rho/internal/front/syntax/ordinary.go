package syntax

import (
	"fmt"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

var ordinaryNames = map[string]string{
	"fn": "a function", "extern": "a function", "struct": "a struct",
	"route": "a route", "let": "a variable", "var": "a variable",
}

const unnumberedEnum = "an enum that numbers no value"

// parseNearMiss passes over ordinary code that may have been meant as a declaration.
func (p *parser) parseNearMiss(what, remedy string) *Ordinary {
	decl := p.parseOrdinary(what)
	decl.Remedy = remedy
	return decl
}

// NearMisses warns of what is skipped as ordinary code in a file that has no other,
// and where it was therefore most likely meant for the schema.
func (f *File) NearMisses() (warnings diag.List) {
	for _, decl := range f.Decls {
		ordinary, ok := decl.(*Ordinary)
		switch {
		case !ok:
		case ordinary.Remedy == "":
			return nil
		case len(warnings) < diag.Limit:
			warnings = append(warnings, diag.Diagnostic{Span: ordinary.Span, Warning: true, Message: fmt.Sprintf(
				"%q is left out of the schema, as it is %s; %s", ordinary.Name.Text, ordinary.What, ordinary.Remedy)})
		}
	}
	return warnings
}

// parseOrdinary passes over one declaration of ordinary code. It knows only
// brackets and line ends, which is all that finding the end takes.
func (p *parser) parseOrdinary(what string) *Ordinary {
	decl := &Ordinary{Node: p.begin(), What: what}
	if what == "" {
		decl.What = ordinaryNames[p.tok.text]
	}
	isRoute := p.at("route")
	if p.accept("extern") {
		p.accept("fn")
	} else {
		p.advance()
	}
	if !isRoute && !p.atOrdinaryEnd() {
		decl.Name = p.takeWord()
	}
	for !p.atOrdinaryEnd() {
		opening := p.cursor
		if !p.skipToken() {
			p.cursor = opening
			p.report.Errorf(p.here(), "this %q is never closed", p.tok.text)
			p.skipToFirstColumn()
			break
		}
	}
	p.finish(&decl.Node)
	return decl
}

func (p *parser) atOrdinaryEnd() bool {
	last := p.text[p.previousEnd-1]
	switch {
	case p.tok.kind == endOfFile || p.at(";") || p.atBlock():
		return true
	case !p.onNewLine():
		return last == '}' && p.atDeclaration()
	case p.at("{"):
		return false
	default:
		endsWithOperator := strings.IndexByte("+-*/%&|^<>=!,.:", last) >= 0
		return !endsWithOperator || p.atDeclaration()
	}
}

// ordinaryEnum looks ahead from "enum", and says what it is if it is ordinary code.
func (p *parser) ordinaryEnum() string {
	opening := p.after(p.after(p.tok))
	if opening.text == "[" {
		return "a generic enum"
	}
	if opening.text != "{" {
		return ""
	}
	numbered := false
	var twoBack, previous token
	for t := p.after(opening); t.text != "}"; t = p.after(t) {
		switch {
		case t.kind == endOfFile || t.text == "{" && keywords[twoBack.text] != 0:
			return ""
		case t.text == "@" && p.after(t).kind == word:
			return ""
		case t.text == "=":
			numbered = true
		case (t.text == "(" || t.text == "{") && previous.kind == word && twoBack.text != "=":
			return "an enum that carries data"
		}
		twoBack, previous = previous, t
	}
	if !numbered {
		return unnumberedEnum
	}
	return ""
}
