package rhotogo

import (
	gotoken "go/token"
	"regexp"
	"slices"
)

var cType = regexp.MustCompile(`^(char|short|int|long|float|double|signed|unsigned|size_t|u?int(8|16|32|64|ptr)_t)$`)

func (p *parser) localName() string {
	if name := p.tokens[0].text; gotoken.IsKeyword(name) || cType.MatchString(name) {
		p.refuse("a local cannot be named %s, as Rho compiles to C and Go", name)
	}
	return p.newName()
}

// block leaves the braces of Go to its caller.
func (p *parser) block() {
	p.scopes = append(p.scopes, map[string]bool{})
	p.expect("{")
	for p.skipLineBreaks(); !p.accept("}"); p.endStatement() {
		p.statement()
	}
	p.scopes = p.scopes[:len(p.scopes)-1]
}

func (p *parser) statement() {
	switch {
	case p.at("let") || p.at("var"):
		p.local(p.take() == "var")
	case p.accept("if"):
		p.emit("if %s {", p.expression())
		p.block()
		if p.accept("else") {
			p.emit("} else {")
			p.block()
		}
		p.emit("}")
	case p.accept("while"):
		p.emit("for %s {", p.expression())
		p.block()
		p.emit("}")
	case p.accept("return"):
		if p.at("\n") || p.at(";") || p.at("}") {
			p.emit("return")
		} else {
			p.emit("return %s", p.expression())
		}
	case p.tokens[0].kind == word && p.tokens[1].text == "(":
		p.emit("%s", p.call(p.name()))
	default:
		p.assignment()
	}
}

func (p *parser) local(mutable bool) {
	name := p.localName()
	p.expect(":")
	isStruct := p.structs[p.tokens[0].text] != nil && p.tokens[1].text != "["
	t, value := p.storageType(), ""
	if !mutable || !isStruct || p.at("=") {
		p.expect("=")
		value = " = " + p.expression()
	}
	p.scopes[len(p.scopes)-1][name] = mutable
	p.emit("var %s %s%s; _ = %[1]s", p.declared(name), t, value)
}

func (p *parser) assignment() {
	name := p.name()
	if !p.isMutable(name) {
		p.refuse("%s is not a var", name)
	}
	place := p.selections(p.declared(name))
	if !slices.Contains([]string{"=", "+=", "-=", "*=", "/="}, p.tokens[0].text) {
		p.unexpected("an assignment")
	}
	p.emit("%s %s %s", place, p.take(), p.expression())
}

func (p *parser) isMutable(name string) bool {
	for _, scope := range slices.Backward(p.scopes) {
		if mutable, found := scope[name]; found {
			return mutable
		}
	}
	return false
}
