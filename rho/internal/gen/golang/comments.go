package golang

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/startup"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

var likeADirective = startup.Regexp(`(?m)^([ \t]*go:)([a-z])`)

// printDoc prints a user's documentation, or else the given sentence.
func (g *generator) printDoc(doc, otherwise string, args ...any) {
	if doc == "" && otherwise != "" {
		doc = fmt.Sprintf(otherwise, args...)
	}
	// staticcheck would take a line that begins so for a misspelt directive.
	if strings.Contains(doc, "go:") {
		doc = likeADirective().ReplaceAllString(doc, "$1 $2")
	}
	// Anywhere in a file, gofmt would take this for a build constraint.
	for _, line := range emit.CommentLines(strings.ReplaceAll(doc, "+build", "+ build")) {
		if line = strings.TrimRightFunc(line, unicode.IsSpace); line == "" {
			g.out.Line("//")
		} else {
			g.out.Line("// ", line)
		}
	}
}

// deprecatable is a declaration, a field or an enum's value.
type deprecatable interface{ Deprecated() string }

// printMarkedDoc is printDoc for something that may be deprecated.
func (g *generator) printMarkedDoc(of deprecatable, doc, otherwise string, args ...any) {
	if doc == "" && otherwise != "" {
		doc = fmt.Sprintf(otherwise, args...)
	}
	g.printDoc(marked(doc, of), "")
}

// memberDoc returns the comment of a field or an arm, with its unit and range.
func memberDoc(member *model.Field, doc string) string {
	if measures := model.MeasuresText(member.Unit(), member.Type, member.Range()); measures != "" {
		doc = paragraphs(doc, measures)
	}
	return marked(doc, member)
}

// marked adds the paragraph by which Go's tools know what is deprecated.
func marked(doc string, of deprecatable) string {
	if of.Deprecated() == "" {
		return doc
	}
	return paragraphs(doc, "Deprecated: "+diag.Printable(of.Deprecated()))
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}
