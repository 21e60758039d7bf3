package lsp

import (
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
)

// tokenType is an index into tokenTypes.
type tokenType uint32

const (
	keywordToken tokenType = iota
	commentToken
	stringToken
	numberToken
	namespaceToken
	typeToken
	structToken
	enumToken
	enumMemberToken
	interfaceToken
	methodToken
	eventToken
	propertyToken
	variableToken
	decoratorToken
)

var tokenTypes = []string{
	"keyword", "comment", "string", "number", "namespace", "type", "struct", "enum", "enumMember",
	"interface", "method", "event", "property", "variable", "decorator",
}

const (
	declarationModifier uint32 = 1 << iota
	readonlyModifier
	deprecatedModifier
	defaultLibraryModifier
)

var tokenModifiers = []string{"declaration", "readonly", "deprecated", "defaultLibrary"}

type colour struct {
	tokenType
	modifiers uint32
}

func colourOf(s *symbol) colour {
	c := colour{tokenType: s.kind.token}
	if s.kind == constantKind {
		c.modifiers |= readonlyModifier
	}
	if s.isDeprecated() {
		c.modifiers |= deprecatedModifier
	}
	return c
}

// nameColours is by the offset at which each word ends.
func (r *fileRequest) nameColours() map[int]colour {
	colours := make(map[int]colour, len(r.all)+len(r.references))
	qualified := func(name diag.Span, last colour) {
		for token, isComment := range r.tree.Tokens(name.Start) {
			if token.End >= name.End {
				break
			} else if !isComment && token.Text() != "." {
				colours[token.End] = colour{tokenType: namespaceToken}
			}
		}
		colours[name.End] = last
	}
	for _, decl := range r.tree.Decls {
		if header, ok := decl.(*syntax.Header); ok && header.Name.Text != "" && !strings.HasPrefix(header.Name.Span.Text(), `"`) {
			qualified(header.Name.Span, colour{tokenType: namespaceToken})
		}
	}
	for _, use := range r.references {
		if m := (mention{use.Span, r.view.declaredAt(use.Target), &use}); m.implied() != nil {
			qualified(use.Span, colour{tokenType: structToken})
		} else if m.symbol != nil {
			qualified(use.Span, colourOf(m.symbol))
		}
	}
	for _, s := range r.all {
		if s.hasOwnName() {
			c := colourOf(s)
			colours[s.Name.Span.End] = colour{c.tokenType, c.modifiers | declarationModifier}
		}
		for _, a := range s.Annotations {
			colours[a.Span.Start+len("@")], colours[a.Name.Span.End] = colour{tokenType: decoratorToken}, colour{tokenType: decoratorToken}
		}
	}
	return colours
}

func (s *server) semanticTokens(r *fileRequest) (any, error) {
	colours, data, previous := r.nameColours(), []uint32{}, position{}
	for token, isComment := range r.tree.Tokens(0) {
		c, isName := colours[token.End]
		switch text := token.Text(); {
		case isName:
		case isComment:
			c.tokenType = commentToken
		case text[0] == '"':
			c.tokenType = stringToken
		case '0' <= text[0] && text[0] <= '9':
			c.tokenType = numberToken
		case syntax.IsBuiltinType(text):
			c = colour{typeToken, defaultLibraryModifier}
		case !syntax.IsKeyword(text):
			continue
		}
		// Not every editor takes a token of several lines.
		start := token.Start
		for line := range strings.SplitSeq(token.Text(), "\n") {
			if at := r.position(start); line != "" {
				if at.Line != previous.Line {
					previous.Character = 0
				}
				data, previous = append(data, at.Line-previous.Line, at.Character-previous.Character, width(line), uint32(c.tokenType), c.modifiers), at
			}
			start += len(line) + 1
		}
	}
	return object{"data": data}, nil
}
