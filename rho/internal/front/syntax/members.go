package syntax

import (
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

func (p *parser) parseField() *Member {
	if p.atReserved() {
		return p.parseReserved()
	}
	field := &Member{Node: p.begin()}
	field.Name, field.Type = p.parseNameAndType("field")
	p.parseAnnotations(&field.Node)
	if p.at("=") {
		equals := p.here()
		if field.Default = p.parseDefault(); len(field.Annotations) > 0 {
			var fixes []diag.Fix
			if marks := p.span(field.Annotations[0].Span.Start, field.Annotations[len(field.Annotations)-1].Span.End); field.Default != nil {
				fixes = diag.Replace(p.since(marks.Start), "= "+field.Default.Span.Text()+" "+marks.Text())
			}
			p.report.Suggestf(equals, fixes, `a default comes before the annotations; write "name: type = value %s"`, field.Annotations[0].Span.Text())
		}
		p.parseAnnotations(&field.Node)
	}
	p.finish(&field.Node)
	return field
}

// atReserved tells "reserved N" from a field of that name, and from a slip such as "reserved u8".
func (p *parser) atReserved() bool {
	if !p.at("reserved") {
		return false
	}
	next := p.after(p.tok)
	return next.kind == number || next.text == "-" || next.kind == word && !IsBuiltinType(next.text) && p.after(next).text != ":"
}

func (p *parser) parseReserved() *Member {
	member := &Member{Node: p.begin()}
	p.file.Extended = true
	member.Name = p.takeWord()
	size, ok := p.tryValue()
	if !ok || p.at(",") && p.after(p.tok).kind == number || p.at("to") && p.after(p.tok).kind == number {
		p.report.Errorf(member.Name.Span, `fields have no numbers to reserve; write "reserved N" to keep N bytes for later ones`)
		for member.Name = (Name{}); !p.onNewLine() && !p.at(";") && !p.at("}"); {
			p.advance()
		}
	}
	member.Reserved = &size
	p.parseAnnotations(&member.Node)
	p.finish(&member.Node)
	return member
}

func (p *parser) parseArm() *Member {
	if p.atReserved() {
		return p.parseReserved()
	}
	arm := &Member{Node: p.begin()}
	if arm.Name, arm.Type = p.parseNameAndType("arm"); arm.Type != nil {
		p.parseAnnotations(&arm.Node)
		arm.Number = p.parseNumbering(arm.Name, "tag")
		p.parseAnnotations(&arm.Node)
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
		p.parseAnnotations(&value.Node)
		value.Number = p.parseNumbering(value.Name, "value")
		p.parseAnnotations(&value.Node)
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
	case p.tok.kind == symbol && !p.atMemberEnd() && !p.at("@"):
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
	var fieldType *Type
	if mark := p.here(); p.at("?") && p.after(p.tok).text == ":" {
		p.advance()
		defer func() { p.reportEarlyMark(mark, name, fieldType) }()
	}
	if !p.accept(":") {
		p.reportMissingColon(name)
		p.skipMember()
		return Name{}, nil
	}
	fieldType = p.parseType(name)
	if fieldType == nil {
		p.skipMember()
	} else if fieldType.Optional != nil {
		p.file.Extended = true
	}
	return name, fieldType
}

func (p *parser) reportEarlyMark(mark diag.Span, name Name, t *Type) {
	var fixes []diag.Fix
	if t != nil && t.Optional == nil {
		fixes = []diag.Fix{{Title: `Move the "?" after the type`, Edits: []diag.Edit{{Span: mark}, {Span: t.End(), Text: "?"}}}}
	}
	p.report.Suggestf(mark, fixes, `the "?" follows the type; write "%s: type?"`, name.Text)
}

// reportMissingColon recognises "u8 x" and "x u8", as C and Go have it.
func (p *parser) reportMissingColon(first Name) {
	switch first.Text {
	case "optional":
		p.report.Suggestf(first.Span, p.labelFixes(first, "?"), `a "?" makes a field optional; write "name: type?"`)
		p.takeWord()
		return
	case "required":
		p.report.Suggestf(first.Span, p.labelFixes(first, ""), `a field is required unless its type ends in "?"; write "name: type"`)
		p.takeWord()
		return
	case "repeated":
		p.report.Errorf(first.Span, "a list has a bound; write \"name: type[<=N]\"")
		p.takeWord()
		return
	}
	firstBounds := p.takeBracketText()
	if p.tok.kind != word || p.onNewLine() {
		hint := ""
		if first.Text == "upload" || first.Text == "download" {
			hint = "; for a transfer, move it into the rpc itself, beside the request"
		}
		p.report.Errorf(first.Span, "expected \":\" and a type after %q%s", first.Text, hint)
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
