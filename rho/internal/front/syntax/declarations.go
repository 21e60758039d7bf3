package syntax

import (
	"maps"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

type keywordKind uint8

const (
	// lineKeyword begins a header line, or a declaration with no braces.
	lineKeyword keywordKind = iota + 1
	blockKeyword
	ordinaryKeyword
)

var keywords = map[string]keywordKind{
	"module": lineKeyword, "namespace": lineKeyword, "include": lineKeyword, "import": lineKeyword, "feature": lineKeyword,
	"const": lineKeyword, "type": lineKeyword, "attribute": lineKeyword, "readonly": lineKeyword,
	"enum": blockKeyword, "message": blockKeyword, "union": blockKeyword, "rpc": blockKeyword, "service": blockKeyword,
	"fn": ordinaryKeyword, "extern": ordinaryKeyword, "struct": ordinaryKeyword,
	"route": ordinaryKeyword, "let": ordinaryKeyword, "var": ordinaryKeyword,
}

// IsKeyword reports whether a word has a meaning of its own somewhere. None is reserved.
func IsKeyword(word string) bool {
	switch word {
	case "flags", "event", "request", "response", "error", "upload", "download", "extensions", "reserved", "true", "false":
		return true
	}
	return keywords[word] != 0
}

// foreignKeywords maps the habits of C and protobuf to what to write instead.
var foreignKeywords = map[string]string{
	"package": `write "namespace"`,
	"flags":   `flags have an unsigned type; write "flags Name: u8 { … }"`,
	"event":   `an event belongs to a service; write "service Name { event … }"`,
	"typedef": `write "type Name = …"`,
	"syntax":  "that is protobuf, and a .rho file has no syntax line",
	"edition": "that is protobuf, and a .rho file has no edition line",
	"option":  "that is protobuf, and a .rho file has no options",
	"#":       `a comment starts with "//", and an include has no "#"`,
}

func (p *parser) parseFile() {
	for p.tok.kind != endOfFile {
		if !p.accept(";") {
			p.parseDeclaration()
		}
	}
}

// parseDeclaration adds one declaration to the file, and always moves on.
func (p *parser) parseDeclaration() {
	if p.atAnnotation() {
		p.skipStrayAnnotation()
		return
	}
	if p.atFlags() {
		p.file.Decls = append(p.file.Decls, p.parseValues())
		return
	}
	var decl Decl
	switch p.tok.text {
	case "module", "namespace", "include", "import", "feature":
		decl = p.parseHeader()
	case "const":
		decl = p.parseConst()
	case "type":
		decl = p.parseAlias()
	case "enum":
		decl = p.parseEnum()
	case "message":
		decl = p.parseMessage()
	case "union":
		decl = p.parseUnion()
	case "rpc":
		decl = p.parseRPC()
	case "attribute", "readonly":
		decl = p.parseAttribute()
	case "service":
		decl = p.parseService()
	case "fn", "extern", "struct", "route", "let", "var":
		decl = p.parseOrdinary("")
	default:
		p.reportUnknownDeclaration()
		p.advance()
		p.skipToDeclaration()
		return
	}
	p.file.Decls = append(p.file.Decls, decl)
}

func (p *parser) reportUnknownDeclaration() {
	hint, fixes := foreignKeywords[p.tok.text], []diag.Fix(nil)
	if hint != "" && !p.report.Full() {
		fixes = p.declarationFixes()
	} else if closest := diag.Closest(p.tok.text, maps.Keys(keywords)); closest != "" {
		hint, fixes = "did you mean "+strconv.Quote(closest)+"?", diag.Replace(p.here(), closest)
	}
	next := p.after(p.tok)
	p.file.Lost = append(p.file.Lost, next.text)
	p.file.Damaged = p.file.Damaged || next.kind == quoted || next.text == "include"
	if hint == "" {
		p.expected("a declaration")
		return
	}
	p.report.Suggestf(p.here(), fixes, "expected a declaration, found %q; %s", p.tok.text, hint)
}

// atDeclaration reports whether a keyword is being used as one here, and not as a name.
func (p *parser) atDeclaration() bool {
	if keywords[p.tok.text] == 0 {
		return p.atFlags()
	}
	next := p.after(p.tok)
	return next.kind == word || next.kind == quoted
}

// atBlock reports whether a declaration with braces begins here, which cannot be a field or ordinary code.
func (p *parser) atBlock() bool {
	if keywords[p.tok.text] != blockKeyword {
		return p.atFlags()
	}
	name := p.after(p.tok)
	next := p.after(name).text
	return name.kind == word && (next == "{" || next == "@" || next == ":" && p.at("enum"))
}

// atFlags asks for more than the keyword, since flags may be a variable of ordinary code.
func (p *parser) atFlags() bool {
	if !p.at("flags") {
		return false
	}
	name := p.after(p.tok)
	return name.kind == word && p.after(name).text == ":"
}

func (p *parser) parseHeader() *Header {
	header := &Header{Node: p.begin(), Keyword: p.tok.text}
	p.advance()
	ok := false
	path := p.tok
	if p.at("public") || p.at("weak") {
		path = p.after(path)
	}
	switch {
	case path.kind == quoted && strings.HasSuffix(path.text, `.proto"`) && header.Keyword != "feature" && header.Keyword != "include":
		p.report.Errorf(header.Span, "%s is protobuf, which a schema cannot read; declare its messages in a .rho file, and include that", path.text)
		p.advance()
	case header.Keyword == "include" || header.Keyword == "feature":
		header.Name, ok = p.parsePath(header.Keyword)
	case header.Keyword == "import" && p.tok.kind == quoted:
		p.report.Suggestf(header.Span, diag.Replace(p.since(header.Span.Start), "include"), `"import" belongs to ordinary code; write include %s`, p.tok.text)
	case p.onNewLine() && p.atDeclaration():
		p.missing("a name after %q", header.Keyword)
	case header.Keyword == "module" && p.tok.kind == number:
		// A module is often named after its file, which may begin with a digit.
		header.Name, ok = p.parseRestOfName()
	default:
		header.Name, ok = p.parseDottedName("a name after " + strconv.Quote(header.Keyword))
	}
	if !ok {
		p.file.Damaged = true
		p.skipToDeclaration()
	}
	p.finish(&header.Node)
	return header
}

func (p *parser) parsePath(keyword string) (Name, bool) {
	if p.tok.kind != quoted {
		p.expected("a string in double quotes after " + strconv.Quote(keyword))
		return Name{}, false
	}
	if p.tok.unclosed {
		return Name{}, false
	}
	path := p.tok.text[1 : len(p.tok.text)-1]
	if keyword == "include" && (path == "" || strings.Contains(path, `\`)) {
		p.report.Suggestf(p.here(), p.slashesFix(), `an include names a file, with "/" between folders on every system`)
		return Name{}, false
	}
	name := Name{Text: path, Span: p.here()}
	p.advance()
	return name, true
}

func (p *parser) parseConst() Decl {
	start := p.cursor
	decl := &Const{Node: p.begin()}
	p.advance()
	if decl.Name = p.takeWord(); decl.Name.Text != "" && p.accept(":") {
		if decl.Type = p.tryType(); decl.Type != nil {
			p.tryAnnotations(&decl.Node)
			ok := p.accept("=")
			if ok {
				decl.Value, ok = p.tryLiteral()
			}
			if p.tryAnnotations(&decl.Node); ok && p.atLineEnd() {
				p.finish(&decl.Node)
				return decl
			}
		}
	}
	p.cursor = start
	return p.parseNearMiss(`a constant that is not of the form "const NAME: type = literal"`, "give it a type, and write its value as one literal")
}

func (p *parser) parseAlias() Decl {
	start := p.cursor
	decl := &Alias{Node: p.begin()}
	p.advance()
	decl.Name = p.takeWord()
	if p.tryAnnotations(&decl.Node); decl.Name.Text != "" && p.accept("=") {
		if decl.Type = p.tryType(); decl.Type != nil {
			p.takeOptional(decl.Type)
			if p.tryAnnotations(&decl.Node); p.atLineEnd() {
				p.file.Extended = p.file.Extended || decl.Type.Optional != nil
				p.finish(&decl.Node)
				return decl
			}
		}
	}
	p.cursor = start
	return p.parseNearMiss("a type of ordinary code", `write it as "type Name = type", with a type that a field can have`)
}

// tryAnnotations leaves alone an "@" that may be ordinary code's.
func (p *parser) tryAnnotations(node *Node) {
	if p.atAnnotation() {
		p.parseAnnotations(node)
	}
}

func (p *parser) atLineEnd() bool { return p.onNewLine() || p.at(";") || p.atDeclaration() }
