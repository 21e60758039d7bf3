package python

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/startup"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// A schema's comments become docstrings, which editors show, and in which "type: ignore" or "fmt: off" is only text.

// documentation joins the paragraphs that are not empty, and the reason for a deprecation.
func documentation(of interface{ Deprecated() string }, paragraphs ...string) string {
	if reason := of.Deprecated(); reason != "" {
		paragraphs = append(paragraphs, "Deprecated: "+diag.Printable(reason))
	}
	return strings.Join(slices.DeleteFunc(paragraphs, func(text string) bool { return text == "" }), "\n\n")
}

// memberDoc documents a field or an arm, with its unit and range.
func memberDoc(member *model.Field) string {
	return documentation(member, member.Doc, model.MeasuresText(member.Unit(), member.Type, member.Range()))
}

// sizeText gives a type as the schema has it, unless its Python type says all.
func sizeText(t model.Type) string {
	if option, ok := t.(model.Optional); ok {
		t = option.Elem
	}
	if _, declared := t.(model.Named); declared || t == model.Bool {
		return ""
	}
	text := t.String()
	if named, ok := model.Element(t).(model.Named); ok {
		text = strings.Replace(text, named.Declared().FullName(), className(named), 1)
	}
	return text
}

// member prints a field or an arm's value, with the size that its Python type leaves out.
func (p *printer) member(statement string, t model.Type) {
	size := sizeText(t)
	if line := statement + "  # " + size; size != "" && len(line) <= p.room() {
		p.line(line)
		return
	} else if size != "" {
		p.line("# " + size)
	}
	p.statementf("%s", statement)
}

var (
	docEscaper      = strings.NewReplacer(`\`, `\\`, `"""`, `\"\"\"`, "\t", indentation)
	endsInBareQuote = startup.Regexp(`(^|[^\\])(\\\\)*"$`)
)

// docstring prints text, and reports whether there was any.
func (p *printer) docstring(text string) bool {
	lines := emit.CommentLines(strings.TrimSpace(text))
	if len(lines) == 0 {
		return false
	}
	for i, line := range lines {
		lines[i] = strings.TrimRightFunc(docEscaper.Replace(line), unicode.IsSpace)
	}
	if strings.HasPrefix(lines[0], `"`) {
		lines[0] = `\` + lines[0]
	}
	if len(lines) == 1 {
		if endsInBareQuote().MatchString(lines[0]) {
			lines[0] += " "
		}
		p.line(`"""` + lines[0] + `"""`)
		return true
	}
	p.line(`"""` + lines[0])
	for _, line := range dedented(lines[1:]) {
		if line == "" {
			p.Linef("")
		} else {
			p.line(line)
		}
	}
	p.line(`"""`)
	return true
}

// dedented removes the indentation that all lines have, as a formatter would.
func dedented(lines []string) []string {
	common := -1
	for i, line := range lines {
		text := strings.TrimLeftFunc(line, unicode.IsSpace)
		depth := len([]rune(line[:len(line)-len(text)]))
		lines[i] = strings.Repeat(" ", depth) + text
		if text != "" && (common < 0 || depth < common) {
			common = depth
		}
	}
	for i, line := range lines {
		if line != "" {
			lines[i] = line[common:]
		}
	}
	return lines
}

// attributeDoc documents the assignment before it, or the class that has just been opened.
func (p *printer) attributeDoc(text string) {
	if p.docstring(text) {
		p.Blank()
	}
}
