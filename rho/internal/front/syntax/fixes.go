package syntax

import (
	"strings"
	"unicode"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// Rewrite returns the fix that writes what a message suggests, unless that is nothing or leaves a blank to fill in.
func Rewrite(at diag.Span, suggestion string) []diag.Fix {
	if suggestion == "" || strings.Contains(suggestion, "[<=N]") || strings.HasPrefix(suggestion, "type[") {
		return nil
	}
	return diag.Replace(at, suggestion)
}

// AddHeader returns the fix that adds a line, such as an include, after the file's last header line.
func (f *File) AddHeader(line string) []diag.Fix {
	edit := diag.Edit{Span: diag.Span{Source: f.Source}, Text: line + "\n\n"}
	for _, decl := range f.Decls {
		header, ok := decl.(*Header)
		if !ok {
			continue
		}
		// A comment at the end of that line stays on it.
		end := header.Span.End
		rest := f.Source.Text[end:][:lineLength(f.Source.Text[end:])]
		if trimmed := strings.TrimLeft(rest, " \t;"); trimmed == "" || strings.HasPrefix(trimmed, "//") {
			end += len(rest)
		}
		edit = diag.Edit{Span: diag.Span{Source: f.Source, Start: end, End: end}, Text: "\n" + line}
	}
	return []diag.Fix{{Title: "Add " + line, Edits: []diag.Edit{edit}}}
}

func (p *parser) oddSpaceFixes() []diag.Fix {
	if strings.ContainsFunc(p.tok.text, unicode.IsSpace) {
		return diag.Replace(p.here(), " ", "")
	}
	return diag.Replace(p.here(), "", " ")
}

func (p *parser) slashesFix() []diag.Fix {
	if !strings.Contains(p.tok.text, `\`) {
		return nil
	}
	return diag.Replace(p.here(), strings.NewReplacer(`\\`, "/", `\`, "/").Replace(p.tok.text))
}
