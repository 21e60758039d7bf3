package syntax

import (
	"maps"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// otherSpellings maps the type names of C, Go and protobuf to ours.
var otherSpellings = map[string]string{
	"uint8": "u8", "uint16": "u16", "uint32": "u32", "uint64": "u64",
	"int8": "i8", "int16": "i16", "int32": "i32", "int64": "i64",
	"sint32": "i32", "sint64": "i64", "fixed32": "u32", "fixed64": "u64",
	"byte": "u8", "char": "u8", "short": "i16", "int": "i32", "uint": "u32", "unsigned": "u32", "long": "i64",
	"float": "f32", "float32": "f32", "double": "f64", "float64": "f64",
	"boolean": "bool", "str": "string", "bytes": "u8[<=N]", "sfixed32": "i32", "sfixed64": "i64",
}

// OurSpelling returns the type meant by a name such as "uint8_t" or "float", or "".
func OurSpelling(name string) string {
	return otherSpellings[strings.TrimSuffix(name, "_t")]
}

// NearlyOurSpelling is OurSpelling for a misspelt name, such as "flaot".
func NearlyOurSpelling(name string) string {
	return otherSpellings[diag.Closest(strings.TrimSuffix(name, "_t"), maps.Keys(otherSpellings))]
}

// takeWord takes one identifier, or returns the zero Name.
func (p *parser) takeWord() Name {
	if p.tok.kind != word {
		return Name{}
	}
	name := Name{Text: p.tok.text, Span: p.here()}
	p.advance()
	return name
}

func (p *parser) parseDottedName(what string) (Name, bool) {
	if p.tok.kind != word {
		p.expected(what)
		return Name{}, false
	}
	return p.parseRestOfName()
}

func (p *parser) parseRestOfName() (Name, bool) {
	name := p.takeDottedName()
	if p.accept(".") {
		p.expected(`a name after "."`)
		return Name{}, false
	}
	return name, true
}

// takeDottedName takes the current token, and each ".name" after it.
func (p *parser) takeDottedName() Name {
	start, parts := p.tok.start, []string{p.tok.text}
	for p.advance(); p.at(".") && p.after(p.tok).kind == word; p.advance() {
		p.advance()
		parts = append(parts, p.tok.text)
	}
	return Name{Text: strings.Join(parts, "."), Span: p.since(start)}
}

// parseType parses the type of a member, or reports why not and returns nil.
func (p *parser) parseType(member Name) *Type {
	switch {
	case p.at("?") && p.after(p.tok).kind == word:
		start := p.tok.start
		p.advance()
		meant := p.takeDottedName().Text + p.takeBracketText() + "?"
		p.report.Suggestf(p.since(start), Rewrite(p.since(start), meant), `the "?" follows the type; write %q`, meant)
		return nil
	case p.at("["):
		start := p.tok.start
		bound := p.takeBracketText()
		if bound == "[]" {
			bound = "[<=N]"
		}
		element := "type"
		if p.tok.kind == word && !p.onNewLine() {
			element = p.takeWord().Text
		}
		p.report.Suggestf(p.since(start), Rewrite(p.since(start), element+bound), "the length follows the type; write %s", strconv.Quote(element+bound))
		return nil
	case p.at("}") || p.atNextField() || p.inFirstColumn() && p.atBlock() && p.after(p.after(p.tok)).text != ":":
		p.missing("a type for %q", member.Text)
		return nil
	}
	name, ok := p.parseDottedName("a type for " + strconv.Quote(member.Text))
	if !ok {
		return nil
	}
	result := &Type{Name: name}
	for p.at("[") {
		start := p.tok.start
		bound, ok := p.tryBound()
		if !ok {
			p.report.Errorf(p.span(start, max(p.tok.end(), start)),
				"expected a length, as in %[1]s[4], or a bound, as in %[1]s[<=4]; every type has a fixed size", name.Text)
			return nil
		}
		result.Bounds = append(result.Bounds, bound)
	}
	if p.takeOptional(result); result.Optional != nil && p.at("[") {
		bound := p.takeBracketText()
		at := p.since(result.Optional.Start)
		p.report.Suggestf(at, Rewrite(at, bound+"?"), `only a whole field is optional, and not an item; write %s%s?, or put the optional field in a message`, name.Text, bound)
		return nil
	}
	return result
}

// atNextField keeps a half-typed field from taking the name of the one on the next line.
func (p *parser) atNextField() bool { return p.onNewLine() && p.after(p.tok).text == ":" }

func (p *parser) takeOptional(t *Type) {
	if start := p.tok.start; p.at("?") && !p.onNewLine() {
		for p.at("?") {
			p.advance()
		}
		marks := p.since(start)
		t.Optional = &marks
	}
}

// tryType parses the type of a const or an alias, or quietly returns nil for one of ordinary code.
func (p *parser) tryType() *Type {
	if p.tok.kind != word || p.onNewLine() && p.atDeclaration() {
		return nil
	}
	result := &Type{Name: p.takeDottedName()}
	for p.at("[") && !p.onNewLine() {
		bound, ok := p.tryBound()
		if !ok || IsBuiltinType(bound.Length.Text) {
			return nil
		}
		result.Bounds = append(result.Bounds, bound)
	}
	return result
}

func (p *parser) tryBound() (Bound, bool) {
	start := p.tok.start
	p.advance()
	bound, ok := Bound{AtMost: p.accept("<=")}, true
	if p.tok.kind == word && !p.atNextField() {
		name := p.takeDottedName()
		bound.Length = Literal{Kind: NameLiteral, Text: name.Text, Span: name.Span}
	} else {
		bound.Length, ok = p.tryLiteral()
	}
	ok = ok && bound.Length.Kind != StringLiteral && p.accept("]")
	bound.Span = p.since(start)
	return bound, ok
}

func (p *parser) tryLiteral() (Literal, bool) {
	start, sign := p.tok.start, ""
	if (p.at("-") || p.at("+")) && p.after(p.tok).kind == number {
		sign = p.tok.text
		p.advance()
	}
	literal := Literal{Text: sign + p.tok.text}
	switch {
	case p.tok.kind == number:
		literal.Kind = NumberLiteral
	case p.tok.kind == quoted && !p.tok.unclosed:
		literal.Kind = StringLiteral
	case p.at("true") || p.at("false"):
		literal.Kind = BoolLiteral
	default:
		return Literal{}, false
	}
	p.advance()
	literal.Span = p.since(start)
	return literal, true
}
