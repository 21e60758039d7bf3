package golang

import (
	"bytes"
	"fmt"
	"go/doc/comment"
	"strconv"
	"strings"
	"unicode"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
)

// The back end prints what gofmt would leave alone, as running gofmt took nine tenths of its time. This file has gofmt's rules.

// table prints lines whose cells line up. As in gofmt, a comment ends the lines that belong together.
type table struct {
	g    *generator
	rows [][3]string
}

// row adds a line of two or three cells, after a comment if doc is not empty.
func (t *table) row(doc string, cells ...string) {
	if doc != "" {
		t.end()
		t.g.printDoc(doc, "")
	}
	t.rows = append(t.rows, [3]string{})
	copy(t.rows[len(t.rows)-1][:], cells)
}

// set adds a key and its value, for a composite literal.
func (t *table) set(key string, value any) { t.row("", key+":", fmt.Sprint(value, ",")) }

func (t *table) end() {
	var first, second int
	for _, row := range t.rows {
		first, second = max(first, len(row[0])), max(second, len(row[1]))
	}
	for _, row := range t.rows {
		if row[2] == "" {
			t.g.out.Line(row[0], spaces(1+first-len(row[0])), row[1])
		} else {
			t.g.out.Line(row[0], spaces(1+first-len(row[0])), row[1], spaces(1+second-len(row[1])), row[2])
		}
	}
	t.rows = t.rows[:0]
}

func spaces(count int) string { return strings.Repeat(" ", count) }

// offset prints with no spaces, as gofmt has an index.
type offset struct{ emit.Offset }

func (o offset) Plus(bytes int) offset { return offset{o.Offset.Plus(bytes)} }

func (o offset) Element(index string, size int) offset { return offset{o.Offset.Element(index, size)} }

func (o offset) String() string {
	if o.Offset == (emit.Offset{Constant: o.Constant}) {
		return strconv.Itoa(o.Constant)
	}
	return strings.ReplaceAll(o.Offset.String(), " ", "")
}

// spaced returns an expression that holds a slice of "wire" as gofmt has it where no
// operator or list of arguments is around it: with room about the colon, if an end is a sum.
func spaced(expression string) string {
	if !strings.Contains(expression, "+") && !strings.Contains(expression, "*") {
		return expression
	}
	start := strings.IndexByte(expression, '[') + 1
	depth, colon, isSum := 0, -1, false
	for i := start; i < len(expression) && depth >= 0; i++ {
		switch expression[i] {
		case '[':
			depth++
		case ']':
			depth--
		case '+', '*':
			isSum = isSum || depth == 0
		case ':':
			if depth == 0 {
				colon = i
			}
		}
	}
	if !isSum || colon < 0 {
		return expression
	}
	return expression[:colon] + " : " + expression[colon+1:]
}

// longestOneLiner is the longest function that gofmt is sure to leave on one line.
const longestOneLiner = 104

// appendLaidOut appends declarations, with their comments as gofmt words them and their long functions on several lines.
func appendLaidOut(out, code []byte) []byte {
	for len(code) > 0 {
		end := 0
		for bytes.HasPrefix(code[end:], []byte("//")) {
			end += bytes.IndexByte(code[end:], '\n') + 1
		}
		if end > 0 {
			out, code = appendDoc(out, code[:end]), code[end:]
		}
		end = bytes.IndexByte(code, '\n') + 1
		line := code[:end]
		if len(line)-1 > longestOneLiner && bytes.HasPrefix(line, []byte("func ")) && bytes.HasSuffix(line, []byte(" }\n")) {
			head, body, _ := bytes.Cut(line[:end-len(" }\n")], []byte(" { "))
			line = bytes.Join([][]byte{head, []byte(" {\n\t"), body, []byte("\n}\n")}, nil)
		}
		out, code = append(out, line...), code[end:]
	}
	return out
}

// mostDocPasses bounds how often a comment is laid out. One whose every line is indented, for one, changes a second time.
const mostDocPasses = 8

// appendDoc appends the comment of a top-level declaration.
func appendDoc(out, doc []byte) []byte {
	for pass := 0; pass < mostDocPasses && !isOneParagraph(doc); pass++ {
		var text, next []byte
		for line := range bytes.Lines(doc) {
			text = append(text, bytes.TrimPrefix(line[len("//"):], []byte(" "))...)
		}
		for line := range bytes.Lines(new(comment.Printer).Comment(new(comment.Parser).Parse(string(text)))) {
			if next = append(next, "//"...); line[0] != '\t' {
				next = append(next, ' ')
			}
			next = append(bytes.TrimRightFunc(append(next, line...), unicode.IsSpace), '\n')
		}
		if bytes.Equal(next, doc) {
			break
		}
		doc = next
	}
	return append(out, doc...)
}

// isOneParagraph is a quick test for the comments that gofmt leaves as they are, which are nearly all.
func isOneParagraph(doc []byte) bool {
	for line := range bytes.Lines(doc) {
		if len(line) <= len("// ") || line[len("// ")]|0x20-'a' >= 26 {
			return false
		}
	}
	return !bytes.Contains(doc, []byte("``")) && !bytes.Contains(doc, []byte("''"))
}
