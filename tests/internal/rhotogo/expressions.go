package rhotogo

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// precedence is Rho's, from the loosest. It is neither C's nor Go's.
var precedence = map[string]int{
	"||": 1,
	"&&": 2,
	"==": 3, "!=": 3,
	"<": 4, "<=": 4, ">": 4, ">=": 4, "<<": 4, ">>": 4,
	"+": 5, "-": 5, "|": 5, "^": 5,
	"&": 6,
	"*": 7, "/": 7, "%": 7,
}

func (p *parser) expression() string { return p.tighterThan(0) }

// tighterThan puts every operation in parentheses, so that Go's precedence plays no part.
func (p *parser) tighterThan(level int) string {
	left := p.selections(p.operand())
	if p.inIndex && p.accept("as") {
		p.expect("u32")
		left = "uint32(" + left + ")"
	}
	for precedence[p.tokens[0].text] > level {
		operator := p.take()
		left = fmt.Sprintf("(%s %s %s)", left, operator, p.tighterThan(precedence[operator]))
	}
	return left
}

// selections reads the fields and elements that follow an operand.
func (p *parser) selections(operand string) string {
	for {
		switch {
		case p.accept("."):
			operand += "." + p.read(p.name())
		case p.accept("["):
			outer := p.inIndex
			p.inIndex = true
			operand += "[" + p.expression() + "]"
			p.inIndex = outer
			p.expect("]")
		default:
			return operand
		}
	}
}

func (p *parser) operand() string {
	if p.accept("(") {
		inner := p.expression()
		p.expect(")")
		return inner
	}
	if p.tokens[0].kind != word || p.at("true") || p.at("false") {
		return p.literal()
	}
	name := p.name()
	switch {
	case p.at("("):
		return p.call(name)
	case p.at("{") && unicode.IsUpper([]rune(name)[0]):
		return p.structLiteral(name)
	}
	if p.constants[name] {
		return prefixed(name)
	}
	return p.read(name)
}

func (p *parser) literal() string {
	switch {
	case p.tokens[0].kind == text:
		return strconv.Quote(unquote(p.take()))
	case p.at("true") || p.at("false"):
		return p.take()
	}
	return p.expectKind(number, "a value")
}

func (p *parser) call(name string) string {
	callee := p.read(name)
	if strings.Contains(builtins, "func "+prefixed(name)+"(") {
		callee = prefixed(name)
	}
	if scalar := scalars[name]; scalar != "" {
		callee = scalar
	}
	p.expect("(")
	return callee + "(" + strings.Join(p.commaList(")", p.expression), ", ") + ")"
}

// structLiteral is tried for any capitalised name before "{", even at the end of a condition.
func (p *parser) structLiteral(name string) string {
	fields := p.structs[name]
	if fields == nil {
		p.refuse(`%s before "{" reads as a struct literal, but is no struct`, name)
	}
	p.expect("{")
	values := p.commaList("}", p.expression)
	if len(values) != len(fields) {
		p.refuse("%s has %d fields", name, len(fields))
	}
	return "(" + p.declared(name) + "{" + strings.Join(values, ", ") + "})"
}
