package syntax

import (
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

func (p *parser) parseField() *Member {
	field := &Member{Node: p.begin()}
	field.Name, field.Type = p.parseNameAndType("field")
	if p.at("=") {
		at, typeEnd := p.here(), p.previousEnd
		p.skipMember()
		p.report.Suggestf(at, diag.Replace(p.since(typeEnd), ""), "a field has no number and no default: fields travel in the order written")
	}
	p.finish(&field.Node)
	return field
}

func (p *parser) parseArm() *Member {
	arm := &Member{Node: p.begin()}
	if arm.Name, arm.Type = p.parseNameAndType("arm"); arm.Type != nil {
		arm.Number = p.parseNumbering(arm.Name, "tag")
	}
	p.finish(&arm.Node)
	return arm
}

func (p *parser) parseEnumValue() *Member {
	value := &Member{Node: p.begin()}
	if value.Name = p.takeWord(); value.Name.Text == "" {
		p.expected("the name of an enum value")
		p.skipToken()
		p.skipMember()
	} else {
		value.Number = p.parseNumbering(value.Name, "value")
	}
	p.finish(&value.Node)
	return value
}

// parseNumbering parses the "= 1" of an enum value or a union arm.
func (p *parser) parseNumbering(name Name, what string) *Literal {
	if !p.accept("=") {
		p.report.Errorf(name.Span, "%q has no %s; write \"= N\" after it, since the number is what travels", name.Text, what)
		if p.tok.kind != word {
			p.skipMember()
		}
		return nil
	}
	start := p.cursor
	literal, ok := p.tryLiteral()
	switch {
	case !ok || literal.Kind != NumberLiteral:
		p.cursor = start
		p.expected("an integer after \"=\"")
	case p.tok.kind == symbol && !p.atMemberEnd():
		p.report.Errorf(p.here(), "a %s is one integer, not an expression", what)
	default:
		return &literal
	}
	p.skipMember()
	return nil
}

// parseNameAndType parses "name: type". After a mistake the type is nil and the member is skipped.
func (p *parser) parseNameAndType(what string) (Name, *Type) {
	if p.tok.kind != word {
		p.expected("the " + what + "'s name")
		if !p.at("}") {
			p.skipToken()
			p.skipMember()
		}
		return Name{}, nil
	}
	name := p.takeWord()
	if !p.accept(":") {
		p.reportMissingColon(name)
		p.skipMember()
		return Name{}, nil
	}
	fieldType := p.parseType(name)
	if fieldType == nil {
		p.skipMember()
	}
	return name, fieldType
}

// reportMissingColon recognises "u8 x" and "x u8", as C and Go have it.
func (p *parser) reportMissingColon(first Name) {
	switch first.Text {
	case "optional", "required":
		p.report.Errorf(first.Span, "every field is always sent; drop %q and write \"name: type\"", first.Text)
		p.takeWord()
		return
	case "repeated":
		p.report.Errorf(first.Span, "a list has a bound; write \"name: type[<=N]\"")
		p.takeWord()
		return
	}
	firstBounds := p.takeBracketText()
	if p.tok.kind != word || p.onNewLine() {
		p.report.Errorf(first.Span, "expected \":\" and a type after %q", first.Text)
		return
	}
	second := p.takeWord()
	name, typeName := second.Text, first.Text
	if looksLikeType(second.Text) && !looksLikeType(first.Text) {
		name, typeName = first.Text, second.Text
	}
	if ours := OurSpelling(typeName); ours != "" {
		typeName = ours
	}
	fix := name + ": " + typeName + firstBounds + p.takeBracketText()
	p.report.Suggestf(first.Span, Rewrite(p.since(first.Span.Start), fix), "a name comes first, then \":\" and its type; write %s", strconv.Quote(fix))
}

func looksLikeType(name string) bool {
	return IsBuiltinType(name) || OurSpelling(name) != "" || 'A' <= name[0] && name[0] <= 'Z'
}

// takeBracketText takes one "[…]" on this line, if there is one, and returns it as written.
func (p *parser) takeBracketText() string {
	start := p.tok.start
	if !p.at("[") {
		return ""
	}
	p.advance()
	for !p.accept("]") && !p.onNewLine() && !p.at("}") {
		p.advance()
	}
	return p.since(start).Text()
}
