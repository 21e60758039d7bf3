package syntax

import "slices"

// skipToken passes one token, or a whole bracketed group. It returns false if the group never closes.
func (p *parser) skipToken() bool {
	depth := 0
	for {
		switch p.tok.text {
		case "{", "(", "[":
			depth++
		case "}", ")", "]":
			depth--
		case "":
			return depth <= 0
		}
		p.advance()
		if depth <= 0 {
			return true
		}
	}
}

func (p *parser) skipToDeclaration() {
	for p.tok.kind != endOfFile && !p.atBlock() && (!p.onNewLine() || !p.atDeclaration()) {
		if p.tok.kind == word && p.inFirstColumn() && p.tok.start > p.previousEnd {
			return
		}
		p.skipInBraces()
	}
}

func (p *parser) skipToFirstColumn() {
	for p.advance(); p.tok.kind != endOfFile && (!p.inFirstColumn() || !p.atDeclaration()); {
		p.advance()
	}
}

// skipInBraces is skipToken for broken text, where only braces can be trusted to pair up.
func (p *parser) skipInBraces() {
	if p.at("{") {
		p.skipToken()
	} else {
		p.advance()
	}
}

func (p *parser) atMemberEnd() bool { return p.onNewLine() || p.at("}") || p.at(",") || p.at(";") }

// skipMember passes the rest of a broken member, and stops where the next one may begin.
func (p *parser) skipMember() {
	for !p.atMemberEnd() && (p.tok.kind != word || p.after(p.tok).text != ":") {
		p.skipInBraces()
	}
}

// atStrayDeclaration reports whether a declaration begins inside braces that cannot hold it.
func (p *parser) atStrayDeclaration(allowed []string) bool {
	if slices.Contains(allowed, p.tok.text) {
		return false
	}
	return p.atBlock() || p.atEventBlock() || p.inFirstColumn() && p.atDeclaration()
}

// skipNestedDeclaration reports a nested declaration, and keeps its uses from being reported too.
func (p *parser) skipNestedDeclaration() {
	if p.at("event") {
		p.report.Errorf(p.here(), "declarations do not nest; move this event into a service, beside its rpcs")
	} else {
		p.report.Errorf(p.here(), "declarations do not nest; move this %s to the top of the file", p.tok.text)
	}
	p.file.Lost = append(p.file.Lost, p.after(p.tok).text)
	for !p.at("{") && p.tok.kind != endOfFile {
		p.advance()
	}
	p.skipToken()
}
