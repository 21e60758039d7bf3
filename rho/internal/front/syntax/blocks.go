package syntax

import (
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// parseOpening takes a declaration's keyword and name.
func (p *parser) parseOpening() Node {
	node, keyword := p.begin(), p.tok.text
	p.advance()
	if p.onNewLine() && p.atBlock() {
		p.missing("a name after %q", keyword)
	} else if node.Name = p.takeWord(); node.Name.Text == "" {
		p.expected("a name after " + strconv.Quote(keyword))
	}
	return node
}

// parseBody parses "{", members and "}", and finishes the node. The member
// function must move on, and holds says which keywords may begin a member.
func (p *parser) parseBody(node *Node, member func(), holds ...string) {
	defer p.finish(node)
	p.parseAnnotations(node)
	if !p.at("{") {
		if node.Name.Text != "" {
			p.expected(`"{" after ` + strconv.Quote(node.Name.Text))
		}
		for !p.at("{") && !p.at("}") && !p.onNewLine() {
			p.advance()
		}
		if !p.at("{") {
			p.skipToDeclaration()
			return
		}
	}
	opening := p.here()
	p.advance()
	p.takeTrailingDoc(node)
	for !p.accept("}") {
		if p.tok.kind == endOfFile || p.inFirstColumn() && p.atStrayDeclaration(holds) {
			p.report.Errorf(opening, `this "{" is never closed`)
			return
		}
		if p.atStrayDeclaration(holds) {
			p.skipNestedDeclaration()
		} else if p.atAnnotation() {
			p.skipStrayAnnotation()
		} else {
			member()
		}
	}
}

func (p *parser) parseMessage() *Message {
	message := &Message{Node: p.parseOpening()}
	p.parseFields(message)
	return message
}

func (p *parser) parseFields(message *Message) {
	reported := false
	p.parseBody(&message.Node, func() {
		start, isLate, mistakes, field := p.here(), message.Extensions != nil && !reported, p.report.Errors(), &Member{}
		if !p.atExtensions() {
			field = p.parseField()
			message.Fields = appendMember(message.Fields, field)
		} else if block := p.parseExtensions(); message.Extensions == nil {
			message.Extensions = block
		}
		if reported = reported || isLate; isLate {
			var fixes []diag.Fix
			if field.Type != nil && p.report.Errors() == mistakes && strings.HasSuffix(message.Extensions.Span.Text(), "}") {
				fixes = heldField{field, message}.toExtensions(false)
			}
			p.report.Settlef(start, diag.Note{Span: message.Extensions.Name.Span, Message: "the block is here"}, fixes,
				"nothing follows the extensions block, as older writers stop within it; move this to the end of the block")
		}
	})
}

func (p *parser) atExtensions() bool { return p.at("extensions") && p.after(p.tok).text == "{" }

func (p *parser) parseExtensions() *Message {
	block := &Message{Node: p.begin()}
	p.file.Extended = true
	block.Name = p.takeWord()
	p.parseBody(&block.Node, func() {
		if p.atExtensions() {
			p.skipExtensions("extensions do not nest; add the fields to the end of this block")
		} else if field := p.parseField(); field.Reserved != nil && field.Name.Text != "" {
			p.report.Suggestf(field.Span, diag.Remove(field.Span), "extensions grow at their end, and need no reserved bytes; remove this, or move it before the block")
		} else {
			block.Fields = appendMember(block.Fields, field)
		}
	})
	return block
}

func (p *parser) skipExtensions(why string) {
	p.report.Errorf(p.here(), "%s", why)
	p.advance()
	p.skipToken()
}

func (p *parser) parseUnion() *Union {
	mistakes := p.report.Errors()
	union := &Union{Node: p.parseOpening()}
	p.parseBody(&union.Node, func() {
		if p.atExtensions() {
			p.skipExtensions(`a union has no extensions; write "reserved N" to keep room for later arms of up to N bytes`)
		} else {
			union.Arms = appendMember(union.Arms, p.parseArm())
		}
	})
	union.Broken = p.report.Errors() > mistakes
	return union
}

func (p *parser) parseEnum() Decl {
	if what := p.ordinaryEnum(); what == unnumberedEnum {
		return p.parseNearMiss(what, `write "= N" after each value`)
	} else if what != "" {
		return p.parseOrdinary(what)
	}
	return p.parseValues()
}

// parseValues parses an enum or flags.
func (p *parser) parseValues() *Enum {
	mistakes := p.report.Errors()
	enum := &Enum{Flags: p.at("flags")}
	enum.Node = p.parseOpening()
	if p.parseAnnotations(&enum.Node); p.accept(":") {
		p.file.Extended = true
		if p.at("{") {
			p.missing("a type for %q, such as u8", enum.Name.Text)
		} else {
			enum.Type = p.parseType(enum.Name)
		}
	}
	p.parseBody(&enum.Node, func() { enum.Values = appendMember(enum.Values, p.parseEnumValue()) })
	enum.Broken = p.report.Errors() > mistakes
	return enum
}

func appendMember(members []*Member, member *Member) []*Member {
	if member.Name.Text == "" {
		return members
	}
	return append(members, member)
}

func (p *parser) parseRPC() *RPC {
	rpc := &RPC{Node: p.parseOpening()}
	if p.at("(") {
		p.report.Errorf(p.here(), "an rpc declares its own messages; write rpc %s { request { … } response { … } }", rpc.Name.Text)
		p.advance()
		p.skipMember()
		p.finish(&rpc.Node)
		return rpc
	}
	p.parseBody(&rpc.Node, func() {
		if p.atExtensions() {
			p.skipExtensions("extensions belong to a message; move this to the end of the request, response or error")
			return
		}
		if p.atTransfer() {
			rpc.Transfers = append(rpc.Transfers, p.parseTransfer())
			return
		}
		if !p.atRPCBlock() {
			p.expectedWord("request", "response", "error", "upload", "download")
			p.skipToken()
			p.skipMember()
			return
		}
		rpc.Blocks = append(rpc.Blocks, p.parseRPCBlock())
	})
	return rpc
}

func (p *parser) atRPCBlock() bool { return p.at("request") || p.at("response") || p.at("error") }

func (p *parser) parseRPCBlock() *Message {
	block := &Message{Node: p.begin()}
	block.Name = p.takeWord()
	if p.at("{") || p.atAnnotation() {
		p.parseFields(block)
		return block
	}
	// As in "request: R", "request R" or "request(R)".
	at, typeName := p.here(), ""
	for !p.at("{") && !p.atMemberEnd() && !p.atRPCBlock() && !p.atTransfer() {
		if p.tok.kind == word && typeName == "" {
			typeName = p.takeDottedName().Text
		} else {
			p.advance()
		}
	}
	if typeName == "" || p.at("{") {
		p.report.Errorf(at, `expected "{" after %q`, block.Name.Text)
	} else {
		meant := block.Name.Text + " { value: " + typeName + " }"
		p.report.Suggestf(at, Rewrite(p.since(block.Span.Start), meant), "an rpc declares its own messages; write %s", meant)
	}
	if p.at("{") {
		p.parseFields(block)
	} else {
		p.finish(&block.Node)
	}
	return block
}

func (p *parser) parseAttribute() *Attribute {
	attribute := &Attribute{Node: p.begin()}
	defer p.finish(&attribute.Node)
	attribute.ReadOnly = p.accept("readonly")
	if !p.expect("attribute", `after "readonly"`) {
		p.skipMember()
		return attribute
	}
	attribute.Name, attribute.Type = p.parseNameAndType("attribute")
	if p.at("=") {
		equals, fixes := p.here(), []diag.Fix(nil)
		if value := p.parseDefault(); value != nil {
			fixes = diag.Replace(value.Clause, "")
		}
		p.report.Suggestf(equals, fixes, "an attribute has no default, as both of its rpcs carry the value; remove it")
	}
	p.parseAnnotations(&attribute.Node)
	return attribute
}
