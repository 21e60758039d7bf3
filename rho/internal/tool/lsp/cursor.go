package lsp

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// cursor is what surrounds the place where something is being typed.
type cursor struct {
	// typed covers the name so far, with any dots, or the text so far of a string.
	typed               diag.Span
	inString, inComment bool
	// before holds the tokens of the declaration up to there, and line those of them that are on its line.
	before, line []diag.Span
	// block is the symbol within whose braces it is, and member the last one that began there. Either may be nil.
	block, member *symbol
}

func newCursor(o *outline, offset int) *cursor {
	source, from := o.tree.Source, 0
	c := &cursor{typed: diag.Span{Source: source, Start: offset, End: offset}}
	for _, decl := range o.tree.Decls {
		if start := decl.Base().Span.Start; start < offset {
			from = start
		}
	}
	for token, isComment := range o.tree.Tokens(from) {
		text := token.Text()
		switch {
		case token.Start >= offset:
		case isComment:
			c.inComment = offset < token.End || offset == token.End && (text[1] == '/' || !strings.HasSuffix(text[2:], "*/"))
			continue
		case text[0] == '"' && (offset < token.End || offset == token.End && (len(text) == 1 || text[len(text)-1] != '"')):
			c.inString, c.typed.Start = true, token.Start+1
		default:
			c.before = append(c.before, token)
			continue
		}
		break
	}
	for last := len(c.before) - 1; !c.inString && last >= 0 && c.before[last].End >= c.typed.Start && isNamePart(c.before[last].Text()); last-- {
		c.typed.Start, c.before = c.before[last].Start, c.before[:last]
	}
	lineStart := strings.LastIndexByte(source.Text[:c.typed.Start], '\n') + 1
	c.line = c.tokensFrom(lineStart)
	c.descend(o.top)
	return c
}

func isNamePart(token string) bool {
	c, _ := utf8.DecodeRuneInString(token)
	return c == '.' || c == '_' || unicode.IsLetter(c)
}

func (c *cursor) tokensFrom(offset int) []diag.Span {
	i, _ := slices.BinarySearchFunc(c.before, offset, func(token diag.Span, offset int) int { return token.Start - offset })
	return c.before[i:]
}

// descend goes by braces, and not by where a symbol ends, as one that is half typed ends at its last token.
func (c *cursor) descend(symbols []*symbol) {
	c.member = nil
	for _, s := range symbols {
		if s.Span.Start < c.typed.Start {
			c.member = s
		}
	}
	if c.member == nil || len(c.before) == 0 || c.member.Span.Start < c.before[0].Start {
		c.member = nil
		return
	}
	depth := 0
	for _, token := range c.tokensFrom(c.member.Span.Start) {
		switch token.Text() {
		case "{":
			depth++
		case "}":
			if depth--; depth <= 0 {
				c.member = nil
				return
			}
		}
	}
	if depth > 0 && c.member.kind.hasBraces() {
		c.block = c.member
		c.descend(c.block.children)
	}
}

func (k *kind) hasBraces() bool {
	return slices.Contains([]*kind{enumKind, flagsKind, messageKind, unionKind, serviceKind, rpcKind, eventKind, blockKind, extensionsKind}, k)
}

// previous returns the token that many before the name, on its line, or "".
func (c *cursor) previous(steps int) string {
	if steps > len(c.line) {
		return ""
	}
	return c.line[len(c.line)-steps].Text()
}

// annotation returns the name of the one within whose parentheses the cursor is, or "".
func (c *cursor) annotation() string {
	for steps := 1; c.previous(steps) != "" && c.previous(steps) != ")"; steps++ {
		if c.previous(steps) == "(" && c.previous(steps+2) == "@" {
			return c.previous(steps + 1)
		}
	}
	return ""
}

func (c *cursor) memberIs(kinds ...*kind) bool {
	return c.member != nil && slices.Contains(kinds, c.member.kind)
}
