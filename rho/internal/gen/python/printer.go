package python

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
)

const (
	indentation = "    "
	// lineWidth is that of ruff and Black. Lines are broken in a way that they keep at any greater width too.
	lineWidth = 88
)

// printer prints Python as ruff formats it.
type printer struct {
	emit.Printer
	depth int
}

func newPrinter() *printer { return &printer{} }

// line prints text as it is, at the current depth.
func (p *printer) line(text string) { p.Linef("%s%s", strings.Repeat(indentation, p.depth), text) }

// statementf prints a statement. One that is too long gets a line for each item within its last brackets.
func (p *printer) statementf(format string, args ...any) {
	p.lines(broken(fmt.Sprintf(format, args...), p.room()))
}

// openf prints a statement that ends in a colon, and indents those that follow until close.
func (p *printer) openf(format string, args ...any) {
	p.statementf(format, args...)
	p.depth++
}

func (p *printer) close() { p.depth-- }

// unpack prints an assignment to several names.
func (p *printer) unpack(names []string, value string) {
	left := strings.Join(names, ", ")
	if len(names) == 1 {
		left = "(" + left + ",)"
	}
	if line := left + " = " + value; len(line) <= p.room() {
		p.line(line)
	} else if len(names) == 1 {
		// A formatter would join a tuple of one, whose comma says nothing.
		p.lines(exploded("[", names, "] = "+value, p.room()))
	} else {
		p.lines(exploded("(", names, ") = "+value, p.room()))
	}
}

// tupleOfOne assigns a tuple of one call. Its own comma would not keep a formatter from joining its lines, so the call is broken too.
func (p *printer) tupleOfOne(name, item string) {
	if line := name + " = (" + item + ",)"; len(line) <= p.room() {
		p.line(line)
		return
	}
	open, arguments, _ := lastParentheses(item)
	lines := []string{name + " = ("}
	for _, line := range exploded(item[:open+1], arguments, "),", p.room()-len(indentation)) {
		lines = append(lines, indentation+line)
	}
	p.lines(append(lines, ")"))
}

func (p *printer) room() int { return lineWidth - p.depth*len(indentation) }

// lines prints the lines of a statement. How a formatter would break one that is still too long depends on its width, so it is told not to.
func (p *printer) lines(lines []string) {
	if slices.ContainsFunc(lines, func(line string) bool { return len(line) > p.room() }) {
		lines[len(lines)-1] += "  # fmt: skip"
	}
	for _, line := range lines {
		p.line(line)
	}
}

// broken breaks text that is too long, if it ends with a call, a tuple or the parameters of a function.
func broken(text string, room int) []string {
	if len(text) <= room {
		return []string{text}
	}
	open, items, end := lastParentheses(text)
	rest := text[end:]
	if len(items) == 0 || rest != ")" && rest != ")," && !strings.HasSuffix(rest, ":") {
		return []string{text}
	}
	return exploded(text[:open+1], items, rest, room)
}

// exploded puts each item on a line, with the last comma that keeps a formatter from joining them.
func exploded(opening string, items []string, closing string, room int) []string {
	lines := []string{opening}
	for _, item := range items {
		for _, line := range broken(item+",", room-len(indentation)) {
			lines = append(lines, indentation+line)
		}
	}
	return append(lines, closing)
}

// lastParentheses finds the last pair that no bracket or string holds, and splits what is between them at its commas.
func lastParentheses(text string) (open int, items []string, end int) {
	depth, start, within := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '"', '\'':
			for i++; text[i] != c; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '(', '[', '{':
			if depth++; depth == 1 && c == '(' {
				open, items, start, within = i, nil, i+1, true
			}
		case ',', ')', ']', '}':
			if within && depth == 1 {
				if item := strings.TrimSpace(text[start:i]); item != "" {
					items = append(items, item)
				}
				start, end, within = i+1, i, c == ','
			}
			if c != ',' {
				depth--
			}
		}
	}
	return open, items, end
}

// call returns the expression that calls a function.
func call(function string, arguments ...string) string {
	return function + "(" + strings.Join(arguments, ", ") + ")"
}
