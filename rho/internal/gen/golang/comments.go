package golang

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

var likeADirective = regexp.MustCompile(`(?m)^([ \t]*go:)([a-z])`)

// printDoc prints a user's documentation, or else the given sentence.
func (g *generator) printDoc(doc, otherwise string, args ...any) {
	if doc == "" && otherwise != "" {
		doc = fmt.Sprintf(otherwise, args...)
	}
	if strings.Contains(doc, "\n") {
		g.extraPasses = 2
	}
	// staticcheck would take a line that begins so for a misspelt directive.
	if strings.Contains(doc, "go:") {
		doc = likeADirective.ReplaceAllString(doc, "$1 $2")
	}
	// Anywhere in a file, gofmt would take this for a build constraint.
	g.out.Comment(strings.ReplaceAll(doc, "+build", "+ build"))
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

// printMemberDoc is printMarkedDoc for a field or an arm, with its unit and range.
func (g *generator) printMemberDoc(member *model.Field, doc string) {
	g.printMarkedDoc(member, paragraphs(doc, model.MeasuresText(member.Unit(), member.Type, member.Range())), "")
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
