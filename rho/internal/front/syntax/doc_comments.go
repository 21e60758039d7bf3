package syntax

import (
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// begin starts a node at the current token, with the comments directly above it.
func (p *parser) begin() Node {
	above := p.gap[p.trailingCount():]
	first, next := len(above), p.tok.start
	for first > 0 && p.lineBreaks(above[first-1].End, next) <= 1 {
		first--
		next = above[first].Start
	}
	return Node{Span: p.here(), Doc: docText(above[first:]), DocComments: slices.Clip(above[first:])}
}

// finish ends a node at the previous token, and takes a separator and trailing comments after it.
func (p *parser) finish(node *Node) {
	node.Span = p.since(node.Span.Start)
	p.takeTrailingDoc(node)
	if p.accept(",") || p.accept(";") {
		p.takeTrailingDoc(node)
	}
}

func (p *parser) takeTrailingDoc(node *Node) {
	trailing := p.gap[:p.trailingCount()]
	node.DocComments = append(node.DocComments, trailing...)
	text := docText(trailing)
	if node.Doc != "" && text != "" {
		node.Doc += "\n"
	}
	node.Doc += text
}

// trailingCount counts the comments that belong to the previous token's line.
// A comment between two things on one line belongs to the second.
func (p *parser) trailingCount() int {
	if len(p.gap) == 0 || p.previousEnd == 0 || !p.onNewLine() && p.tok.kind == word {
		return 0
	}
	count, end := 0, p.previousEnd
	for count < len(p.gap) && p.lineBreaks(end, p.gap[count].Start) == 0 {
		end = p.gap[count].End
		count++
	}
	return count
}

// docText returns what the comments say, without their markers.
func docText(comments []diag.Span) string {
	var lines []string
	for _, span := range comments {
		if body, isLine := strings.CutPrefix(span.Text(), "//"); isLine {
			lines = append(lines, strings.TrimPrefix(strings.TrimLeft(body, "/"), " "))
			continue
		}
		body := strings.Trim(strings.TrimSuffix(span.Text()[2:], "*/"), "*")
		for line := range strings.SplitSeq(body, "\n") {
			line = strings.TrimSpace(line)
			if line == "*" {
				line = ""
			}
			lines = append(lines, strings.TrimPrefix(line, "* "))
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}
