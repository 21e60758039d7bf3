package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

const indentUnit = "    "

// Mover makes the fixes that move a field within its message, with its comments. The zero value is ready to use.
type Mover struct {
	fields map[diag.Span]heldField
	parsed map[*diag.Source]bool
}

type heldField struct {
	*Member
	holder *Message
}

// ToExtensions moves the field with a name to the end of the extensions block, which it adds if need be.
func (m *Mover) ToExtensions(name diag.Span, makeOptional bool) []diag.Fix {
	field, ok := m.find(name)
	if !ok {
		return nil
	}
	return field.toExtensions(makeOptional)
}

func (f heldField) toExtensions(makeOptional bool) []diag.Fix {
	text, block := f.text(makeOptional), f.holder.Extensions
	ownLines := startsLine(f.withComments()) || strings.Contains(text, "//")
	if block == nil {
		block = f.holder
		if ownLines {
			text = "extensions {\n" + indented(text, indentUnit) + "\n}"
		} else {
			text = "extensions { " + text + " }"
		}
	}
	return f.moved("into the extensions block", makeOptional, appendTo(block.Span, text, ownLines))
}

// ToReserved moves a field into the first "reserved" line of room bytes, of which it takes size.
func (m *Mover) ToReserved(name diag.Span, makeOptional bool, size, room int) []diag.Fix {
	field, ok := m.find(name)
	if !ok {
		return nil
	}
	i := slices.IndexFunc(field.holder.Fields, func(other *Member) bool {
		if other.Reserved == nil {
			return false
		}
		value, err := other.Reserved.Integer()
		return err == nil && value.Int64() == int64(room)
	})
	if i < 0 {
		return nil
	}
	line, text, gap := field.holder.Fields[i].Span, field.text(makeOptional), "  "
	if startsLine(line) || strings.Contains(text, "//") {
		gap = "\n"
	}
	if room > size {
		text += fmt.Sprint(gap, "reserved ", room-size)
	} else if strings.Contains(text, "//") && !endsLine(line) {
		text += gap
	}
	text = strings.TrimLeft(indented(text, indentOf(line)), " \t")
	return field.moved("into the reserved bytes", makeOptional, diag.Edit{Span: line, Text: text})
}

// ResizeReserved returns the fix that makes the last "reserved" line before a field of a message, or before its end if
// that is the zero Span, longer by some bytes. Any member of the message names it.
func (m *Mover) ResizeReserved(member, before diag.Span, more int) []diag.Fix {
	field, ok := m.find(member)
	if !ok {
		return nil
	}
	for _, other := range slices.Backward(field.holder.Fields) {
		if before.Source != nil && other.Span.Start >= before.Start {
			continue
		}
		if other.Reserved == nil {
			if more < 0 {
				return nil
			}
			return other.AddAfter(fmt.Sprint("reserved ", more))
		}
		switch size, err := other.Reserved.Integer(); {
		case err != nil || size.Int64()+int64(more) < 0:
			return nil
		case size.Int64()+int64(more) == 0:
			return diag.Remove(other.Span)
		default:
			return diag.Replace(other.Span, fmt.Sprint("reserved ", size.Int64()+int64(more)))
		}
	}
	return nil
}

func (m *Mover) find(name diag.Span) (heldField, bool) {
	if m.parsed == nil {
		m.parsed, m.fields = map[*diag.Source]bool{}, map[diag.Span]heldField{}
	}
	if source := name.Source; source != nil && !m.parsed[source] {
		m.parsed[source] = true
		m.add(parse(source, &diag.Reporter{}).Decls...)
	}
	field, ok := m.fields[name]
	return field, ok && field.Type != nil
}

func (m *Mover) add(decls ...Decl) {
	for _, decl := range decls {
		switch decl := decl.(type) {
		case *Service:
			m.add(decl.Members...)
		case *Event:
			m.add(&decl.Message)
		case *RPC:
			for _, block := range decl.Blocks {
				m.add(block)
			}
		case *Message:
			fields := decl.Fields
			if decl.Extensions != nil {
				fields = slices.Concat(fields, decl.Extensions.Fields)
			}
			for _, field := range fields {
				m.fields[field.Name.Span] = heldField{field, decl}
			}
		}
	}
}

func (f heldField) moved(where string, makeOptional bool, arrival diag.Edit) []diag.Fix {
	title := fmt.Sprintf("Move %q %s", f.Name.Text, where)
	if makeOptional {
		title += ", and make it optional"
	}
	return []diag.Fix{{Title: title, Edits: []diag.Edit{diag.Removal(f.withComments()), arrival}}}
}

// AddAfter returns the fix that writes another member after this one and its comments.
func (n *Node) AddAfter(line string) []diag.Fix {
	whole, gap := n.withComments(), "  "
	if startsLine(whole) || whole.End > n.Span.End {
		gap = "\n" + indentOf(whole)
	}
	return []diag.Fix{{Title: "Add " + line, Edits: []diag.Edit{{Span: diag.After(whole), Text: gap + line}}}}
}

func (n *Node) withComments() diag.Span {
	whole := n.Span
	for _, comment := range n.DocComments {
		whole.Start, whole.End = min(whole.Start, comment.Start), max(whole.End, comment.End)
	}
	return whole
}

// text returns the field and its comments, with no indentation.
func (f heldField) text(makeOptional bool) string {
	whole := f.withComments()
	text := whole.Text()
	if makeOptional && f.Type.Optional == nil {
		edits := f.OptionalFix()[0].InOrder()
		for _, edit := range slices.Backward(edits) {
			text = text[:edit.Span.Start-whole.Start] + edit.Text + text[edit.Span.End-whole.Start:]
		}
	}
	return strings.ReplaceAll(text, "\n"+indentOf(whole), "\n")
}

// appendTo puts text before the "}" that ends a block.
func appendTo(block diag.Span, text string, ownLines bool) diag.Edit {
	brace, outer := block, indentOf(block)
	brace.Start = block.End - 1
	gap := diag.Span{Source: block.Source, End: brace.Start}
	gap.Start = len(strings.TrimRight(gap.Text(), " \t"))
	switch {
	case startsLine(brace):
		gap.End = gap.Start
		return diag.Edit{Span: gap, Text: indented(text, indentOf(brace)+indentUnit) + "\n"}
	case ownLines:
		return diag.Edit{Span: gap, Text: "\n" + indented(text, outer+indentUnit) + "\n" + outer}
	}
	return diag.Edit{Span: gap, Text: " " + text + " "}
}

func indented(text, indent string) string {
	return indent + strings.ReplaceAll(text, "\n", "\n"+indent)
}

// lineBefore returns the text of a span's first line, up to the span.
func lineBefore(at diag.Span) string {
	before := at.Source.Text[:at.Start]
	return before[strings.LastIndexByte(before, '\n')+1:]
}

func indentOf(at diag.Span) string {
	line := lineBefore(at)
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func startsLine(at diag.Span) bool { return indentOf(at) == lineBefore(at) }

func endsLine(at diag.Span) bool {
	rest := at.Source.Text[at.End:]
	return strings.TrimSpace(rest[:lineLength(rest)]) == ""
}
