package rhotogo

import (
	"fmt"
	"slices"
	"strings"
)

var (
	keywords = strings.Fields(`module import include struct enum fn extern if for match return reverse step let const
		var while else break continue true false type route`)
	scalars = map[string]string{
		"u8": "uint8", "u16": "uint16", "u32": "uint32", "u64": "uint64", "i8": "int8", "i16": "int16", "i32": "int32", "i64": "int64",
		"f32": "float32", "f64": "float64", "bool": "bool", "string": "string",
	}
)

// parser translates one file as it reads it.
type parser struct {
	*program
	path   string
	tokens []token
	// scopes tells, for each local of each open block, whether it can be assigned to.
	scopes []map[string]bool
	// inIndex is set between square brackets.
	inIndex bool
}

func (p *parser) refuse(format string, args ...any) {
	panic(refusal{fmt.Errorf("%s:%d: %s", p.path, p.tokens[0].line, fmt.Sprintf(format, args...))})
}

// emit writes a line of Go, whose mistakes are reported at the current line of Rho.
func (p *parser) emit(format string, args ...any) {
	fmt.Fprintf(&p.out, "/*line %s:%d*/", p.path, p.tokens[0].line)
	fmt.Fprintf(&p.out, format+"\n", args...)
}

func (p *parser) at(text string) bool { return p.tokens[0].text == text }

func (p *parser) take() string {
	taken := p.tokens[0]
	p.tokens = p.tokens[1:]
	return taken.text
}

func (p *parser) accept(text string) bool {
	found := p.at(text)
	if found {
		p.take()
	}
	return found
}

func (p *parser) unexpected(wanted string) {
	p.refuse("expected %s, found %q", wanted, p.tokens[0].text)
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected(fmt.Sprintf("%q", text))
	}
}

func (p *parser) expectKind(k kind, what string) string {
	if p.tokens[0].kind != k {
		p.unexpected(what)
	}
	return p.take()
}

func (p *parser) name() string {
	if slices.Contains(keywords, p.tokens[0].text) {
		p.unexpected("a name")
	}
	return p.expectKind(word, "a name")
}

// newName is name for a struct, a function, a constant or a local.
func (p *parser) newName() string {
	if scalars[p.tokens[0].text] != "" || p.at("void") {
		p.unexpected("a name that is not a type's")
	}
	return p.name()
}

func (p *parser) skipLineBreaks() {
	for p.at("\n") {
		p.take()
	}
}

// endStatement takes what must follow a statement or a declaration.
func (p *parser) endStatement() {
	if !p.accept(";") && !p.at("\n") && !p.at("}") && p.tokens[0].kind != endOfFile {
		p.unexpected("the end of the line")
	}
	p.skipLineBreaks()
}

// commaList reads items up to a closing bracket, and takes that too.
func (p *parser) commaList(closing string, item func() string) []string {
	var items []string
	for !p.accept(closing) {
		if len(items) > 0 {
			p.expect(",")
		}
		items = append(items, item())
	}
	return items
}

// typeName reads a type that is not an array.
func (p *parser) typeName() string {
	name := p.name()
	if scalar := scalars[name]; scalar != "" {
		return scalar
	}
	return p.typeUse(name)
}

// storageType reads the type of a field or a local, which may be an array.
func (p *parser) storageType() string {
	element := p.typeName()
	if !p.accept("[") {
		return element
	}
	length := p.expectKind(number, "a length")
	p.expect("]")
	return "[" + length + "]" + element
}
