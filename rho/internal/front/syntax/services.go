package syntax

import (
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// memberKeywords may begin a member of a service.
var memberKeywords = []string{"rpc", "attribute", "readonly", "event"}

func (p *parser) parseService() *Service {
	service := &Service{Node: p.parseOpening()}
	p.parseAnnotations(&service.Node)
	for more := p.accept(":"); more; more = p.accept(",") {
		parent, ok := p.parseDottedName("the name of a service")
		if !ok {
			break
		}
		service.Parents = append(service.Parents, parent)
	}
	p.parseBody(&service.Node, func() {
		switch p.tok.text {
		case "rpc":
			service.Members = append(service.Members, p.parseRPC())
		case "attribute", "readonly":
			service.Members = append(service.Members, p.parseAttribute())
		case "event":
			service.Members = append(service.Members, p.parseEvent())
		default:
			p.skipServiceMember()
		}
	}, memberKeywords...)
	return service
}

// atServiceMember reports whether a member's keyword has a name after it on its line, and so is no name itself.
func (p *parser) atServiceMember() bool {
	name := p.after(p.tok)
	return slices.Contains(memberKeywords, p.tok.text) && name.kind == word && p.lineBreaks(p.tok.end(), name.start) == 0
}

func (p *parser) skipServiceMember() {
	if p.atTransfer() {
		p.report.Errorf(p.here(), "%q stands within an rpc; write rpc Name { %[1]s }", p.tok.text)
	} else {
		p.expectedWord("rpc", "attribute", "event")
	}
	p.skipToken()
	p.skipMember()
}

// expectedWord reports that the current token is none of the words that may begin a member.
func (p *parser) expectedWord(words ...string) {
	last := len(words) - 1
	choice := `"` + strings.Join(words[:last], `", "`) + `" or "` + words[last] + `"`
	if closest := diag.Closest(p.tok.text, slices.Values(words)); p.tok.kind == word && closest != "" {
		p.report.Suggestf(p.here(), diag.Replace(p.here(), closest), "expected %s, found %q%s", choice, p.tok.text, diag.DidYouMean(closest))
	} else {
		p.expected(choice)
	}
}

// atEventBlock reports whether an event with braces begins here, which cannot be a field.
func (p *parser) atEventBlock() bool {
	if !p.at("event") {
		return false
	}
	name := p.after(p.tok)
	next := p.after(name).text
	return name.kind == word && (next == "{" || next == "@")
}

func (p *parser) parseEvent() *Event {
	event := &Event{Message: Message{Node: p.begin()}}
	p.file.Extended = true
	p.advance()
	if p.tok.kind == word && (!p.onNewLine() || !p.atBlock() && !p.atServiceMember()) {
		event.Name, _ = p.parseDottedName(`a name after "event"`)
	} else {
		p.missing(`a name after "event"`)
	}
	p.parseAnnotations(&event.Node)
	switch {
	case p.at("{"):
		if dot := strings.LastIndexByte(event.Name.Text, '.'); dot >= 0 {
			bare := event.Name.Text[dot+1:]
			p.report.Suggestf(event.Name.Span, diag.Replace(event.Name.Span, bare),
				"an event with braces declares its message in this namespace; write %q, or drop the braces to name one that exists", bare)
			event.Name.Text = bare
		}
		event.Declares = true
		p.parseFields(&event.Message)
		return event
	case p.at(":") || p.at("("):
		p.report.Errorf(p.here(), `an event has the name of its message; write "event Name" for one that exists, or "event Name { … }" to declare one`)
		event.Name = Name{}
		for !p.onNewLine() && !p.at(";") && !p.at("}") {
			p.skipInBraces()
		}
	}
	p.finish(&event.Node)
	return event
}

func (p *parser) atTransfer() bool { return p.at("upload") || p.at("download") }

func (p *parser) parseTransfer() *Transfer {
	transfer := &Transfer{Node: p.begin()}
	p.file.Extended = true
	transfer.Name = p.takeWord()
	p.parseAnnotations(&transfer.Node)
	if p.at("{") || p.at(":") || p.at("(") || p.at("[") {
		p.report.Errorf(p.here(), "%q stands alone, as it carries plain bytes of any length; put what describes them in the request", transfer.Name.Text)
		for p.skipToken(); !p.atMemberEnd() && !p.atRPCBlock(); {
			p.skipToken()
		}
	}
	p.finish(&transfer.Node)
	return transfer
}
