package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// MaxFileSize is the size of the largest file that Parse accepts.
const MaxFileSize = 16 << 20

// Parse parses a file as an editor saved it. The tree is never nil: after a
// mistake it holds what could be made out. Every diagnostic is an error.
func Parse(path string, data []byte) (*File, diag.List) {
	var report diag.Reporter
	source, ok := decode(path, data, &report)
	file := &File{Source: source, Damaged: true}
	if ok {
		file = parse(source, &report)
	}
	file.Mistakes = report.Findings()
	return file, report.List()
}

func parse(source *diag.Source, report *diag.Reporter) *File {
	p := parser{file: &File{Source: source}, text: source.Text, report: report}
	p.advance()
	p.parseFile()
	return p.file
}

// cursor is the parser's place, which it may save and go back to.
type cursor struct {
	tok token
	// previousEnd is where the token before tok ends.
	previousEnd int
	// gap holds the comments between the two.
	gap []diag.Span
}

type parser struct {
	cursor
	file   *File
	text   string
	report *diag.Reporter
	// scanned is the furthest offset reached, so that going back reports nothing twice.
	scanned int
}

func (p *parser) advance() {
	p.previousEnd, p.gap = p.tok.end(), nil
	for {
		p.tok = scan(p.text, p.tok.end())
		if p.tok.end() > p.scanned {
			p.scanned = p.tok.end()
			p.noteToken()
		}
		if p.report.Full() {
			p.file.Damaged = true
			p.tok = token{start: len(p.text)}
		}
		if !p.tok.isTrivia() {
			return
		}
		if p.tok.kind == comment {
			p.gap = append(p.gap, p.here())
		}
	}
}

// noteToken keeps a comment, and reports what is wrong with a token wherever it stands.
func (p *parser) noteToken() {
	switch {
	case p.tok.kind == oddSpace:
		p.report.Suggestf(p.here(), p.oddSpaceFixes(), "%s; type a plain space, or remove it", describeCharacter(p.tok.text))
	case p.tok.kind == comment && p.tok.unclosed:
		p.file.Damaged = true
		p.report.Errorf(p.here(), `this comment is never closed by "*/"`)
	case p.tok.kind == comment:
		p.file.Comments = append(p.file.Comments, p.here())
	case p.tok.unclosed:
		p.report.Errorf(p.here(), "this string is not closed on its line")
	}
}

// after returns the token that follows t, without moving.
func (p *parser) after(t token) token {
	for {
		if t = scan(p.text, t.end()); !t.isTrivia() {
			return t
		}
	}
}

func (p *parser) at(text string) bool { return p.tok.text == text }

func (p *parser) accept(text string) bool {
	if !p.at(text) {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(text, where string) bool {
	if p.accept(text) {
		return true
	}
	p.expected(strconv.Quote(text) + " " + where)
	return false
}

// expected reports that the current token is not what the grammar needs.
func (p *parser) expected(what string) {
	at, found := p.here(), strconv.Quote(p.tok.text)
	switch {
	case p.tok.kind == endOfFile:
		at, found = p.span(p.previousEnd, p.previousEnd), "the end of the file"
	case p.tok.kind == quoted:
		found = "a string"
	case p.tok.kind == symbol && p.tok.text[0] >= utf8.RuneSelf:
		found = describeCharacter(p.tok.text)
	}
	p.report.Errorf(at, "expected %s, found %s", what, found)
}

// missing reports that nothing follows the previous token, where the current one begins something else.
func (p *parser) missing(format string, args ...any) {
	p.report.Errorf(p.span(p.previousEnd, p.previousEnd), "expected %s", fmt.Sprintf(format, args...))
}

func (p *parser) span(start, end int) diag.Span {
	return diag.Span{Source: p.file.Source, Start: start, End: end}
}

func (p *parser) here() diag.Span { return p.span(p.tok.start, p.tok.end()) }

// since returns the span from start to the end of the previous token.
func (p *parser) since(start int) diag.Span { return p.span(start, max(start, p.previousEnd)) }

// onNewLine reports whether the current token is the first of its line.
func (p *parser) onNewLine() bool {
	return p.previousEnd == 0 || p.tok.kind == endOfFile || p.lineBreaks(p.previousEnd, p.tok.start) > 0
}

func (p *parser) inFirstColumn() bool { return p.tok.start == 0 || p.text[p.tok.start-1] == '\n' }

func (p *parser) lineBreaks(from, to int) int { return strings.Count(p.text[from:to], "\n") }
