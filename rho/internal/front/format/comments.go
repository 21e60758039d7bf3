package format

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
)

// documentation is the comments of one node, by where they are printed.
type documentation struct {
	above, afterBrace, trailing []diag.Span
	// start is where the node begins in the source, with the comments above it.
	start int
}

func (p *printer) claimDoc(node *syntax.Node) documentation {
	doc := documentation{start: node.Span.Start}
	for _, comment := range node.DocComments {
		p.placed[comment.Start] = true
		switch {
		case comment.Start < node.Span.Start:
			doc.above, doc.start = append(doc.above, comment), min(doc.start, comment.Start)
		case comment.Start < node.Span.End:
			doc.afterBrace = append(doc.afterBrace, comment)
		case len(doc.trailing) > 0 && isLineComment(doc.trailing[len(doc.trailing)-1].Text()):
			// Only a separator on a line of its own allows this. Nothing can follow "//", so the earlier ones go above.
			doc.above = slices.Concat(doc.above, doc.afterBrace, doc.trailing)
			doc.afterBrace, doc.trailing = nil, []diag.Span{comment}
		default:
			doc.trailing = append(doc.trailing, comment)
		}
	}
	return doc
}

// looseComments prints the comments before an offset that document nothing, and reports whether there were any.
func (p *printer) looseComments(offset int) (printed bool) {
	for ; len(p.comments) > 0 && p.comments[0].Start < offset; p.comments = p.comments[1:] {
		if comment := p.comments[0]; !p.placed[comment.Start] {
			p.keepBlankLine(comment.Start)
			p.commentLine(comment)
			p.end, printed = max(p.end, comment.End), true
		}
	}
	return printed
}

// pass notes that everything before an offset has been printed.
func (p *printer) pass(offset int) {
	for len(p.comments) > 0 && p.comments[0].Start < offset {
		p.comments = p.comments[1:]
	}
	p.end = offset
}

var emptyLine = regexp.MustCompile(`\n[ \t\v\f]*\n`)

// keepBlankLine keeps one of the blank lines that the author left before an offset.
func (p *printer) keepBlankLine(offset int) {
	if p.end < offset && emptyLine.MatchString(p.file.Source.Text[p.end:offset]) {
		p.blankLine()
	}
}

func (p *printer) trail(comments []diag.Span) {
	for _, comment := range comments {
		p.writeTrailing(trimLineEnds(comment.Text()))
		p.end = comment.End
	}
}

// commentLine gives a comment a line of its own. The later lines of a block comment move with its first.
func (p *printer) commentLine(comment diag.Span) {
	p.newLine()
	first, rest, more := strings.Cut(trimLineEnds(comment.Text()), "\n")
	p.write(first)
	if !more {
		return
	}
	before := comment.Source.Text[:comment.Start]
	oldIndent := leadingSpace(before[strings.LastIndexByte(before, '\n')+1:])
	for line := range strings.SplitSeq(rest, "\n") {
		p.newLine()
		p.write(line[min(oldIndent, leadingSpace(line)):])
	}
}

func leadingSpace(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func isLineComment(text string) bool { return strings.HasPrefix(text, "//") }

func trimLineEnds(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return strings.Join(lines, "\n")
}
