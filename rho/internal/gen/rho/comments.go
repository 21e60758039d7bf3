package rho

import (
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// document writes a comment, and what annotations say. Rho has no mark for what is deprecated.
func (g *generator) document(doc, deprecated string, notes ...string) {
	g.Comment(doc)
	g.Comment(strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), " "))
	if deprecated != "" {
		g.Comment("Deprecated: " + deprecated)
	}
}

func (g *generator) documentField(field *model.Field) {
	notes := []string{model.MeasuresText(field.Unit(), field.Type, field.Range())}
	if field.Default() != nil {
		notes = append(notes, "Default: "+model.ValueText(field.Type, field.Default())+".")
	}
	g.document(field.Doc, field.Deprecated(), notes...)
}
