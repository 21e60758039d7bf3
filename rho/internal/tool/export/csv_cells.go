package export

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// appendHeadings adds a cell for each column of a value at a path, each after a comma.
func (f *form) appendHeadings(row []byte, path, unit string) []byte {
	heading := func(text string) { row = appendText(append(row, ','), text) }
	switch f.kind {
	case numberKind, textKind:
		if unit != "" {
			path += " (" + unit + ")"
		}
		heading(path)
	case optionKind:
		if f.element.kind == messageKind {
			heading(path + " present")
		}
		row = f.element.appendHeadings(row, path, unit)
	case arrayKind, listKind:
		if f.kind == listKind {
			heading(path + " count")
		}
		for i := range f.length {
			row = f.element.appendHeadings(row, fmt.Sprintf("%s[%d]", path, i), unit)
		}
	case messageKind, unionKind:
		if f.kind == unionKind {
			heading(path)
		}
		for _, m := range f.members {
			row = m.appendHeadings(row, strings.TrimPrefix(path+"."+m.Name, "."), m.Unit())
		}
		if f.open {
			heading(path + " unknown arm")
		}
	}
	return row
}

// appendCells adds the cells under those headings. They are empty if wire is nil, as for an arm that is not held.
func (f *form) appendCells(row, wire []byte) []byte {
	switch f.kind {
	case numberKind, textKind:
		if row = append(row, ','); wire != nil {
			row = f.appendLeaf(row, wire)
		}
	case optionKind, arrayKind, listKind:
		row = f.appendElementCells(row, wire)
	case messageKind:
		for _, m := range f.members {
			row = m.appendCells(row, wire[min(m.Offset, len(wire)):])
		}
	case unionKind:
		row = f.appendArmCells(row, wire)
	}
	return row
}

func (f *form) appendElementCells(row, wire []byte) []byte {
	used := 0
	if wire != nil {
		used = f.used(wire)
	}
	if f.kind == listKind || f.kind == optionKind && f.element.kind == messageKind {
		if row = append(row, ','); wire != nil && f.kind == listKind {
			row = strconv.AppendInt(row, int64(used), 10)
		} else if wire != nil {
			row = strconv.AppendBool(row, used > 0)
		}
	}
	for i := range f.length {
		if i < used {
			row = f.element.appendCells(row, f.elementAt(wire, i))
		} else {
			row = f.element.appendCells(row, nil)
		}
	}
	return row
}

func (f *form) appendArmCells(row, wire []byte) []byte {
	tag, held := uint32(0), -1
	if row = append(row, ','); wire != nil {
		tag, held = f.arm(wire)
	}
	if held >= 0 {
		row = appendText(row, f.members[held].Name)
	} else if tag != 0 {
		row = strconv.AppendUint(row, uint64(tag), 10)
	}
	for i, arm := range f.members {
		if i == held {
			row = arm.appendCells(row, wire[arm.Offset:])
		} else {
			row = arm.appendCells(row, nil)
		}
	}
	if f.open {
		if row = append(row, ','); held < 0 && tag != 0 {
			row = fmt.Appendf(row, `"0x%x"`, wire[model.TagSize:f.size])
		}
	}
	return row
}

func (f *form) appendLeaf(row, wire []byte) []byte {
	switch {
	case f.kind == textKind:
		return appendText(row, string(f.text(wire)))
	case f.enum != nil:
		// It is names or a number, and neither can be a formula.
		return append(row, model.EnumText(f.enum, f.integer(wire))...)
	}
	row, nonFinite := f.appendNumber(row, wire)
	if nonFinite != "" {
		return appendText(row, nonFinite)
	}
	return row
}

// appendText adds a cell that a spreadsheet takes for text, and never for a formula or a number. Each change can be undone:
// an apostrophe goes before text that does not begin with a letter, and the rest are escapes as in Go.
func appendText(row []byte, text string) []byte {
	row = append(row, '"')
	if first, _ := utf8.DecodeRuneInString(text); text != "" && first != '_' && !unicode.IsLetter(first) {
		row = append(row, '\'')
	}
	for text != "" {
		c, size := utf8.DecodeRuneInString(text)
		switch {
		case c == '"':
			row = append(row, `""`...)
		case c == ';' && beginsFormula(text[size:]):
			// Where cells are parted by semicolons, these quotes are no shelter.
			row = append(row, `\x3b`...)
		case c == '\\', c == utf8.RuneError && size == 1, !strconv.IsPrint(c):
			quoted := strconv.Quote(text[:size])
			row = append(row, quoted[1:len(quoted)-1]...)
		default:
			row = append(row, text[:size]...)
		}
		text = text[size:]
	}
	return append(row, '"')
}

func beginsFormula(text string) bool {
	text = strings.TrimLeft(text, ` "`)
	return text != "" && strings.Contains("=+-@", text[:1])
}
