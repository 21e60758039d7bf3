package syntax

import (
	"cmp"
	"strconv"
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

// End returns the place just after the type and its bounds.
func (t *Type) End() diag.Span {
	if len(t.Bounds) > 0 {
		return diag.After(t.Bounds[len(t.Bounds)-1].Span)
	}
	return diag.After(t.Name.Span)
}

// OptionalFix returns the fix that adds a "?" to a field's type, and drops any default.
func (m *Member) OptionalFix() []diag.Fix {
	edits := []diag.Edit{{Span: m.Type.End(), Text: "?"}}
	if m.Default != nil {
		edits = append(edits, diag.Edit{Span: m.Default.Clause})
	}
	return []diag.Fix{{Title: "Make " + strconv.Quote(m.Name.Text) + " optional", Edits: edits}}
}

// declarationFixes mends a line that begins with a word of C or protobuf, where the rest of it can stay or go as it is.
func (p *parser) declarationFixes() []diag.Fix {
	line := p.span(p.tok.start, p.tok.start+lineLength(p.text[p.tok.start:]))
	next := p.after(p.tok)
	switch p.tok.text {
	case "package":
		return diag.Replace(p.here(), "namespace")
	case "syntax", "edition", "option":
		if strings.HasSuffix(line.Text(), ";") && strings.Count(line.Text(), ";") == 1 {
			return diag.Remove(line)
		}
	case "flags":
		if next.kind == word && p.after(next).text == "{" {
			return diag.Replace(p.span(next.start, next.end()), next.text+": u8")
		}
	case "typedef":
		if name := p.after(next); next.kind == word && name.kind == word && p.after(name).text == ";" {
			return Rewrite(p.span(p.tok.start, name.end()), "type "+name.text+" = "+cmp.Or(OurSpelling(next.text), next.text))
		}
	case "#":
		if next.text == "include" && p.after(next).kind == quoted {
			return diag.Replace(p.here(), "")
		}
		return diag.Replace(p.here(), "//")
	}
	return nil
}

// labelFixes rewrites protobuf's "optional u8 name = 1", or "optional name: u8", where the current token follows the label.
func (p *parser) labelFixes(label Name, mark string) []diag.Fix {
	name, typeName := p.after(p.tok), p.tok
	last := name
	if name.text == ":" {
		name, typeName = p.tok, p.after(name)
		last = typeName
	} else if equals := p.after(name); equals.text == "=" && p.after(equals).kind == number {
		last = p.after(equals)
	}
	if next := p.after(last).text; name.kind != word || typeName.kind != word || next == "[" || next == "." || next == "=" {
		return nil
	}
	return Rewrite(p.span(label.Span.Start, last.end()), name.text+": "+cmp.Or(OurSpelling(typeName.text), typeName.text)+mark)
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
