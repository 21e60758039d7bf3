package rhotogo

import "strings"

func (p *parser) file() {
	p.skipLineBreaks()
	p.expect("module")
	for p.name(); p.accept("."); {
		p.name()
	}
	for p.endStatement(); p.tokens[0].kind != endOfFile; p.endStatement() {
		switch {
		case p.accept("include"):
			p.include(unquote(p.expectKind(text, "a path")))
		case p.accept("const"):
			p.constant()
		case p.accept("struct"):
			p.structure()
		case p.accept("fn"):
			p.function()
		default:
			p.unexpected("a declaration")
		}
	}
}

// constant takes a literal alone, and is the one place for a minus sign before a value.
func (p *parser) constant() {
	name := p.newName()
	p.expect(":")
	t := p.typeName()
	p.expect("=")
	var value string
	if p.accept("-") {
		value = "-" + p.expectKind(number, "a number")
	} else {
		value = p.literal()
	}
	p.constants[name] = true
	p.emit("const %s %s = %s", prefixed(name), t, value)
}

func (p *parser) structure() {
	name := p.newName()
	p.emit("type %s struct {", p.declared(name))
	p.expect("{")
	fields := []string{}
	for p.skipLineBreaks(); !p.accept("}"); p.skipLineBreaks() {
		fields = append(fields, p.declared(p.name()))
		p.expect(":")
		if held := p.tokens[0].text; scalars[held] == "" && p.structs[held] == nil {
			p.refuse("struct %s is not declared before %s", held, name)
		}
		p.emit("%s %s", fields[len(fields)-1], p.storageType())
		if !p.at("}") {
			p.expect("\n")
		}
	}
	p.structs[name] = fields
	p.emit("}")
}

func (p *parser) function() {
	name := p.newName()
	p.scopes = []map[string]bool{{}}
	p.expect("(")
	parameters := p.commaList(")", func() string {
		parameter := p.localName()
		p.scopes[0][parameter] = false
		p.expect(":")
		return p.declared(parameter) + " " + p.typeName()
	})
	result := ""
	if !p.accept("void") {
		result = p.typeName()
	}
	p.emit("func %s(%s) %s {", p.declared(name), strings.Join(parameters, ", "), result)
	p.block()
	p.emit("}")
}
